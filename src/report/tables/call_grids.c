/* Fills the parts of the report's tables that come from call stacks. */
#include "report/tables/grid.h"
#include "report/wording.h"

enum {
    DEFAULT_LINES = 8
};

void add_inclusive_costs(struct grid *grid, const comparison *c, const id_list *runs,
                         const struct row *row)
{
    const struct evidence *e = c->diff.evidence;
    VEC_EACH (run, *runs)
        grid_add_figure(grid, c, *run, e->basis.cost, inclusive_change(e, row, *run));
}

const char *neighbour_label(struct pool *pool, const struct neighbour *neighbour,
                            enum direction direction)
{
    if (neighbour->row)
        return neighbour->row->label;
    if (neighbour->summed)
        return pool_printf(pool, "%zu others", neighbour->summed);
    return direction == TO_CALLERS ? "no caller" : "its own code";
}

struct grid neighbours_grid(struct pool *pool, const comparison *c, const struct row *row,
                            enum direction direction)
{
    const struct evidence *e = c->diff.evidence;
    size_t most = c->shown.shows_all ? SIZE_MAX : DEFAULT_LINES;
    neighbour_list neighbours =
        main_neighbours(pool, e, &c->calls[direction], row, c->shown.top ? c->shown.top : most);
    struct grid grid = {.pool = pool};
    if (!neighbours.count)
        return grid;
    id_list runs = runs_to_show(pool, c, SIZE_MAX);
    grid_column(&grid,
                pool_printf(pool, "%s by %s", metric_title(pool, e, e->basis.cost),
                            direction == TO_CALLERS ? "caller" : "callee"),
                ROLE_NAME);
    grid_run_columns(&grid, c, &runs);
    VEC_EACH (neighbour, neighbours) {
        grid_add(&grid, neighbour_label(pool, neighbour, direction),
                 neighbour->row ? TONE_PLAIN : TONE_QUIET);
        VEC_EACH (run, runs)
            grid_add_figure(&grid, c, *run, e->basis.cost,
                            neighbour_change(explained_table(&c->diff)->frames, neighbour, *run));
    }
    grid_add(&grid, "inclusive", TONE_STRONG);
    add_inclusive_costs(&grid, c, &runs, row);
    return grid_finish(&grid);
}
