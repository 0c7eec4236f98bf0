/* Finds the changes in which time moves between a loop and a function that it calls. */
#pragma once

#include "compare/diff.h"

/*
 * Looks for a loop whose call of a hot function was inlined, vectorised or removed, where the
 * reason's function is the caller or the callee. If there is one, it completes the reason.
 */
bool find_changed_call(struct pool *pool, const struct diff *d, struct reason *reason);

/* For a loop that only one build has: adds the cause, if the other build calls memset or the like.
 */
bool find_call_in_place_of_loop(struct pool *pool, const struct diff *d, struct reason *reason);
