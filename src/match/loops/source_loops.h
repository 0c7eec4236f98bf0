/* The loops of one run's source. A compiler can make several loops of machine code from each. */
#pragma once

#include "match/loops/steps.h"

enum {
    MOST_LOOPS_OF_A_FUNCTION = 512, /* the colder ones count for the rest of it */
    DEEPEST_NEST = 64
};

struct source_loop {
    uint32_t function;
    struct source_range range; /* from its first line to its last, or NO_RANGE */
    source_range_list lines;   /* sorted; these are ids of tracked lines if it is matched by text */
    uint32_t start;            /* the line that the function around it starts on, or 0 */
    enum hotspot_match match;
    bool is_decoded, is_in_own_file;
    double share;    /* of the run in percent, without its inner loops */
    uint32_t parent; /* an index into the same list, or NO_INDEX */
    uint32_t depth;  /* how many loops of its function are around it */
    id_list places;
    uint32_t hotspot; /* NO_INDEX until it has been paired */
};

typedef VEC(struct source_loop) source_loop_list;

/* The loops of one function in one run. */
struct loop_slice {
    struct source_loop *at;
    uint32_t count;
};

struct loop_pair {
    uint32_t first, second; /* indices into two slices */
    double likeness;
    uint32_t depth_difference;
};

typedef VEC(struct loop_pair) loop_pair_list;

/* The result is in order of function, then of file and line. */
source_loop_list source_loops_of(struct hotspot_matcher *matcher, uint32_t run);
/* Takes the loops of the next function off the list, from the index `*at`. */
struct loop_slice take_slice(const source_loop_list *loops, size_t *at);

/*
 * Lists the pairs whose sets of lines are alike, the most alike first. Likeness is the intersection
 * over the union. With `from_start`, lines are counted from the start of their function.
 */
loop_pair_list list_alike(struct pool *pool, struct loop_slice first, struct loop_slice second,
                          double least_likeness, bool from_start);

/* Returns the lines of a profiler's loop without those of code that was inlined in it. */
struct source_range loop_own_range(struct pool *pool, const struct source *lines,
                                   struct source_range function_start);
