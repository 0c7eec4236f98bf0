/* Computes the figures that only some formats show, so that no other format pays for them. */
#include "api/write.h"
#include "report/page/page.h"

enum {
    /*
     * The page holds a finished comparison for each baseline in its menu. The number of extra
     * baselines times the number of runs stays under this limit.
     */
    MOST_EXTRA_RUNS = 16 * 16,
    /* Comparing against the extra baselines reads at most this many rows, in half a second. */
    MOST_VISITS = 2000000,
    FRAMES_PER_VISIT = 16,
    /*
     * The extra baselines' tables have at most this many cells, which take about 2 MB of the page.
     */
    MOST_EXTRA_CELLS = 60000,
    MOST_ROWS_WITH_CALLERS = 300,
    MOST_LOOPS = 400,
    MOST_LINES_OF_A_LOOP = 40,
    MOST_CATEGORIES = 7 /* assets/charts.css has a fill for this many categories. */
};

/*
 * Finds callers and callees for the rows that --function names. Without that option, the page gets
 * both for the hot rows, and JSON gets only their callers.
 */
static void add_call_graphs(struct pool *pool, comparison *c, writer *write)
{
    const struct table *table = explained_table(&c->diff);
    row_list rows = c->shown.detailed;
    if (!table->frames)
        return;
    if (!rows.count && (write == write_html || write == write_json) && table == c->diff.table)
        VEC_EACH (row, table->frames->rows)
            if ((write != write_html || rows.count < MOST_ROWS_WITH_CALLERS) &&
                row_is_hot_with_callees(c->diff.evidence, *row))
                VEC_PUSH(pool, rows, *row);
    c->calls[TO_CALLERS] = call_graph_make(pool, table->frames, &rows, TO_CALLERS);
    if (write == write_html || c->shown.detailed.count)
        c->calls[TO_CALLEES] = call_graph_make(pool, table->frames, &rows, TO_CALLEES);
}

static void add_loops(struct pool *pool, struct page_view *view, size_t most)
{
    const id_list *runs = view->by_interest.count ? &view->by_interest : &view->columns;
    VEC_EACH (row, view->rows) {
        const struct row *loop = row->term.row;
        if (!loop || !loop->is_hotspot || row->table->grouping != GROUP_LOOP ||
            loop->share < HOT_PCT)
            continue;
        for (size_t i = 0; i < runs->count && view->loops.count < most; i++) {
            struct side_by_side code =
                side_by_side_of(pool, view->c->diff.evidence, row->table, loop, runs->at[i]);
            size_t left_out = side_by_side_keep_hottest(pool, &code, MOST_LINES_OF_A_LOOP);
            if (code.lines.count)
                VEC_PUSH(pool, view->loops, (struct page_loop){row->id, code, left_out});
        }
    }
}

/* Totals and matched functions do not depend on the baseline, so the evidence is reused. */
static const comparison *compare_with_plan(struct pool *pool, const comparison *c, struct plan plan)
{
    struct evidence *e = POOL_NEW(pool, struct evidence);
    *e = *c->diff.evidence;
    e->plan = plan;
    comparison *other = POOL_NEW(pool, comparison);
    *other = (comparison){
        .pool = pool, .profiles = c->profiles, .diff = diff_make(pool, e, c->diff.table->grouping)};
    diff_add_lines(pool, &other->diff);
    other->shown = (struct selection){.metric = c->shown.metric,
                                      .chosen = other->diff.table->rows,
                                      .shows_all = c->shown.shows_all,
                                      .was_asked_for = c->shown.was_asked_for};
    overview_make(pool, other);
    return other;
}

static size_t affordable_baselines(const struct plan *plan)
{
    size_t visits = 1;
    for (size_t run = 0; run < plan->count; run++)
        VEC_EACH (profile, plan->runs[run].repeats)
            visits += (*profile)->symbols.count + (*profile)->calls.frames.count / FRAMES_PER_VISIT;
    return plan->count ? at_most(MOST_EXTRA_RUNS / plan->count, MOST_VISITS / visits) : 0;
}

static int largest_first(const void *a, const void *b)
{
    return ORDER(*(const double *)b, *(const double *)a);
}

/* Returns the lowest cut-off for a row's weight that keeps at most `most` of a view's rows. */
static double least_weight(struct pool *pool, const struct page_view *view, size_t most)
{
    VEC(double) weights = {0};
    VEC_EACH (row, view->rows)
        if (row->term.row)
            VEC_PUSH(pool, weights, row->term.row->weight);
    VEC_SORT(weights, largest_first);
    return weights.count > most ? nextafter(weights.at[most], INFINITY) : 0;
}

/* The menu of baselines has the other campaigns, and then the other runs from the fastest on. */
static void add_other_baselines(struct pool *pool, const comparison *c, struct page *page)
{
    const struct plan *plan = &c->diff.evidence->plan;
    size_t most = affordable_baselines(plan), wanted = 0;
    VEC(struct plan) plans = {0};
    VEC_EACH (campaign, c->diff.campaigns)
        if (campaign->winner != NO_INDEX && wanted++ < most)
            VEC_PUSH(pool, plans,
                     plan_against_campaign(pool, plan->runs, plan->count, campaign->name));
    VEC_EACH (run, c->diff.ranking.order) {
        bool is_current = plan_has_one_baseline(plan) && *run == plan->baseline;
        if (!is_current && !plan->entries[*run].failed && wanted++ < most)
            VEC_PUSH(pool, plans, plan_against(pool, plan->runs, plan->count, *run));
    }
    page->baselines_left_out = wanted - plans.count;
    if (!plans.count)
        return;
    double weight =
        least_weight(pool, &page->views.at[0], MOST_EXTRA_CELLS / plans.count / plan->count);
    VEC_EACH (other, plans) {
        page_add_view(pool, page, compare_with_plan(pool, c, *other), weight);
        add_loops(pool, &VEC_LAST(page->views), MOST_LOOPS / plans.count);
    }
}

void add_extras(struct pool *pool, comparison *c, writer *write)
{
    add_call_graphs(pool, c, write);
    if (write != write_html)
        return;
    struct page *page = POOL_NEW(pool, struct page);
    diff_add_lines(pool, &c->diff);
    page->flame = flame_make(pool, c->diff.evidence, c->diff.functions);
    page->categories = break_down(pool, c->diff.evidence, c->diff.functions, MOST_CATEGORIES);
    page_add_view(pool, page, c, 0);
    add_loops(pool, &page->views.at[0], MOST_LOOPS);
    if (!c->overview.has_fixed_baselines)
        add_other_baselines(pool, c, page);
    c->page = page;
}
