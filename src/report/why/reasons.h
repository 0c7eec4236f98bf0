/* Says why a run changed: the loop or line that holds a function's change, and its code. */
#pragma once

#include "compare/diff.h"

/* A short paragraph for each of up to `most` of the functions that changed most. */
string_list reasons_for_change(struct pool *pool, const struct diff *d, size_t run, size_t most);

/* What vectorising the run's hottest loop could still gain, or NULL if that is little or unknown.
 */
const char *remaining_gain(struct pool *pool, const struct diff *d, size_t run);
