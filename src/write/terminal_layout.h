/* Decides how wide each column of a table is in a terminal, and what its cells then read. */
#pragma once

#include "report/fit/ruler.h"
#include "report/tables/grid.h"

#define COLUMN_GAP 2

struct laid_column {
    enum column_role role;
    size_t width; /* A column that is left out has 0. */
    /* Each row has a text that is safe for a terminal. The title may need several lines. */
    const char **cells;
};

struct layout {
    struct laid_column *columns;
    size_t count;
    size_t name; /* Each block of a table that is split repeats the columns up to this one. */
};

struct layout layout_fit(struct pool *pool, struct ruler *ruler, const struct grid *grid,
                         size_t width);

/* Returns the column after the last of the block that starts at `first`. */
size_t layout_block_end(const struct layout *layout, size_t first, size_t width);
