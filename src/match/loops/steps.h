/* What the two ways of making spots, by line and by loop, have in common. */
#pragma once

#include "match/loops/edits.h"
#include "match/loops/spots.h"

struct spot_matcher {
    struct pool *pool, *scratch;
    const struct run_set *set;
    const struct functions *functions;
    struct edits *edits;
    struct spots spots;
};

/* These make the spots, without their names. */
void match_lines(struct spot_matcher *matcher);
void match_loops(struct spot_matcher *matcher);

void add_spot_member(struct spot_matcher *matcher, uint32_t place, struct spot_member member);
