/* The parts of the report's tables that come from call paths. */
#pragma once

#include "compare/paths/links.h"
#include "report/tables/grid.h"

/*
 * Tells whether the table shows inclusive costs in place of shares. The share of a function that
 * did not change falls when another grows, which would read as a gain.
 */
static inline bool shows_inclusive_cost(const struct evidence *e, enum metric metric)
{
    return metric == METRIC_INCLUSIVE && e->plan.count > 1 && is_ranked(e);
}

const char *inclusive_cost_title(struct pool *pool, const struct evidence *e);

/* Adds a cell for each run. */
void add_inclusive_costs(struct grid *grid, const comparison *c, const id_list *runs,
                         const struct row *row);

const char *neighbour_label(struct pool *pool, const struct neighbour *neighbour,
                            enum direction direction);

/* Returns the table of a row's callers or callees. It is empty where no run has call paths. */
struct grid links_grid(struct pool *pool, const comparison *c, const struct row *row,
                       enum direction direction);
