/* What the rows of a table by loop or by line say beyond their cost. */
#pragma once

#include "compare/table.h"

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
