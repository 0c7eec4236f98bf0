/* Chooses the rows and columns of the page's table. */
#include "report/page/page.h"

/* The page lists at most this many loops, and this many lines, under one function. */
enum {
    MOST_LOOPS = 40,
    MOST_LINES = 8
};

struct view_builder {
    struct pool *pool;
    struct page *page;
    struct page_view view;
    double least_weight;
};

static struct key term_key(struct term term)
{
    return key_number(term.row ? (uintptr_t)term.row : (uintptr_t)term.sum);
}

uint32_t page_row_id(const struct page_view *view, struct term term)
{
    return map_get(&view->ids_by_term, term_key(term));
}

/*
 * Returns a key that finds the same row in the view of any baseline. The name of a loop or line can
 * depend on the baseline, so its key uses the first place that it is made of.
 */
static struct key key_across_views(const struct evidence *e, struct term term,
                                   const struct table *table)
{
    if (!term.row)
        return key_string(term.sum ? term.sum->name : NULL);
    if (!term.row->is_hotspot)
        return key_numbered(span_of(term.row->label), 1 + term.row->is_listed);
    return key_numbered(span_of(grouping_names[table->grouping]),
                        (uintptr_t)reference_symbol(e, term.row->references));
}

/*
 * Adds a row and returns its id. Returns NO_INDEX, and adds nothing, if the row costs too little or
 * is missing from the page's first view.
 */
static uint32_t add_row(struct view_builder *b, struct term term, uint32_t parent,
                        const struct table *table)
{
    struct key name = key_across_views(b->view.c->diff.evidence, term, table);
    uint32_t id = (uint32_t)b->view.rows.count;
    if (b->page->views.count)
        id = map_get(&b->page->ids_by_name, name);
    else
        map_insert(b->pool, &b->page->ids_by_name, name, id);
    if (id == NO_INDEX || (term.row && term.row->weight < b->least_weight))
        return NO_INDEX;
    map_insert(b->pool, &b->view.ids_by_term, term_key(term), id);
    VEC_PUSH(b->pool, b->view.rows, (struct page_row){term, table, id, parent});
    return id;
}

/* Puts the heaviest loops or lines of `table` under their functions, whose ids are in `parents`. */
static void add_hotspots(struct view_builder *b, const struct map *parents,
                         const struct table *table, size_t most, double least_pct)
{
    if (!table)
        return;
    struct map counts = {0};
    VEC_EACH (row, table->rows) {
        struct key function = key_number((uintptr_t)(*row)->within);
        uint32_t parent = map_get(parents, function);
        if (parent != NO_INDEX && (*row)->is_hotspot && (*row)->share >= least_pct &&
            ++*map_insert(b->pool, &counts, function, 0) <= most)
            add_row(b, (struct term){.row = *row}, parent, table);
    }
}

static void add_rows(struct view_builder *b, const line_list *lines)
{
    const struct diff *d = &b->view.c->diff;
    const struct evidence *e = d->evidence;
    bool has_hotspots = d->table->grouping == GROUP_FUNCTION && (d->loops || d->lines);
    struct map functions = {0};
    uint32_t outer = NO_INDEX;
    VEC_EACH (line, *lines) {
        uint32_t id = add_row(b, line->term, line->is_nested ? outer : NO_INDEX, d->table);
        outer = line->is_nested ? outer : id;
        if (has_hotspots && line->term.row)
            map_insert(b->pool, &functions, key_number((uintptr_t)line->term.row->about), id);
    }
    add_hotspots(b, &functions, d->loops, MOST_LOOPS, 0);
    add_hotspots(b, &functions, d->lines, MOST_LINES, HOT_LINE_PCT);

    struct remainder *total = POOL_NEW(b->pool, struct remainder);
    *total = remainder_new(b->pool, e, "total", REMAINDER_REST);
    for (size_t run = 0; run < e->plan.count; run++) {
        total->baselines[run] = e->totals[baseline_of(e, run)].value;
        total->deltas[run] = total_delta(e, run);
    }
    add_row(b, (struct term){.sum = total}, NO_INDEX, d->table);
}

static line_list choose_lines(struct pool *pool, struct page *page, const comparison *c)
{
    const struct diff *d = &c->diff;
    const comparison *first = page->views.count ? page->views.at[0].c : c;
    bool is_whole = first->shown.chosen.count == first->diff.table->rows.count;
    bool folds_runtimes =
        is_whole && d->evidence->plan.count > 1 && c->shown.metric != METRIC_INCLUSIVE &&
        (d->table->grouping == GROUP_FUNCTION || grouping_has_hotspots(d->table->grouping));
    page->adds_up = folds_runtimes || (is_whole && d->evidence->basis.costs_add_up);
    line_list lines = {0};
    if (folds_runtimes && d->table->rows.count) {
        lines = lines_of_change(pool, d, SIZE_MAX, 0);
        return lines_unfold(pool, d, &lines);
    }
    VEC_EACH (row, c->shown.chosen)
        VEC_PUSH(pool, lines, (struct line){.term.row = *row});
    if (page->adds_up && lines.count)
        lines_add_sums(pool, d, &lines);
    return lines;
}

static id_list choose_columns(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    bool *has_column = POOL_ARRAY(pool, bool, e->plan.count);
    id_list columns = runs_in_detail(pool, c);
    VEC_EACH (run, columns)
        has_column[*run] = true;
    VEC_EACH (run, c->diff.ranking.order)
        if (!has_column[*run] && !e->plan.entries[*run].failed)
            VEC_PUSH(pool, columns, *run);
    return columns;
}

static id_list runs_by_interest(struct pool *pool, const struct diff *d)
{
    id_list runs = {0};
    for (uint32_t run = 0; run < d->evidence->plan.count; run++)
        if (is_compared(d->evidence, run))
            VEC_PUSH(pool, runs, run);
    sort_most_changed_first(d, &runs);
    /*
     * If the largest change is a loss, the largest gain is moved to second place, and vice versa,
     * so that the list starts with one of each.
     */
    for (size_t i = 1; i < runs.count; i++) {
        uint32_t run = runs.at[i];
        bool first_gains = d->ranking.outcomes[runs.at[0]].change.verdict == VERDICT_FASTER;
        if (d->ranking.outcomes[run].change.verdict ==
            (first_gains ? VERDICT_SLOWER : VERDICT_FASTER)) {
            memmove(runs.at + 2, runs.at + 1, (i - 1) * sizeof *runs.at);
            runs.at[1] = run;
            break;
        }
    }
    return runs;
}

void page_add_view(struct pool *pool, struct page *page, const comparison *c, double least_weight)
{
    struct view_builder b = {pool, page, {.c = c}, least_weight};
    line_list lines = choose_lines(pool, page, c);
    add_rows(&b, &lines);
    b.view.columns = choose_columns(pool, c);
    b.view.by_interest = runs_by_interest(pool, &c->diff);
    VEC_PUSH(pool, page->views, b.view);
}
