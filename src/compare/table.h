/* A table has the rows of one grouping, and the terms that add up to each run's change in total. */
#pragma once

#include "compare/cell.h"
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

/* What is left of one run's total, of its baseline's and of its change, once terms are taken. */
struct balance {
    long double value, baseline, delta;
    double scale;
};

struct balance balance_open(const struct evidence *e, size_t run);
void balance_take(struct balance *balance, struct change term);
struct change balance_left(const struct balance *balance);

/*
 * Returns the sum of the kernel's functions in a table by function. It returns NULL if there are
 * none, or if they are most of the profile, as then they are what the user is studying.
 */
const struct remainder *kernel_sum(struct pool *pool, const struct evidence *e,
                                   const struct table *table);

bool row_is_kernel(const struct row *row);

/* Both are NULL if no time moved. */
struct move {
    const struct row *from, *to;
};

struct move find_move(const struct evidence *e, const struct table *table, size_t run);

/* Tells whether inlining could move time between the two at all, whatever their sizes. */
bool could_have_moved(const struct evidence *e, struct move move, size_t run);

/* A large function has vanished or appeared if it is as good as absent on one side. */
enum turnover {
    STAYED,
    VANISHED,
    APPEARED
};

enum turnover turnover_of(const struct evidence *e, struct change change, size_t run);

/* A loop or a line as one run has it. Of a loop's versions, the one that did most work is given. */
struct hotspot_view {
    struct source_range source; /* It is NO_RANGE if the run lacks the hotspot or its lines. */
    const struct loop *loop;    /* A line has NULL. */
    /* This is the hotspot's outermost loop around `loop`, or `loop` itself. */
    const struct loop *outermost;
    bool is_nest; /* It includes inner loops, because another build has unrolled them. */
};

struct hotspot_view hotspot_view(const struct evidence *e, const struct table *table,
                                 struct cell cell);

/* Tells whether the row is the same code in the run and in its baseline. If not, do not name it. */
bool hotspot_match_is_sure(const struct evidence *e, const struct table *table,
                           const struct row *row, size_t run);

/* Returns the percentage of its profile that one of the cell's references has. */
double reference_share(struct cell cell, const struct reference *reference);

/* Returns the sum of the rows' costs in a run, or NaN if the run has none of them. */
double rows_cost(const struct evidence *e, const row_list *rows, size_t run);

/* The rows of `table` that lie in a function, heaviest first. The rest of it is among them. */
row_list hotspot_rows_of(struct pool *pool, const struct table *table,
                         const struct function *function);

/* The rows and terms that are no functions have these names, which are part of the JSON format. */
enum term_name {
    NAME_OUTSIDE_PROFILE,
    NAME_OFF_CPU,
    NAME_OFF_CPU_OR_KERNEL,
    NAME_WAITING,
    NAME_UNLISTED,
    NAME_UNLISTED_AND_NOISE,
    NAME_OPENMP,
    NAME_MPI,
    NAME_NO_SOURCE,
    NAME_NO_MODULE,
    NAME_REST_OF
};

extern const char *const term_names[];

/* Returns every row: those of the grouping and those that exist only to contribute. */
row_list group_rows(struct pool *pool, const struct evidence *e, enum grouping grouping,
                    const struct hotspots *hotspots);

/* Weighs and sorts the rows, and adds the remainders. */
struct table attribute_changes(struct pool *pool, const struct evidence *e, row_list rows);

/* Gives the hot rows their tests. Returns whether it made any. */
bool test_rows(struct pool *pool, const struct evidence *e, const struct table *table);

/* Gives each hot row its fastest run. */
void find_fastest(struct pool *pool, const struct evidence *e, const row_list *hot,
                  double threshold_pct);
