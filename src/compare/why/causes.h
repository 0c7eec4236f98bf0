/* The rules that name the causes of a change in a loop, from its code or from its calls. */
#pragma once

#include "compare/diff.h"

/*
 * Adds the causes that the loop's code and threads show. A difference counts only if the better
 * code is clearly the faster, because better vectors often gain nothing where memory is the limit.
 */
void find_code_causes(struct pool *pool, const struct evidence *e, struct reason *reason);

/* Whether the loop's change is larger than the noise of its runs. */
bool reason_is_clear(const struct evidence *e, const struct reason *reason);

/*
 * The next rules find changes in which time moves between a caller and its callee. A loop that only
 * calls a function may draw no samples of its own, so they start from the function's samples.
 */

/* These complete the reason and return true, if its function is called in only the slower build. */
bool find_vector_call(struct pool *pool, const struct diff *d, struct reason *reason);
bool find_inlined_call(struct pool *pool, const struct diff *d, struct reason *reason);

/* Adds the cause of a loop that only one build has, if the other calls memset or the like. */
bool find_call_in_place_of_loop(struct pool *pool, const struct diff *d, struct reason *reason);
