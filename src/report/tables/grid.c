#include "report/tables/grid.h"

void grid_add(struct grid *grid, const char *text, enum tone tone)
{
    VEC_PUSH(grid->pool, grid->cells, (struct grid_cell){text ? text : "", tone});
}

void grid_column(struct grid *grid, const char *title, enum column_role role)
{
    VEC_PUSH(grid->pool, grid->columns, role);
    grid_add(grid, title, TONE_STRONG);
}

string_list grid_titles(struct pool *pool, const struct grid *grid)
{
    string_list titles = {0};
    for (size_t column = 0; column < grid->columns.count; column++)
        VEC_PUSH(pool, titles, grid->cells.at[column].text);
    return titles;
}

struct grid grid_finish(struct grid *grid)
{
    size_t rows = grid_rows(grid), columns = grid->columns.count, kept = 0;
    bool *used = POOL_ARRAY(grid->pool, bool, columns);
    for (size_t row = 1; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            used[column] |= grid_at(grid, row, column)->text[0] != '\0';
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            if (used[column])
                grid->cells.at[kept++] = *grid_at(grid, row, column);
    grid->cells.count = kept;
    grid->columns.count = 0;
    for (size_t column = 0; column < columns; column++)
        if (used[column])
            grid->columns.at[grid->columns.count++] = grid->columns.at[column];
    return *grid;
}
