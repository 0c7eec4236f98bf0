/* Fills the parts of the report's tables that come from call stacks. */
#pragma once

#include "report/tables/grid.h"

/* Adds the row's inclusive cost, or its change, in each of the runs. */
void add_inclusive_costs(struct grid *grid, const comparison *c, const id_list *runs,
                         const struct row *row);

const char *neighbour_label(struct pool *pool, const struct neighbour *neighbour,
                            enum direction direction);

/* Returns the table of a row's callers or callees, which is empty if no run has stacks. */
struct grid neighbours_grid(struct pool *pool, const comparison *c, const struct row *row,
                            enum direction direction);
