/* Merges the figures of a row in a run when they are asked for, as storing all would not scale. */
#pragma once

#include "compare/evidence.h"

/* A function is hot from this share of a run's total. */
#define HOT_PCT 1.0
/* With this fraction of its share in another run, a function is as good as absent. */
#define NEXT_TO_NOTHING 0.01

/* A reference points to one row of the profile of one repeat. */
struct reference {
    uint32_t index;
    uint16_t run, repeat;
};

/* A test tells whether a hot function's change in one run stands out from its repeats. */
struct function_test {
    double p_value; /* It is NaN if the function was not tested. */
    bool significant;
};

/* The runtimes differ between compilers, so their functions never match and count as one. */
enum fold {
    FOLD_NONE,
    FOLD_OPENMP,
    FOLD_MPI,
    FOLD_WAITING /* Where slowest threads explain the change, a remainder takes all waiting. */
};

struct row {
    const struct function *about; /* Its module or category is NULL if the row has several. */
    const struct function
        *within;       /* A loop or a line lies in this function. Otherwise it is NULL. */
    const char *label; /* This is the name, with the module if the name is not unique. */
    struct reference *references;        /* They are sorted by run, then by repeat. */
    struct inclusive_figures *inclusive; /* It is NULL if no call tree has the row. */
    struct function_test *tests;         /* There is one for each run, or it is NULL. */
    double weight;                       /* This is its largest cost in any run. */
    float largest_change;
    float share;             /* This is its largest percentage of a total. */
    uint32_t count;          /* It has this many references. */
    uint32_t fastest;        /* A hot function costs least in this run. Otherwise it is NO_INDEX. */
    bool is_clearly_fastest; /* That run's lead over the next is more than a tie. */
    bool is_listed;        /* It is a row of the grouping, and does not exist only to contribute. */
    bool contributes;      /* It is one of the terms that add up to a change in total. */
    bool counts_if_unseen; /* It is a term even where one side may only have failed to show it. */
    bool is_hotspot;       /* It is a loop or a line, and not the rest of a function. */
    bool is_runtime;       /* It is the sum of a runtime's functions. */
    uint8_t fold;          /* This enum fold names the runtime that it is, or that it adds to. */
};

typedef VEC(struct row *) row_list;

/* This order does not depend on the order of the input. */
int row_name_order(const struct row *a, const struct row *b);

static inline const char *row_module(const struct row *row)
{
    return row->about->module ? row->about->module->name : NULL;
}

/* A cell is where a row of the table meets a run: it points into the profiles of its repeats. */
struct cell {
    const struct reference *references;
    size_t count; /* It is 0 if the run lacks the row. */
    const struct run *run;
    const struct inclusive_figures *inclusive; /* It is NULL for a part of a row. */
};

struct cell cell_at(const struct evidence *e, const struct row *row, size_t run);
/* Steps to the row's cell in the next run that has it. Start with a zeroed cell. */
bool cell_next(const struct evidence *e, const struct row *row, struct cell *cell);

static inline size_t cell_run(const struct evidence *e, struct cell cell)
{
    return (size_t)(cell.run - e->plan.runs);
}

/* Merges the cell's symbols, and returns the median over its repeats, or NaN if there is none. */
double cell_value(struct cell cell, enum metric metric);
/*
 * Works like cell_value, but may be negative: the slowest threads of a function's loops can add up
 * to more than the function's own.
 */
double cell_signed_value(struct cell cell, enum metric metric);

/* Medians and slowest threads do not add, so what they leave can be negative, which is no cost. */
static inline double cost_or_absent(double cost)
{
    return cost < 0 ? ABSENT : cost;
}

struct cell cell_of_repeat(struct cell cell, size_t repeat);
double cell_value_in_repeat(struct cell cell, size_t repeat, enum metric metric);
/* Works like cell_value_in_repeat, but gives 0 for a row that a complete profile lacks. */
double cell_value_or_zero(struct cell cell, size_t repeat, enum metric metric);
/* Puts that value of every repeat that has one in `values`, and returns how many did. */
size_t cell_repeat_values(struct cell cell, enum metric metric, double *values);

struct spread {
    double lowest, median, highest;
};

/* Returns the spread of those values. It is NaN if the run lacks the row. */
struct spread cell_spread(struct cell cell, enum metric metric);

/* Returns the percentage of its cost that is waiting, or NaN if none is. */
double cell_waiting_pct(const struct evidence *e, struct cell cell);

const struct symbol *reference_symbol(const struct evidence *e, const struct reference *reference);

struct symbol_cell {
    const struct symbol *symbol;
    const char *module;
    double cost;
    struct cell cell;
};

/* This starts zeroed, and keeps its memory from one call to the next. */
struct symbol_cells {
    VEC(struct symbol_cell) list;
    VEC(struct reference) references;
    VEC(uint64_t) order;
};

/* Orders places by content, as their indices depend on the order of the input. NULL is last. */
int place_order(const struct symbols *symbols, const struct place *a, const struct place *b);

/* Splits a cell by symbol, heaviest first. */
void cell_symbols(struct pool *pool, const struct evidence *e, struct cell cell,
                  struct symbol_cells *symbols);

/* Splits a cell further, with each place of a symbol on its own. */
void cell_places(struct pool *pool, const struct evidence *e, struct cell cell,
                 struct symbol_cells *places);

enum presence_kind {
    PRESENT_IN_BOTH,
    PRESENT_NEW,
    PRESENT_GONE,
    PRESENT_UNKNOWN, /* One profile does not list the row, but may well have it. */
    PRESENT_IN_NEITHER
};

/* The names are "new", "gone" and "unknown". The other kinds have NULL. */
extern const char *const presence_names[];

struct change {
    enum presence_kind presence;
    double value, baseline;
    /* For a new or gone row this is its whole value if the metric adds, and otherwise NaN. */
    double delta;
    bool significant;
};

/* Returns 0 for a row that the run lacks, or NaN if its list is truncated and may hide it. */
double cell_cost(const struct evidence *e, struct cell cell);

/* Tells whether the run's extra unnamed cost could hold a tenth of the row's cost in `other`. */
bool name_may_be_lost(const struct evidence *e, const struct row *row, size_t run,
                      struct cell other);

/* Tells whether a run that does not list the row has none of it. `other` is its cell elsewhere. */
bool absence_is_certain(const struct evidence *e, const struct row *row, size_t run,
                        struct cell other);

struct change row_change(const struct evidence *e, const struct row *row, size_t run,
                         enum metric metric);

/* Compares the row's cells in any two runs. */
struct change cell_change(const struct evidence *e, const struct row *row, struct cell cell,
                          struct cell base, enum metric metric);

/* Returns NaN unless both sides have the row. */
double change_pct(struct change change);

/* Returns how far apart rounding or sampling alone could put two costs of a row. */
double row_noise(const struct evidence *e, double first, double second, size_t run);

static inline bool exceeds_noise(const struct evidence *e, struct change change, size_t run)
{
    return fabs(change.delta) > row_noise(e, or_zero(change.value), or_zero(change.baseline), run);
}

/* Estimates the cost in `cell` less that in `base`, by the method that compares totals. */
struct estimate estimate_cost_change(struct pool *parent, const struct evidence *e,
                                     struct cell base, struct cell cell);
