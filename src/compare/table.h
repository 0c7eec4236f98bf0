/* The rows of one grouping, and the terms that add up to each run's change in total. */
#pragma once

#include "compare/change.h"
#include "match/loops/spots.h"

enum remainder_kind {
    REMAINDER_OUTSIDE,  /* wall time that the profile does not cover */
    REMAINDER_WAITING,  /* what the slowest threads' times leave */
    REMAINDER_UNLISTED, /* what the rows do not cover */
    REMAINDER_KERNEL,   /* the kernel's functions, which people are shown as one */
    REMAINDER_REST      /* the terms that are not shown */
};

extern const char *const remainder_kinds[];

/* A term of the change in total that is no function. */
struct remainder {
    const char *name;
    enum remainder_kind kind;
    double *baselines, *deltas; /* for each run: its size in that run's baseline, and its change */
};

struct mover {
    const struct row *row;
    double delta;
};

/* A run's largest contributions each way. */
struct movers {
    struct mover gains[2], losses[2];
};

/* Whether a row of it holds several functions. */
static inline bool grouping_is_coarse(enum grouping grouping)
{
    return grouping == GROUP_SOURCE || grouping == GROUP_MODULE || grouping == GROUP_CATEGORY;
}

static inline bool grouping_has_spots(enum grouping grouping)
{
    return grouping == GROUP_LOOP || grouping == GROUP_LINE;
}

struct table {
    enum grouping grouping;
    struct spots spots;          /* where the grouping has them */
    row_list rows, contributors; /* heaviest first */
    row_list hot;                /* the contributors that are hot in some run */
    VEC(struct remainder) remainders;
    /* Its deltas are the last remainder's, with those of all rows that one side does not show. */
    struct remainder unattributed;
    const struct remainder *kernel;   /* the sum of some contributors, or NULL; see kernel_sum */
    const struct frame_index *frames; /* NULL if no run has a call tree */
    struct movers *movers;            /* beside the runs */
    bool has_tests;
};

/* A lead under `threshold_pct` is not a clear one. */
const struct table *table_make(struct pool *pool, const struct evidence *e, enum grouping grouping,
                               double threshold_pct);

/* All zeroes. */
struct remainder remainder_new(struct pool *pool, const struct evidence *e, const char *name,
                               enum remainder_kind kind);

/* A term of the change in total: a row or a remainder. */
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
