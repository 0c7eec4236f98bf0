/* What --function shows of one row. */
#pragma once

#include "report/tables/grid.h"

struct detail {
    const char *heading;
    VEC(struct grid) grids; /* One that has nothing to show has no columns. */
    string_list sentences;
};

struct detail detail_of(struct pool *pool, const comparison *c, const struct row *row);

/* Adds the tables of the function's loops and lines, as far as the input has those. */
void add_hotspot_grids(struct pool *pool, const comparison *c, const struct row *function,
                       struct detail *detail);

/* Returns a sentence for each run that has some of the function inside other functions. */
string_list inlining_sentences(struct pool *pool, const comparison *c, const struct row *function);
