/*
 * The rows of a comparison, and their cells. A cell is one row in one run. Storing every cell would
 * not scale, so a cell's figures are merged from the profiles whenever they are asked for.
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

/* A hot function's change in one run is tested against the spread of its repeats. */
struct function_test {
    double p_value; /* A run in which the function was not tested has NaN. */
    bool significant;
};

/*
 * Each compiler has its own OpenMP and MPI functions, which never match another's. When a change in
 * total is split into terms, all functions of such a runtime are therefore folded into one term.
 */
enum fold {
    FOLD_NONE,
    FOLD_OPENMP,
    FOLD_MPI,
    FOLD_WAITING /* If costs are slowest threads' times, runtimes and waiting join a remainder. */
};

/* A row is a function, or whatever else the table is grouped by, such as a module or a loop. */
struct row {
    const struct function *about;  /* A row that spans modules or categories has NULL for them. */
    const struct function *within; /* In a table by loop or line, a row lies in this function. */
    const char *label;             /* The label is the name, plus the module if that is needed. */
    struct reference *references;  /* `count` references are sorted by run, and then by repeat. */
    struct inclusive_figures *inclusive; /* A row that is in no call tree has NULL here. */
    struct function_test *tests; /* Tests are indexed by run. An untested row has NULL here. */
    double weight;               /* The weight is the row's largest cost in any run. */
    float largest_change;
    float share; /* The share is the row's largest percentage of any run's total. */
    uint32_t count;
    uint32_t fastest;        /* A hot row costs least in this run. Other rows have NO_INDEX. */
    bool is_clearly_fastest; /* The run in `fastest` beats the next one by more than a tie. */
    bool is_listed;          /* The table lists the row, which is not only a term of a change. */
    bool contributes;        /* The row is one of the terms that add up to a change in total. */
    bool counts_if_unseen;   /* As a term, the row counts as 0 in a run that may be hiding it. */
    bool is_hotspot;         /* The row is a loop or a line, and not the rest of a function. */
    bool is_runtime;         /* The row is the sum of the OpenMP or the MPI functions. */
    uint8_t fold;            /* An enum fold names the runtime that the row is, or belongs to. */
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
    const struct inclusive_figures *inclusive; /* A cell for only part of a row has NULL here. */
};

struct cell cell_at(const struct evidence *e, const struct row *row, size_t run);
/* Steps to the row's cell in the next run that has the row. Start with a zeroed cell. */
bool cell_next(const struct evidence *e, const struct row *row, struct cell *cell);
struct cell cell_of_repeat(struct cell cell, size_t repeat);

static inline size_t cell_run(const struct evidence *e, struct cell cell)
{
    return (size_t)(cell.run - e->plan.runs);
}

const struct symbol *reference_symbol(const struct evidence *e, const struct reference *reference);

/* Merges the cell's symbols, and returns the median over its repeats, or NaN if it has no value. */
double cell_value(struct cell cell, enum metric metric);
/*
 * Works like cell_value, but keeps a negative value. The rest of a function can be negative, as the
 * slowest threads of the function's loops may add up to more than the function's own.
 */
double cell_signed_value(struct cell cell, enum metric metric);
double cell_value_in_repeat(struct cell cell, size_t repeat, enum metric metric);
/* Stores the repeats' known values, with 0 where a complete profile lacks the row; counts them. */
size_t cell_repeat_values(struct cell cell, enum metric metric, double *values);
/* Returns the cell's cost. A missing row costs 0, or NaN if a truncated list may be hiding it. */
double cell_cost(const struct evidence *e, struct cell cell);
/* Returns the percentage of the cell's cost that is waiting, or NaN if the cell never waits. */
double cell_waiting_pct(const struct evidence *e, struct cell cell);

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

/* Splits a cell into one part for each symbol, with the heaviest first. */
void cell_symbols(struct pool *pool, const struct evidence *e, struct cell cell,
                  struct symbol_cells *symbols);
/* Works like cell_symbols, but gives each place within a symbol a part of its own. */
void cell_places(struct pool *pool, const struct evidence *e, struct cell cell,
                 struct symbol_cells *places);

/* Orders places by content, as their indices depend on the order of the input. NULL is last. */
int place_order(const struct symbols *symbols, const struct place *a, const struct place *b);

enum presence_kind {
    PRESENT_IN_BOTH,
    PRESENT_NEW,
    PRESENT_GONE,
    PRESENT_UNKNOWN, /* One of the two runs does not list the row, but may well have it. */
    PRESENT_IN_NEITHER
};

/* PRESENT_IN_BOTH and PRESENT_IN_NEITHER have NULL for a name. */
extern const char *const presence_names[];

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
 * Tells whether `run` may have the row without its name. `other` is the row's cell in another run,
 * and the extra unnamed cost of `run` must be able to hold a tenth of that cell's cost.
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

/* Estimates the cost in `cell` less the cost in `base`, by a t-test on their repeats. */
struct estimate estimate_cost_change(struct pool *parent, const struct evidence *e,
                                     struct cell base, struct cell cell);
