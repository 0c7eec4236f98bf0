/* The rules that compare two builds of one loop, whether a profiler or ovdiff analysed the code. */
#pragma once

#include "compare/why/reason.h"

/*
 * Adds the causes that the loop's code and threads show. A difference counts only if the better
 * code is clearly the faster, because better vectors often gain nothing where memory is the limit.
 */
void find_code_causes(struct pool *pool, const struct evidence *e, struct reason *reason);

/* Whether the loop's change is larger than the noise of its runs. */
bool reason_is_clear(const struct evidence *e, const struct reason *reason);
