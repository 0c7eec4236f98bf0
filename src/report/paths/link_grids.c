#include "report/paths/link_grids.h"

#include "compare/paths/inclusive.h"
#include "compare/paths/path_costs.h"
#include "report/paths/inclusive_lines.h"
#include "report/wording.h"

enum {
    DEFAULT_LINES = 8
};

/* One caller or callee in all runs. */
struct neighbour {
    const struct row *row; /* NULL as in a link */
    double *costs;         /* by run; NaN where it has no link */
    double prominence;
};

typedef VEC(struct neighbour) neighbour_list;

static double *absent_costs(struct pool *pool, const struct evidence *e)
{
    double *costs = POOL_ARRAY(pool, double, e->plan.count);
    for (size_t run = 0; run < e->plan.count; run++)
        costs[run] = ABSENT;
    return costs;
}

static int most_prominent_first(const void *first, const void *second)
{
    const struct neighbour *a = first, *b = second;
    int order = ORDER(b->prominence, a->prominence);
    return order ? order : link_row_order(a->row, b->row);
}

/* What changed comes before what is only large. */
static double prominence_of(const struct evidence *e, const double *costs, const id_list *runs)
{
    double cost = 0, change = 0;
    VEC_EACH (run, *runs) {
        cost = larger(cost, costs[*run]);
        change = larger(change, fabs(or_zero(costs[*run]) - or_zero(costs[baseline_of(e, *run)])));
    }
    return change + cost / 10;
}

static neighbour_list gather(struct pool *pool, const struct evidence *e, const link_list *links,
                             const id_list *runs)
{
    neighbour_list neighbours = {0};
    struct map by_row = {0};
    VEC_EACH (link, *links) {
        size_t at =
            *map_insert(pool, &by_row, key_number((uintptr_t)link->other), neighbours.count);
        if (at >= neighbours.count)
            VEC_PUSH(pool, neighbours, (struct neighbour){link->other, absent_costs(pool, e), 0});
        neighbours.at[at].costs[link->run] = link->cost;
    }
    VEC_EACH (neighbour, neighbours)
        neighbour->prominence = prominence_of(e, neighbour->costs, runs);
    VEC_SORT(neighbours, most_prominent_first);
    return neighbours;
}

/* By run: whether it has all of its paths, so that a link which it lacks costs nothing. */
static const bool *complete_runs(struct pool *pool, const struct evidence *e)
{
    bool *is_complete = POOL_ARRAY(pool, bool, e->plan.count);
    for (size_t run = 0; run < e->plan.count; run++)
        is_complete[run] = run_has_paths(e, run) && !(run_pruned_pct(&e->plan.runs[run]) > 0);
    return is_complete;
}

static void add_costs(struct grid *grid, const comparison *c, const id_list *runs,
                      const double *costs, const bool *is_complete)
{
    const struct evidence *e = c->diff.evidence;
    VEC_EACH (run, *runs) {
        size_t base = baseline_of(e, *run);
        struct side own = {costs[*run], is_complete[*run]},
                    baseline = {costs[base], is_complete[base]};
        grid_add_figure(grid, c, *run, e->basis.cost, change_of_sides(e, *run, own, baseline));
    }
}

static void add_neighbours(struct grid *grid, const comparison *c, const id_list *runs,
                           const neighbour_list *neighbours, const char *no_row)
{
    const struct evidence *e = c->diff.evidence;
    size_t most = c->shown.top ? c->shown.top : c->shown.shows_all ? SIZE_MAX : DEFAULT_LINES;
    size_t shown = neighbours->count - 1 <= most ? neighbours->count : most;
    double *rest = absent_costs(grid->pool, e);
    const bool *is_complete = complete_runs(grid->pool, e);
    for (size_t i = 0; i < neighbours->count; i++) {
        const struct neighbour *neighbour = &neighbours->at[i];
        if (i < shown) {
            grid_add(grid, neighbour->row ? neighbour->row->label : no_row,
                     neighbour->row ? TONE_PLAIN : TONE_QUIET);
            add_costs(grid, c, runs, neighbour->costs, is_complete);
        }
        for (size_t run = 0; i >= shown && run < e->plan.count; run++)
            rest[run] = add_known(rest[run], neighbour->costs[run]);
    }
    if (shown < neighbours->count) {
        grid_add(grid, pool_printf(grid->pool, "%zu others", neighbours->count - shown),
                 TONE_QUIET);
        add_costs(grid, c, runs, rest, is_complete);
    }
}

struct grid links_grid(struct pool *pool, const comparison *c, const struct row *row,
                       enum direction direction)
{
    const struct evidence *e = c->diff.evidence;
    const struct table *table =
        grouping_has_hotspots(c->diff.table->grouping) ? c->diff.functions : c->diff.table;
    struct row *subject = (struct row *)row;
    link_list links = find_links(pool, table->frames, &(row_list){&subject, 1, 1}, direction);
    id_list runs = runs_to_show(pool, c, SIZE_MAX);
    neighbour_list neighbours = gather(pool, e, &links, &runs);
    struct grid grid = {.pool = pool};
    if (!neighbours.count || (neighbours.count == 1 && !neighbours.at[0].row))
        return grid;
    bool to_callers = direction == TO_CALLERS;
    grid_column(&grid,
                pool_printf(pool, "%s by %s", metric_title(pool, e, e->basis.cost),
                            to_callers ? "caller" : "callee"),
                ROLE_NAME);
    VEC_EACH (run, runs)
        grid_column(&grid, e->plan.runs[*run].name, ROLE_NUMBER);
    add_neighbours(&grid, c, &runs, &neighbours, to_callers ? "no caller" : "its own code");
    grid_add(&grid, "inclusive", TONE_STRONG);
    add_inclusive_costs(&grid, c, &runs, row);
    return grid_finish(&grid);
}
