/* Merges the figures of a row in a run when they are asked for, as storing all would not scale. */
#pragma once

#include "compare/row.h"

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
