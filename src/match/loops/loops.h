/* Matches the source loops of any number of runs, two runs at a time. */
#pragma once

#include "match/functions/function.h"
#include "match/functions/run_set.h"
#include "match/loops/spot.h"

/* Fills in all of `spots` but the names. */
void match_loops(struct pool *pool, struct pool *scratch, const struct run_set *set,
                 const struct functions *functions, struct spots *spots);
