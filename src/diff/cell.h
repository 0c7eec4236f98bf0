/* The figures of a row in a run. They are merged when asked for, as storing all would not scale. */
#pragma once

#include "diff/comparison.h"

/* Some rows of the profiles of one run. */
struct cell {
    const struct entry *entries;
    size_t count; /* 0 if the run lacks the row */
    const struct run *run;
};

struct cell cell_at(const comparison *c, const struct row *row, size_t run);
/* The cell of the run whose entries start at `offset` in the row. */
struct cell cell_from(const comparison *c, const struct row *row, size_t offset);
/* With thousands of runs, each figure of a row is a cache miss; this starts the next ones early. */
void cell_fetch_ahead(const comparison *c, const struct row *row, size_t offset);
/* Merged over its symbols; the median over repeats. NaN if it is absent or was not measured. */
double cell_value(struct cell cell, enum metric metric);
struct cell cell_of_repeat(struct cell cell, size_t repeat);
double cell_value_in_repeat(struct cell cell, size_t repeat, enum metric metric);
/* The value in each repeat that has one. A function that a repeat lacks drew no samples there. */
size_t cell_repeat_values(struct cell cell, enum metric metric, double *values);
/* The percentage of its cost that is waiting; NaN if none is. */
double cell_waiting_pct(const comparison *c, struct cell cell);

const struct symbol *entry_symbol(const comparison *c, const struct entry *entry);

struct symbol_cell {
    const struct symbol *symbol;
    const char *module;
    double cost;
    struct cell cell;
};

/* Keeps its memory from one call to the next. Starts zeroed. */
struct symbol_cells {
    VEC(struct symbol_cell) list;
    VEC(struct entry) entries;
    VEC(uint64_t) order;
};

/* Splits a cell by symbol, heaviest first. */
void cell_symbols(struct pool *pool, const comparison *c, struct cell cell,
                  struct symbol_cells *symbols);
