/* A table has the rows of one grouping, and the terms that add up to each run's change in total. */
#pragma once

#include "compare/change.h"
#include "match/loops/hotspots.h"

enum remainder_kind {
    REMAINDER_OUTSIDE,  /* The profile does not cover this wall time. */
    REMAINDER_WAITING,  /* The slowest threads' times leave this much. */
    REMAINDER_UNLISTED, /* No row covers this cost. */
    REMAINDER_KERNEL,   /* The kernel's functions are shown to people as one. */
    REMAINDER_REST      /* This adds up the terms that are not shown. */
};

extern const char *const remainder_kinds[];

/* A remainder is a term of the change in total that is no function. */
struct remainder {
    const char *name;
    enum remainder_kind kind;
    double *baselines, *deltas; /* Each run has its size in the baseline, and its change. */
};

struct mover {
    const struct row *row;
    double delta;
};

/* These are a run's largest contributions in each direction. */
struct movers {
    struct mover gains[2], losses[2];
};

/* A row of a coarse grouping holds several functions. */
static inline bool grouping_is_coarse(enum grouping grouping)
{
    return grouping == GROUP_SOURCE || grouping == GROUP_MODULE || grouping == GROUP_CATEGORY;
}

static inline bool grouping_has_hotspots(enum grouping grouping)
{
    return grouping == GROUP_LOOP || grouping == GROUP_LINE;
}

struct table {
    enum grouping grouping;
    struct hotspots hotspots;    /* These are the loops or lines, if the rows are such. */
    row_list rows, contributors; /* The heaviest comes first. */
    row_list hot;                /* These contributors are hot in some run. */
    VEC(struct remainder) remainders;
    /* This is the last remainder, had every row that one side does not show been left in it. */
    struct remainder unattributed;
    const struct remainder *kernel;   /* It may be NULL; see kernel_sum. */
    const struct frame_index *frames; /* It is NULL if no run has a call tree. */
    struct movers *movers;            /* There is one for each run. */
    bool has_tests;
};

/* A lead under `threshold_pct` is not a clear one. */
const struct table *table_make(struct pool *pool, const struct evidence *e, enum grouping grouping,
                               double threshold_pct);

/* Returns a remainder whose figures are all 0. */
struct remainder remainder_new(struct pool *pool, const struct evidence *e, const char *name,
                               enum remainder_kind kind);

/* A term of the change in total is either a row or a remainder. */
struct term {
    const struct row *row;
    const struct remainder *sum;
};

struct change term_change(const struct evidence *e, struct term term, size_t run,
                          enum metric metric);

/* Returns the name of the row that stands for the OpenMP runtime or for MPI. */
const char *runtime_name(enum fold fold);

static inline const char *term_label(struct term term)
{
    return term.row ? term.row->label : term.sum->name;
}
