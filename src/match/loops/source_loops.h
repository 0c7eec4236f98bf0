/* The loops of one run's source. A compiler can make several loops of machine code from each. */
#pragma once

#include "match/loops/steps.h"

enum {
    MOST_LOOPS_OF_A_FUNCTION = 512, /* Any colder loops count for the rest of the function. */
    DEEPEST_NEST = 64
};

struct source_loop {
    uint32_t function;
    struct source_range range; /* This runs from its first line to its last, or is NO_RANGE. */
    /* They are sorted. A loop that is matched by text has the ids of tracked lines. */
    source_range_list lines;
    uint32_t start; /* The function around it starts on this line, or 0 if that is not known. */
    enum hotspot_match match;
    bool is_decoded, is_in_own_file;
    double share;    /* This is its percentage of the run, without its inner loops. */
    uint32_t parent; /* This is an index into the same list, or NO_INDEX. */
    uint32_t depth;  /* This many loops of its function are around it. */
    id_list places;
    uint32_t hotspot; /* It is NO_INDEX until the loop has been paired. */
};

typedef VEC(struct source_loop) source_loop_list;

/* The loops of one function in one run. */
struct loop_slice {
    struct source_loop *at;
    uint32_t count;
};

struct loop_pair {
    uint32_t first, second; /* These are indices into the two slices. */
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
