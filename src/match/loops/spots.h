/* Matches the loops, or the lines, of all runs. */
#pragma once

#include "match/functions/function.h"
#include "match/loops/spot.h"

struct spots spots_match(struct pool *pool, enum spot_kind kind, const struct symbols *symbols,
                         const struct functions *functions, const struct run *runs,
                         size_t run_count);
