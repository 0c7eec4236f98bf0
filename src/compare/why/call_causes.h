/*
 * Finds the changes in which time moves between a caller and its callee. A loop that only calls a
 * function may draw no samples of its own, so these rules start from the function's samples.
 */
#pragma once

#include "compare/diff.h"

/* These complete the reason and return true, if its function is called in only the slower build. */
bool find_vector_call(struct pool *pool, const struct diff *d, struct reason *reason);
bool find_inlined_call(struct pool *pool, const struct diff *d, struct reason *reason);

/* Adds the cause of a loop that only one build has, if the other calls memset or the like. */
bool find_call_in_place_of_loop(struct pool *pool, const struct diff *d, struct reason *reason);
