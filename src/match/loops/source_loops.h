/* The loops of one run's source. A compiler makes several loops of each: a main one and a tail. */
#pragma once

#include "match/functions/function.h"
#include "match/functions/run_set.h"

struct source_loop {
    uint32_t function;
    struct source_range lines; /* 0 for the loops of a function that have none */
    double share;              /* of the run, in percent */
    id_list places;
    uint32_t spot; /* NO_INDEX until it has been matched */
};

typedef VEC(struct source_loop) source_loop_list;

/* In order of function, then of file and line. */
source_loop_list source_loops_of(struct pool *pool, const struct symbols *symbols,
                                 const struct functions *functions, const struct run *run);
