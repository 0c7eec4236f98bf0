#include "report/tables/detail.h"

#include "report/fit/labels.h"
#include "report/tables/call_grids.h"
#include "report/wording.h"

static const char *heading_of(struct pool *pool, const struct table *table, const struct row *row)
{
    const struct function *about = row->about;
    const char *heading = function_signature(pool, about);
    /* The list of symbols has the whole of a long name. */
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
    grid_column(&grid, "Build", ROLE_NAME);
    grid_column(&grid, metric_title(pool, e, e->basis.cost), ROLE_NUMBER);
    grid_column(&grid, "Symbol", ROLE_PROSE);
    VEC_EACH (run, *runs) {
        cell_symbols(pool, e, cell_at(e, row, *run), &symbols);
        VEC_EACH (symbol, symbols.list) {
            grid_add(&grid, symbol == symbols.list.at ? e->plan.runs[*run].name : NULL, TONE_PLAIN);
            grid_add(&grid, figure_text(pool, e, e->basis.cost, symbol->cost, PLAIN), TONE_PLAIN);
            grid_add(&grid, symbol->symbol->name, TONE_PLAIN);
        }
    }
    return grid_finish(&grid);
}

struct detail detail_of(struct pool *pool, const comparison *c, const struct row *row)
{
    id_list runs = runs_in_detail(pool, c);
    struct detail detail = {.heading = heading_of(pool, c->diff.table, row),
                            .sentences = inlining_sentences(pool, c, row)};
    VEC_PUSH(pool, detail.grids, metrics_grid(pool, c, &runs, row));
    add_hotspot_grids(pool, c, row, &detail);
    VEC_PUSH(pool, detail.grids, links_grid(pool, c, row, TO_CALLERS));
    VEC_PUSH(pool, detail.grids, links_grid(pool, c, row, TO_CALLEES));
    VEC_PUSH(pool, detail.grids, symbols_grid(pool, c->diff.evidence, &runs, row));
    return detail;
}
