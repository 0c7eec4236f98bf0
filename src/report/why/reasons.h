/* Words the reasons that compare/why/ has found. */
#pragma once

#include "compare/diff.h"

/* Returns a short paragraph for each of the run's first `most` reasons. */
string_list reasons_for_change(struct pool *pool, const struct diff *d, size_t run, size_t most);

/* Says what vectorising the run's hottest loop could still gain. It is NULL if that is little. */
const char *remaining_gain(struct pool *pool, const struct diff *d, size_t run);
