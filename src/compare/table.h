/*
 * A table has the rows of one grouping, such as by function. It also splits each run's change in
 * total into terms that add up to that change exactly. Most terms are rows, and the others are
 * remainders, such as the time off the CPU. A run may be hiding a row that it does not list, if its
 * list is truncated or some of its samples have no symbol.
 */
#pragma once

#include "compare/cell.h"
#include "match/hotspots.h"

enum remainder_kind {
    REMAINDER_OUTSIDE, /* The profile does not cover this part of the wall time. */
    /*
     * Where a function's cost is the time of its slowest thread, this remainder is what those costs
     * leave of the total, such as waiting.
     */
    REMAINDER_WAITING,
    REMAINDER_UNLISTED, /* The profile covers this cost, but no row holds it. */
    REMAINDER_KERNEL,   /* Reports for people show the kernel's functions as one term. */
    REMAINDER_REST      /* The rest adds up the terms that a report does not show. */
};

extern const char *const remainder_kinds[];

/* A remainder is a term of the change in total that is not a row. */
struct remainder {
    const char *name;
    enum remainder_kind kind;
    /* A remainder has, for each run, its cost in the baseline and its change. */
    double *baselines, *deltas;
};

struct mover {
    const struct row *row;
    double delta;
};

/* A run's movers are the rows whose cost changed most: `gains` fell, and `losses` rose. */
struct movers {
    struct mover gains[2], losses[2];
};

struct table {
    enum grouping grouping;
    struct hotspots hotspots; /* Only a table by loop or by line has hotspots. */
    /*
     * Reports list `rows`. `contributors` are the rows that are terms, and `hot` are the
     * contributors that have HOT_PCT of some run. All three lists start with the heaviest row.
     */
    row_list rows, contributors, hot;
    VEC(struct remainder) remainders;
    /*
     * `unattributed` is the change that no row is known to explain. It differs from the last of
     * `remainders` only if rows that a run may be hiding are terms (see `counts_if_hidden`): their
     * change is then left out of that remainder, but stays in this one.
     */
    struct remainder unattributed;
    /*
     * `kernel` sums the kernel's functions in a table by function. It is NULL in other tables, if
     * there are no such functions, or if they are over half of the baseline's total.
     */
    const struct remainder *kernel;
    const struct frame_index *frames; /* The index is NULL if no run has a call tree. */
    struct movers *movers;            /* `movers` is indexed by run. */
    bool has_tests;
};

const struct table *table_make(struct pool *pool, const struct evidence *e, enum grouping grouping);

/* Returns the unsorted rows of a new table: those that it lists and those that are only terms. */
row_list group_rows(struct pool *pool, const struct evidence *e, const struct table *table);

/* Tells whether one row of the grouping can hold several functions. */
static inline bool grouping_is_coarse(enum grouping grouping)
{
    return grouping == GROUP_SOURCE || grouping == GROUP_MODULE || grouping == GROUP_CATEGORY;
}

static inline bool grouping_has_hotspots(enum grouping grouping)
{
    return grouping == GROUP_LOOP || grouping == GROUP_LINE;
}

bool row_is_kernel(const struct row *row);
/* Returns the name of the row that stands for the OpenMP runtime or for MPI. */
const char *runtime_name(enum fold fold);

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

static inline const char *term_label(struct term term)
{
    return term.row ? term.row->label : term.sum->name;
}

/* Inlining moves time from one function to another. If no time moved, both rows are NULL. */
struct move {
    const struct row *from, *to;
};

struct move find_move(const struct evidence *e, const struct table *table, size_t run);
/*
 * Tells whether inlining could have moved time from `move.from` to `move.to`, going by what kind of
 * functions they are. Their costs are not looked at.
 */
bool could_have_moved(const struct evidence *e, struct move move, size_t run);
/* Returns the names of the functions that the cell's function was inlined into. */
string_list inlining_callers(struct pool *pool, const struct evidence *e, struct cell cell);
/* Tells whether a function is large on one side of a change, and almost absent on the other. */
bool appears_or_vanishes(const struct evidence *e, struct change change, size_t run);

/*
 * A view describes a loop or line in one run. If the compiler made several versions of the loop,
 * such as a vector one and a scalar one, the view shows the version that did most work.
 */
struct hotspot_view {
    struct source_range source; /* A run that lacks the hotspot or its lines has NO_RANGE. */
    const struct loop *loop;    /* A hotspot that is a line has no loop. */
    /* If the hotspot is a nest, `outermost` is its outer loop. Otherwise it equals `loop`. */
    const struct loop *outermost;
    bool is_nest; /* The hotspot includes inner loops, because another build has unrolled them. */
};

struct hotspot_view hotspot_view(const struct evidence *e, const struct table *table,
                                 struct cell cell);
/* Tells whether a loop or line is surely the same code in the run and in the run's baseline. */
bool hotspot_match_is_sure(const struct evidence *e, const struct table *table,
                           const struct row *row, size_t run);
/* Returns a function's loops or lines, and the row for the rest of the function, heaviest first. */
row_list hotspot_rows_of(struct pool *pool, const struct table *table,
                         const struct function *function);
/* Returns the percentage of its profile that one of the cell's references has. */
double reference_share(struct cell cell, const struct reference *reference);
/* Returns the sum of the rows' costs in a run, or NaN if the run has none of the rows. */
double rows_cost(const struct evidence *e, const row_list *rows, size_t run);
