/* Matches lines by file and number, or by distance from their function's start where that moved. */
#pragma once

#include "match/functions/function.h"
#include "match/functions/run_set.h"
#include "match/loops/spot.h"

/* Fills in all of `spots` but the names. */
void match_lines(struct pool *pool, struct pool *scratch, const struct run_set *set,
                 const struct functions *functions, struct spots *spots);
