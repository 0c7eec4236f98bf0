/*
 * Defines the rows of a comparison, and their cells. A cell is one row in one run. Storing every
 * cell would not scale, so a cell's figures are merged from the profiles whenever they are asked
 * for.
 */
#pragma once

#include "compare/evidence.h"

/* A row is hot if it has at least this percentage of some run's total. */
#define HOT_PCT 1.0
/* A function whose share falls to this fraction of its share in another run counts as absent. */
#define NEXT_TO_NOTHING 0.01

/* A reference points to one row in the profile of one repeat of one run. */
struct reference {
    uint32_t index;
    uint16_t run, repeat;
};

/* The t-test of a hot row's change between one run and that run's baseline. */
struct function_test {
    double p_value; /* The p-value is NaN if the row was not tested in this run. */
    bool significant;
};

/*
 * Each compiler has its own OpenMP and MPI functions, which never match another's. Where a change
 * in total is split into terms (see table.h), all functions of such a runtime are therefore folded
 * into one term. A row's fold says which term that is.
 */
enum fold {
    FOLD_NONE,
    FOLD_OPENMP,
    FOLD_MPI,
    /*
     * Where a function's cost is the time of its slowest thread, the other threads wait during that
     * time. The runtimes and other functions that wait are then no terms, and a remainder stands
     * for them.
     */
    FOLD_WAITING
};

/* A row is a function, or whatever else the table is grouped by, such as a module or a loop. */
struct row {
    /* `about` has a NULL module or category if the row spans several. */
    const struct function *about;
    /* In a table by loop or by line, `within` is the row's function. Other tables have NULL. */
    const struct function *within;
    const char *label; /* The label is the name, plus the module where two rows share a name. */
    /* The row's `count` references are sorted by run, then by repeat. */
    struct reference *references;
    /*
     * `inclusive` has the row's figures with its callees, or is NULL if no call tree has the row.
     */
    struct inclusive_figures *inclusive;
    struct function_test *tests; /* Tests are indexed by run. An untested row has NULL here. */
    double weight;               /* The weight is the row's largest cost in any run. */
    float largest_change;
    float share; /* The share is the row's largest percentage of any run's total. */
    uint32_t count;
    /*
     * Of the runs that have a hot row, `fastest` is the one where it costs least, or NO_INDEX if
     * that is not known.
     */
    uint32_t fastest;
    /* The row costs clearly more in every other run that has it than in `fastest`. */
    bool is_clearly_fastest;
    /* Reports list the row. An unlisted row exists only to be a term of the change in total. */
    bool is_listed;
    bool contributes; /* The row is a term, so its change counts towards the change in total. */
    /*
     * A run that lacks the row may be hiding it, in a truncated list or among samples without a
     * symbol. If this is set, term_change takes the hidden cost for 0. Otherwise the term's change
     * is NaN.
     */
    bool counts_if_hidden;
    bool is_hotspot; /* The row is a loop or a line, and not what is left of a function. */
    bool is_runtime; /* The row is the sum of the OpenMP or the MPI functions. */
    uint8_t fold;    /* `fold` is an enum fold, stored in one byte to keep large tables small. */
};

typedef VEC(struct row *) row_list;

/* Orders rows by label, so that ties do not depend on the order of the input. */
int row_name_order(const struct row *a, const struct row *b);

static inline const char *row_module(const struct row *row)
{
    return row->about->module ? row->about->module->name : NULL;
}

struct cell {
    const struct reference *references;
    size_t count; /* A run that lacks the row has 0 references. */
    const struct run *run;
    /* `inclusive` is NULL if the cell is only a part of its row, such as one symbol. */
    const struct inclusive_figures *inclusive;
};

struct cell cell_at(const struct evidence *e, const struct row *row, size_t run);
/* Steps to the row's cell in the next run that has the row. Start with a zeroed cell. */
bool cell_next(const struct evidence *e, const struct row *row, struct cell *cell);
struct cell cell_of_repeat(struct cell cell, size_t repeat);

static inline size_t cell_run(const struct evidence *e, struct cell cell)
{
    return (size_t)(cell.run - e->plan.runs);
}

static inline uint32_t reference_symbol_id(const struct evidence *e,
                                           const struct reference *reference)
{
    return e->plan.runs[reference->run].repeats.at[reference->repeat]->symbols.at[reference->index];
}

static inline const struct symbol *reference_symbol(const struct evidence *e,
                                                    const struct reference *reference)
{
    return &e->symbols->list.at[reference_symbol_id(e, reference)];
}

/*
 * Merges the cell's symbols, and returns the median over its repeats. Returns NaN if the cell has
 * no value, or a negative one.
 */
double cell_value(struct cell cell, enum metric metric);
/*
 * Works like cell_value, but keeps a negative value. The row for what a function spends outside its
 * loops can be negative, because each loop may have a different slowest thread, and their times can
 * add up to more than that of the function's slowest thread.
 */
