/* A spot is a loop or a line of the source, matched across runs. */
#pragma once

#include "match/functions/functions.h"
#include "match/source_files.h"

enum spot_kind {
    SPOT_LOOP,
    SPOT_LINE
};

/* What a spot's match between the runs rests on, from the strongest to the weakest. */
enum spot_match {
    MATCHED_BY_TEXT,
    MATCHED_BY_NUMBER,
    MATCHED_BY_GUESS
};

struct spot {
    const char *name; /* unique among spots, such as "kernel.c:54-55" */
    uint32_t function;
    enum spot_match match;
    bool is_edited; /* the line is missing from some run's source */
};

/* A place that belongs to a spot in one run. Another run can have other code at the same lines. */
struct spot_member {
    uint32_t spot, run;
    struct source_range source; /* the spot's lines in that run, or NO_RANGE */
};

struct spots {
    VEC(struct spot) list;
    VEC(struct spot_member) members;
    struct map by_place; /* from a run and a place to an index in `members` */
};

/* A spot is named after its lines in the last run that has it, other than the baseline. */
struct spots spots_match(struct pool *pool, enum spot_kind kind, const struct run_set *set,
                         const struct functions *functions, const struct source_files *files);

/* Returns NULL if the symbol counts for the rest of its function in that run. */
const struct spot_member *spot_member_of(const struct spots *spots, size_t run, uint32_t symbol);
