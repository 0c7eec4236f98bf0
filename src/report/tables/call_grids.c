#include "report/tables/call_grids.h"

#include "compare/paths/inclusive.h"
#include "report/wording.h"

enum {
    DEFAULT_LINES = 8
};

const char *inclusive_cost_title(struct pool *pool, const struct evidence *e)
{
    return pool_printf(pool, "%s, inclusive", metric_title(pool, e, e->basis.cost));
}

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

struct grid links_grid(struct pool *pool, const comparison *c, const struct row *row,
                       enum direction direction)
{
    const struct evidence *e = c->diff.evidence;
    struct row *subject = (struct row *)row;
    link_list links =
        find_links(pool, explained_table(&c->diff)->frames, &(row_list){&subject, 1, 1}, direction);
    size_t most = c->shown.shows_all ? SIZE_MAX : DEFAULT_LINES;
    neighbour_list neighbours =
        neighbours_of(pool, e, &links, row, c->shown.top ? c->shown.top : most);
    struct grid grid = {.pool = pool};
    if (!neighbours.count)
        return grid;
    id_list runs = runs_to_show(pool, c, SIZE_MAX);
    bool *is_complete = POOL_ARRAY(pool, bool, e->plan.count);
    for (size_t run = 0; run < e->plan.count; run++)
        is_complete[run] = run_has_all_paths(e, run);
    grid_column(&grid,
                pool_printf(pool, "%s by %s", metric_title(pool, e, e->basis.cost),
                            direction == TO_CALLERS ? "caller" : "callee"),
                ROLE_NAME);
    grid_run_columns(&grid, c, &runs);
    VEC_EACH (neighbour, neighbours) {
        grid_add(&grid, neighbour_label(pool, neighbour, direction),
                 neighbour->row ? TONE_PLAIN : TONE_QUIET);
        VEC_EACH (run, runs) {
            size_t base = baseline_of(e, *run);
            struct known_cost own = {neighbour->costs[*run], is_complete[*run]},
                              before = {neighbour->costs[base], is_complete[base]};
            grid_add_figure(&grid, c, *run, e->basis.cost, change_of_costs(e, *run, own, before));
        }
    }
    grid_add(&grid, "inclusive", TONE_STRONG);
    add_inclusive_costs(&grid, c, &runs, row);
    return grid_finish(&grid);
}
