/* Recognises stacks that the profiler could not follow to their start. */
#pragma once

#include "compare/evidence.h"

/* For each run, the percentage of its cost that is on such stacks; NaN if it has no call tree. */
const double *broken_stacks_pct(struct pool *pool, const struct evidence *e);