double cell_signed_value(struct cell cell, enum metric metric);
double cell_value_in_repeat(struct cell cell, size_t repeat, enum metric metric);
/*
 * Fills `values` with the cell's value in each repeat where it is known, and returns their number.
 * If the metric is an amount or a share, a repeat that lacks the row and is not truncated gives 0.
 */
size_t cell_repeat_values(struct cell cell, enum metric metric, double *values);
/* Returns the cell's cost. A missing row costs 0, or NaN if the run is truncated or failed. */
double cell_cost(const struct evidence *e, struct cell cell);
/* Returns the percentage of the cell's cost that is waiting, or NaN if the cell never waits. */
double cell_waiting_pct(const struct evidence *e, struct cell cell);

static inline bool cell_mostly_waits(const struct evidence *e, struct cell cell)
{
    return cell_waiting_pct(e, cell) > 50;
}

/* Subtracting medians from a median can leave a negative cost, which is treated as unknown. */
static inline double cost_or_absent(double cost)
{
    return cost < 0 ? ABSENT : cost;
}

struct spread {
    double lowest, median, highest;
};

/* Returns the spread of the cell's repeats, which is all NaN if the run lacks the row. */
struct spread cell_spread(struct cell cell, enum metric metric);

struct symbol_cell {
    const struct symbol *symbol;
    const char *module;
    double cost;
    struct cell cell;
};

/* A caller starts with a zeroed symbol_cells, and passes it again so that its memory is reused. */
struct symbol_cells {
    VEC(struct symbol_cell) list;
    VEC(struct reference) references;
    VEC(uint64_t) order;
};

/* Splits a cell into one smaller cell for each symbol, with the heaviest first. */
void cell_symbols(struct pool *pool, const struct evidence *e, struct cell cell,
                  struct symbol_cells *symbols);
/* Works like cell_symbols, but splits each symbol further, into its places. */
void cell_places(struct pool *pool, const struct evidence *e, struct cell cell,
                 struct symbol_cells *places);

/* Orders places by content, as their indices depend on the order of the input. NULL is last. */
int place_order(const struct symbols *symbols, const struct place *a, const struct place *b);

enum presence_kind {
    PRESENT_IN_BOTH,
    PRESENT_NEW,
    PRESENT_GONE,
    PRESENT_UNKNOWN, /* The run or its baseline lacks the row, but may be hiding it. */
    PRESENT_IN_NEITHER
};

/* PRESENT_IN_BOTH and PRESENT_IN_NEITHER have NULL for a name. */
extern const char *const presence_names[];

/* `is_certain` is false if a run that lacks the row may be hiding it. */
static inline enum presence_kind presence_of(bool in_run, bool in_baseline, bool is_certain)
{
    if (!is_certain)
        return PRESENT_UNKNOWN;
    if (in_run)
        return in_baseline ? PRESENT_IN_BOTH : PRESENT_NEW;
    return in_baseline ? PRESENT_GONE : PRESENT_IN_NEITHER;
}

/* A change compares a row in a run with the same row in that run's baseline. */
struct change {
    enum presence_kind presence;
    double value, baseline;
    /* A new or gone row changes by its whole value if the metric adds up, and otherwise by NaN. */
    double delta;
    bool significant;
};

struct change row_change(const struct evidence *e, const struct row *row, size_t run,
                         enum metric metric);
/* Compares the row's cells in any two runs. */
struct change cell_change(const struct evidence *e, const struct row *row, struct cell cell,
                          struct cell base, enum metric metric);
/* Returns NaN unless both runs have the row. */
double change_pct(struct change change);

/*
 * Tells whether `run`, which lacks the row, may have it among its samples without a symbol. `other`
 * is the row's cell in another run. The unnamed cost that could belong to the row's module must be
 * higher in `run` than in that run, by at least a tenth of the cell's cost.
 */
bool name_may_be_lost(const struct evidence *e, const struct row *row, size_t run,
                      struct cell other);
/* Tells whether a row that `run` does not list really costs nothing there. */
bool absence_is_certain(const struct evidence *e, const struct row *row, size_t run,
                        struct cell other);

/* Returns how far apart rounding or sampling alone could put two costs of a row. */
double row_noise(const struct evidence *e, double first, double second, size_t run);

static inline bool exceeds_noise(const struct evidence *e, struct change change, size_t run)
{
    return fabs(change.delta) > row_noise(e, or_zero(change.value), or_zero(change.baseline), run);
}

/*
 * Estimates the cost in `cell` less the cost in `base`, by a t-test on their repeats. The
 * difference is NaN if there are too few repeats.
 */
struct estimate estimate_cost_change(struct pool *parent, const struct evidence *e,
                                     struct cell base, struct cell cell);
