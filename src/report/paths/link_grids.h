/* The tables of a row's callers and callees. */
#pragma once

#include "compare/paths/links.h"
#include "report/tables/grid.h"

/* Empty where no run has call paths. */
struct grid links_grid(struct pool *pool, const comparison *c, const struct row *row,
                       enum direction direction);
