/* How the table of --metric inclusive is ordered and titled. */
#pragma once

#include "report/tables/grid.h"

/*
 * Whether the table shows costs in place of shares. The share of a function that did not change
 * falls when another grows, which would read as a gain.
 */
static inline bool shows_inclusive_cost(const struct evidence *e, enum metric metric)
{
    return metric == METRIC_INCLUSIVE && e->plan.count > 1 && e->basis.kind != BASIS_SHARE;
}

const char *inclusive_cost_title(struct pool *pool, const struct evidence *e);

/* A cell for each run. */
void add_inclusive_costs(struct grid *grid, const comparison *c, const id_list *runs,
                         const struct row *row);

/* Larger for a row that is to come first. */
double inclusive_prominence(const struct evidence *e, const struct row *row);
