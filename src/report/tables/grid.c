#include "report/tables/grid.h"

#include "report/wording.h"

void grid_add(struct grid *grid, const char *text, enum tone tone)
{
    VEC_PUSH(grid->pool, grid->cells, (struct grid_cell){text ? text : "", tone});
}

void grid_column(struct grid *grid, const char *title, enum column_role role)
{
    VEC_PUSH(grid->pool, grid->columns, role);
    grid_add(grid, title, TONE_STRONG);
}

void grid_add_row(struct grid *grid, const struct titled_cell *cells, size_t count)
{
    for (size_t i = grid->columns.count; i < count; i++)
        grid_column(grid, cells[i].title, cells[i].role);
    for (size_t i = 0; i < count; i++)
        grid_add(grid, cells[i].text, cells[i].tone);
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

void grid_add_value(struct grid *grid, const comparison *c, enum metric metric, double value,
                    bool may_be_unlisted)
{
    if (is_known(value))
        grid_add(grid, figure_text(grid->pool, c->diff.evidence, metric, value, PLAIN), TONE_PLAIN);
    else
        grid_add(grid, may_be_unlisted ? "?" : "-", TONE_QUIET);
}

static const char *change_cell_text(struct pool *pool, const struct evidence *e, enum metric metric,
                                    struct change change)
{
    const char *status = change.presence == PRESENT_UNKNOWN ? "?" : presence_names[change.presence];
    if (is_known(change.delta)) {
        const char *delta = figure_text(pool, e, metric, change.delta, SIGNED);
        return status ? pool_printf(pool, "%s %s", status, delta) : delta;
    }
    if (is_known(change.value))
        return pool_printf(pool, "%s %s",
                           status && change.presence != PRESENT_UNKNOWN ? status : "=",
                           figure_text(pool, e, metric, change.value, PLAIN));
    return status ? status : "-";
}

void grid_add_figure(struct grid *grid, const comparison *c, size_t run, enum metric metric,
                     struct change change)
{
    const struct evidence *e = c->diff.evidence;
    if (run == baseline_of(e, run)) {
        grid_add_value(grid, c, metric, change.baseline, change.presence == PRESENT_UNKNOWN);
        return;
    }
    const char *text = change_cell_text(grid->pool, e, metric, change);
    /* A '*' marks a significant change. Other changes get a space, so that the digits line up. */
    if (c->diff.table->has_tests && metric == e->basis.cost)
        text = pool_printf(grid->pool, "%s%c", text, change.significant ? '*' : ' ');
    enum tone tone = is_known(change.delta) ? TONE_PLAIN : TONE_QUIET;
    if (is_known(change.delta) && change_is_notable(&c->diff, run, change, metric))
        tone = change.delta * metrics[metric].worse > 0 ? TONE_BAD : TONE_GOOD;
    grid_add(grid, text, tone);
}

void grid_run_columns(struct grid *grid, const comparison *c, const id_list *runs)
{
    const char **titles = run_titles(grid->pool, c->diff.evidence, runs);
    for (size_t i = 0; i < runs->count; i++)
        grid_column(grid, titles[i], ROLE_NUMBER);
}
