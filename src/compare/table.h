/* A table has the rows of one grouping, and the terms that add up to each run's change in total. */
#pragma once

#include "compare/cell.h"
#include "match/hotspots.h"

enum remainder_kind {
    REMAINDER_OUTSIDE,  /* Wall time that the profile does not cover. */
    REMAINDER_WAITING,  /* What is left of a total after the functions' slowest threads. */
    REMAINDER_UNLISTED, /* Cost that the profile covers, but that no row holds. */
    REMAINDER_KERNEL,   /* The kernel's functions, which reports for people show as one. */
    REMAINDER_REST      /* The sum of the terms that a report does not show. */
};

extern const char *const remainder_kinds[];

/* A remainder is a term of the change in total that is not a row. */
struct remainder {
    const char *name;
    enum remainder_kind kind;
    double *baselines, *deltas; /* Both arrays are indexed by run. */
};

struct mover {
    const struct row *row;
    double delta;
};

/* A run's movers are the two rows that got most faster, and the two that got most slower. */
struct movers {
    struct mover gains[2], losses[2];
};

struct table {
    enum grouping grouping;
    struct hotspots hotspots; /* Only a table by loop or by line has hotspots. */
    /* `rows` are listed, `contributors` are terms, and `hot` are hot terms. Heaviest come first. */
    row_list rows, contributors, hot;
    VEC(struct remainder) remainders;
    /* `unattributed` is the last remainder, plus any rows that one run may be hiding. */
    struct remainder unattributed;
    /* `kernel` is NULL if no row is the kernel's, or if the kernel is most of the profile. */
    const struct remainder *kernel;
    const struct frame_index *frames; /* The index is NULL if no run has a call tree. */
    struct movers *movers;            /* The movers are indexed by run. */
    bool has_tests;
};

const struct table *table_make(struct pool *pool, const struct evidence *e, enum grouping grouping);

/* Returns the unsorted rows of a new table: those that it lists and those that are only terms. */
row_list group_rows(struct pool *pool, const struct evidence *e, const struct table *table);

/* A row of a coarse grouping holds several functions. */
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

/* A balance starts as a run's total and its change, and shows what is left as terms are taken. */
struct balance {
    long double value, baseline, delta;
    double scale;
};

struct balance balance_open(const struct evidence *e, size_t run);
void balance_take(struct balance *balance, struct change term);
struct change balance_left(const struct balance *balance);

/* Inlining moves time from one function to another. If no time moved, both rows are NULL. */
struct move {
    const struct row *from, *to;
};

struct move find_move(const struct evidence *e, const struct table *table, size_t run);
/* Tells whether inlining could move time between the two functions, whatever their sizes. */
bool could_have_moved(const struct evidence *e, struct move move, size_t run);
/* Returns the names of the functions that the cell's function was inlined into. */
string_list inlining_callers(struct pool *pool, const struct evidence *e, struct cell cell);
/* Tells whether a function is large on one side of a change, and almost absent on the other. */
bool appears_or_vanishes(const struct evidence *e, struct change change, size_t run);

/* A view shows a loop or line in one run. Of a loop's versions, it has the one that did most. */
struct hotspot_view {
    struct source_range source;   /* A run that lacks the hotspot or its lines has NO_RANGE. */
    const struct loop *loop;      /* A hotspot that is a line has no loop. */
    const struct loop *outermost; /* `outermost` is `loop`, or the hotspot's loop around it. */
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
