#include "report/paths/path_notes.h"

#include "base/text.h"
#include "compare/paths/broken.h"
#include "compare/paths/path_costs.h"

enum {
    MOST_RUNS_NAMED = 3
};

static void note_broken(struct notes *notes, const struct evidence *e)
{
    const double *pct = broken_stacks_pct(notes->pool, e);
    string_list runs = {0};
    for (size_t run = 0; run < e->plan.count; run++)
        if (pct[run] > 50)
            VEC_PUSH(notes->pool, runs,
                     pool_printf(notes->pool, "%s (%.0f%%)", e->plan.runs[run].name, pct[run]));
    if (runs.count)
        NOTE(notes,
             "Most stacks are broken in %s: they stop short of main, so callers are missing and "
             "inclusive costs are too low. Build with -fno-omit-frame-pointer, or record with "
             "perf record --call-graph dwarf.",
             text_list(notes->pool, &runs, MOST_RUNS_NAMED));
}

static void note_pruned(struct notes *notes, const struct evidence *e)
{
    string_list runs = {0};
    for (size_t run = 0; run < e->plan.count; run++) {
        double pct = run_pruned_pct(&e->plan.runs[run]);
        if (pct > 0)
            VEC_PUSH(notes->pool, runs,
                     pool_printf(notes->pool, "%.*f%% of %s", pct < 1 ? 2 : 0, fmax(pct, 0.01),
                                 e->plan.runs[run].name));
    }
    if (runs.count)
        NOTE(notes,
             "The coldest call paths were not saved (%s), so costs by caller and callee, and the "
             "inclusive costs of rows with several symbols, are lower bounds.",
             text_list(notes->pool, &runs, MOST_RUNS_NAMED));
}

/* Whether it joins symbols that call something, in a repeat that has no tree to count them by. */
static bool is_lower_bound(const struct evidence *e, struct cell cell)
{
    for (size_t i = 1; i < cell.count; i++) {
        const struct reference *a = &cell.references[i - 1], *b = &cell.references[i];
        if (a->repeat == b->repeat && !cell.run->repeats.at[b->repeat]->calls.paths.count &&
            !reference_symbol(e, a)->place && !reference_symbol(e, b)->place)
            return cell_value(cell, METRIC_INCLUSIVE) >= HOT_PCT;
    }
    return false;
}

static void note_lower_bounds(struct notes *notes, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    VEC_EACH (row, d->table->rows) {
        for (struct cell cell = {0}; cell_next(e, *row, &cell);) {
            if (!is_lower_bound(e, cell))
                continue;
            NOTE(notes, "The inclusive share of a row with several symbols is a lower bound, %s.",
                 cell.run->repeats.at[0]->calls.outgrew
                     ? "as the stacks are too many to keep unasked; --inclusive keeps them"
                     : "as the input has no whole stacks");
            return;
        }
    }
}

void note_paths(struct notes *notes, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    /* A comparison shows nothing inclusive unless it is asked to. */
    if (!e->basis.has_metric[METRIC_INCLUSIVE] || (!e->wants_paths && e->plan.count > 1))
        return;
    if (d->functions->frames) {
        note_broken(notes, e);
        note_pruned(notes, e);
    }
    note_lower_bounds(notes, d);
}
