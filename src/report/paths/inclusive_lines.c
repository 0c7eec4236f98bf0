#include "report/paths/inclusive_lines.h"

#include "compare/paths/inclusive.h"
#include "model/frames.h"
#include "report/wording.h"

/* Size only orders the rows that did not change. */
static const double weight_of_size = 1e-6;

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

/* A change counts for less the more of both runs the row holds: one that holds all says nothing
 * new. */
static double telling_change(const struct evidence *e, const struct row *row, size_t run)
{
    struct change change = inclusive_change(e, row, run);
    double share =
        fmin(or_zero(cell_value(cell_at(e, row, run), METRIC_INCLUSIVE)),
             or_zero(cell_value(cell_at(e, row, baseline_of(e, run)), METRIC_INCLUSIVE)));
    return or_zero(fabs(change.delta)) * (1 - share / 100);
}

/* Whatever changes, it changes under these; and the OpenMP runtimes never match. */
static bool only_passes_changes_on(const struct row *row)
{
    struct span name = span_of(row->about->name);
    return frame_starts_program(name) || row->fold == FOLD_OPENMP;
}

/* Visits only the runs that have the row, or whose baseline has it: there may be thousands more. */
double inclusive_prominence(const struct evidence *e, const struct row *row)
{
    double change = row->largest_change, size = 0;
    bool by_own_change = only_passes_changes_on(row);
    for (struct cell cell = {0}; cell_next(e, row, &cell);) {
        size_t own = cell_run(e, cell);
        size = larger(size, cell_value(cell, METRIC_INCLUSIVE) / 100);
        if (by_own_change)
            continue;
        if (own != baseline_of(e, own))
            change = larger(change, telling_change(e, row, own));
        for (size_t run = 0; own == baseline_of(e, own) && run < e->plan.count; run++)
            if (baseline_of(e, run) == own)
                change = larger(change, telling_change(e, row, run));
    }
    return change + weight_of_size * size * larger(e->totals[e->plan.baseline].value, 0);
}
