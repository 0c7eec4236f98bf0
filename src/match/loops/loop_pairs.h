/* Pairs the source loops of two runs. A wrong pair is worse than none. */
#pragma once

#include "match/loops/source_loops.h"

/* For each loop of `second`, its partner in `first` or NO_INDEX. */
uint32_t *pair_loops(struct pool *pool, const source_loop_list *first,
                     const source_loop_list *second);
