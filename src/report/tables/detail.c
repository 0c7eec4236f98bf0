/* Makes the section that --function shows: a function's metrics, callers, callees and symbols. */
#include "report/wording.h"

enum {
    MOST_NEIGHBOURS = 8,
    MOST_CALLERS_NAMED = 3
};

static const char *heading_of(struct pool *pool, const struct table *table, const struct row *row)
{
    const struct function *about = row->about;
    const char *heading = function_signature(pool, about);
    /* A long signature is shortened, since the table of symbols below gives it in full. */
    const size_t longest_signature = 160;
    if (strlen(heading) > longest_signature)
        heading = brief_label(pool, table, row->label);
    const char *const facts[] = {position_text(pool, about), row_module(row), about->category};
    for (size_t i = 0, said = 0; i < COUNT_OF(facts); i++)
        if (facts[i])
            heading = pool_printf(pool, "%s%s%s", heading, said++ ? ", " : ": ", facts[i]);
    return heading;
}

static void add_changes(struct grid *grid, const comparison *c, const id_list *runs,
                        const struct row *row, enum metric metric)
{
    const struct evidence *e = c->diff.evidence;
    grid_add(grid, "  change", TONE_QUIET);
    VEC_EACH (run, *runs) {
        if (is_compared(e, *run))
            grid_add_figure(grid, c, *run, metric, row_change(e, row, *run, metric));
        else
            grid_add(grid, NULL, TONE_PLAIN);
    }
}

static struct grid metrics_grid(struct pool *pool, const comparison *c, const id_list *runs,
                                const struct row *row)
{
    const struct evidence *e = c->diff.evidence;
    struct grid grid = {.pool = pool};
    grid_column(&grid, "", ROLE_NAME);
    grid_run_columns(&grid, c, runs);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!e->basis.has_metric[metric])
            continue;
        grid_add(&grid, metric_title(pool, e, metric), TONE_PLAIN);
        VEC_EACH (run, *runs) {
            struct cell cell = cell_at(e, row, *run);
            grid_add_value(&grid, c, metric, cell_value(cell, metric),
                           !cell.count && e->plan.entries[*run].is_truncated);
        }
        if (runs->count > 1 && (metric == e->basis.cost || metric == c->shown.metric))
            add_changes(&grid, c, runs, row, metric);
    }
    return grid_finish(&grid);
}

static struct grid symbols_grid(struct pool *pool, const struct evidence *e, const id_list *runs,
                                const struct row *row)
{
    struct grid grid = {.pool = pool};
    struct symbol_cells symbols = {0};
    const char *cost_title = metric_title(pool, e, e->basis.cost);
    VEC_EACH (run, *runs) {
        cell_symbols(pool, e, cell_at(e, row, *run), &symbols);
        VEC_EACH (symbol, symbols.list) {
            const struct titled_cell cells[] = {
                {"Build", ROLE_NAME, TONE_PLAIN,
                 symbol == symbols.list.at ? e->plan.runs[*run].name : NULL},
                {cost_title, ROLE_NUMBER, TONE_PLAIN,
                 figure_text(pool, e, e->basis.cost, symbol->cost, PLAIN)},
                {"Symbol", ROLE_PROSE, TONE_PLAIN, symbol->symbol->name}};
            grid_add_row(&grid, cells, COUNT_OF(cells));
        }
    }
    return grid_finish(&grid);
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

/* Returns the table of a row's callers or callees, which is empty if no run has stacks. */
static struct grid neighbours_grid(struct pool *pool, const comparison *c, const struct row *row,
                                   enum direction direction)
{
    const struct evidence *e = c->diff.evidence;
    neighbour_list neighbours =
        main_neighbours(pool, e, &c->calls[direction], row, most_shown(&c->shown, MOST_NEIGHBOURS));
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
    VEC_EACH (run, runs)
        grid_add_figure(&grid, c, *run, e->basis.cost, inclusive_change(e, row, *run));
    return grid_finish(&grid);
}

static string_list inlining_sentences(struct pool *pool, const comparison *c,
                                      const struct row *function)
{
    const struct evidence *e = c->diff.evidence;
    string_list sentences = {0};
    if (grouping_is_coarse(c->diff.table->grouping) || c->diff.table->grouping == GROUP_SYMBOL)
        return sentences;
    id_list runs = runs_in_detail(pool, c);
    VEC_EACH (run, runs) {
        string_list callers = inlining_callers(pool, e, cell_at(e, function, *run));
        VEC_EACH (name, callers)
            *name = brief_name(pool, *name);
        if (callers.count)
            VEC_PUSH(pool, sentences,
                     pool_printf(pool, "In %s it was inlined into %s.", e->plan.runs[*run].name,
                                 text_list(pool, &callers, MOST_CALLERS_NAMED)));
    }
    return sentences;
}

struct detail detail_of(struct pool *pool, const comparison *c, const struct row *row)
{
    id_list runs = runs_in_detail(pool, c);
    struct detail detail = {.heading = heading_of(pool, c->diff.table, row),
                            .sentences = inlining_sentences(pool, c, row)};
    VEC_PUSH(pool, detail.grids, metrics_grid(pool, c, &runs, row));
    add_hotspot_grids(pool, c, row, &detail);
    VEC_PUSH(pool, detail.grids, neighbours_grid(pool, c, row, TO_CALLERS));
    VEC_PUSH(pool, detail.grids, neighbours_grid(pool, c, row, TO_CALLEES));
    VEC_PUSH(pool, detail.grids, symbols_grid(pool, c->diff.evidence, &runs, row));
    return detail;
}
