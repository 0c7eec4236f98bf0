/* What --function shows of one row. */
#pragma once

#include "report/tables/grid.h"

struct detail {
    const char *heading;
    VEC(struct grid) grids; /* One that has nothing to show has no columns. */
    string_list sentences;
};

struct detail detail_of(struct pool *pool, const comparison *c, const struct row *row);
