#include "report/selection.h"

#include "base/text.h"
#include "compare/paths/paths.h"

enum {
    PAIR_LINES = 7, /* With this many functions, a report on two builds fits a 24-line terminal. */
    RANKING_LINES = 10,
    PROFILE_LINES = 20,
    WATERFALL_LINES = 8,
    /* By default, this many of the costliest functions get a line even if they have not changed. */
    HEAVIEST_LINES = 2
};

/*
 * Rows are picked by their change plus this fraction of their cost, so that costly rows show too.
 */
static const double cost_weight = 0.05;

struct candidate {
    size_t index;
    double prominence;
};

static int in_table_order(const void *first, const void *second)
{
    const struct candidate *a = first, *b = second;
    return ORDER(a->index, b->index);
}

static int most_prominent_first(const void *first, const void *second)
{
    const struct candidate *a = first, *b = second;
    int order = ORDER(b->prominence, a->prominence);
    return order ? order : in_table_order(a, b);
}

/* Returns up to `most` of the heaviest and the most changed rows. */
static line_list pick_lines(struct pool *pool, const struct evidence *e, const row_list *rows,
                            enum metric metric, size_t most, double least_pct)
{
    VEC(struct candidate) candidates = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = rows->at[i];
        double prominence = row->largest_change + cost_weight * row->weight;
        if (metric == METRIC_INCLUSIVE)
            prominence = inclusive_prominence(e, row);
        else if (i > 0 && row->share < least_pct)
            continue;
        else if (i < HEAVIEST_LINES && least_pct > 0)
            prominence = INFINITY;
        VEC_PUSH(pool, candidates, (struct candidate){i, prominence});
    }
    VEC_SORT(candidates, most_prominent_first);
    candidates.count = at_most(candidates.count, most);
    if (metric != METRIC_INCLUSIVE)
        VEC_SORT(candidates, in_table_order);
    line_list lines = {0};
    VEC_EACH (candidate, candidates)
        VEC_PUSH(pool, lines, (struct line){.term.row = rows->at[candidate->index]});
    return lines;
}

static bool is_worth_showing(const struct evidence *e, const struct remainder *sum,
                             double least_pct)
{
    for (size_t run = 0; run < e->plan.count; run++)
        if (fabs(sum->baselines[run] + sum->deltas[run]) > e->totals[run].value * least_pct / 100)
            return true;
    return false;
}

void lines_add_sums(struct pool *pool, const struct diff *d, line_list *lines)
{
    const struct evidence *e = d->evidence;
    const struct remainder *first = &d->table->remainders.at[0];
    if (first->kind == REMAINDER_OUTSIDE && is_worth_showing(e, first, 2 * WORTH_SHOWING_PCT))
        VEC_PUSH(pool, *lines, (struct line){.term.sum = first});
    term_list terms = {0};
    VEC_EACH (line, *lines)
        VEC_PUSH(pool, terms, line->term);
    const struct remainder *rest = rest_of_totals(pool, d, &terms);
    if (is_worth_showing(e, rest, 0.001))
        VEC_PUSH(pool, *lines, (struct line){.term.sum = rest});
}

line_list lines_of_change(struct pool *pool, const struct diff *d, size_t most, double least_pct)
{
    const struct evidence *e = d->evidence;
    row_list rows = {0};
    VEC_EACH (row, d->table->contributors)
        if (!d->table->kernel || !row_is_kernel(*row))
            VEC_PUSH(pool, rows, *row);
    bool shows_kernel = d->table->kernel &&
                        (least_pct == 0 || is_worth_showing(e, d->table->kernel, 2 * least_pct));
    line_list lines = pick_lines(pool, e, &rows, e->basis.cost,
                                 most - (shows_kernel && least_pct > 0), least_pct);
    if (shows_kernel)
        VEC_PUSH(pool, lines, (struct line){.term.sum = d->table->kernel});
    lines_add_sums(pool, d, &lines);
    return lines;
}

static bool is_part_of(const struct row *row, struct term whole)
{
    if (whole.row)
        return row->fold == whole.row->fold;
    if (whole.sum->kind == REMAINDER_KERNEL)
        return row_is_kernel(row) && row->contributes;
    return whole.sum->kind == REMAINDER_WAITING && row->fold == FOLD_WAITING;
}

line_list lines_unfold(struct pool *pool, const struct diff *d, const line_list *folded)
{
    line_list lines = {0};
    VEC_EACH (line, *folded) {
        VEC_PUSH(pool, lines, *line);
        if (line->term.row && !line->term.row->is_runtime)
            continue;
        VEC_EACH (row, d->table->rows)
            if (is_part_of(*row, line->term))
                VEC_PUSH(pool, lines, (struct line){{.row = *row}, true});
    }
    return lines;
}

line_list lines_of_waterfall(struct pool *pool, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    if (!d->table->contributors.count || !e->basis.has_metric[e->basis.cost])
        return (line_list){0};
    return lines_of_change(pool, d, WATERFALL_LINES, WORTH_SHOWING_PCT);
}

static void choose_metric(struct pool *pool, const struct basis *basis, enum metric wanted,
                          struct selection *shown)
{
    /* "--metric time" on profiles that only count events falls back on their count. */
    shown->metric_was_chosen =
        wanted != NO_METRIC && (wanted != METRIC_TIME || basis->has_metric[wanted]);
    shown->metric = shown->metric_was_chosen ? wanted : basis->cost;
    string_list known = {0};
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!basis->has_metric[metric])
            continue;
        VEC_PUSH(pool, known, metrics[metric].option);
        if (!shown->metric_was_chosen && !basis->has_metric[shown->metric])
            shown->metric = metric;
    }
    if (shown->metric_was_chosen && !basis->has_metric[wanted])
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--metric: the input has no %s; it has %s",
                  metrics[wanted].option,
                  known.count ? text_list(pool, &known, METRIC_COUNT) : "no functions");
}

size_t most_shown(const struct selection *shown, size_t by_default)
{
    if (shown->top)
        return shown->top;
    return shown->shows_all ? SIZE_MAX : by_default;
}

static void choose_lines(struct pool *pool, const struct diff *d, const ovdiff_options *options,
                         struct selection *shown)
{
    const struct evidence *e = d->evidence;
    enum grouping grouping = d->table->grouping;
    bool narrowed = options->filter || options->function;
    /*
     * A folded table sums the functions of the OpenMP runtime in one line, and likewise those of
     * MPI and those of the kernel.
     */
    bool folds = !narrowed && e->plan.count > 1 && shown->metric != METRIC_INCLUSIVE &&
                 grouping != GROUP_SYMBOL && grouping != GROUP_MODULE;
    const row_list *rows = folds ? &d->table->contributors : &shown->chosen;
    size_t folded_lines = e->plan.count == 2 ? PAIR_LINES : RANKING_LINES;
    size_t most = most_shown(shown, folds ? folded_lines : PROFILE_LINES);
    /*
     * A table by file, module or category has few rows, so even rows of very little cost are shown.
     */
    double least_pct = grouping_is_coarse(grouping) ? WORTH_SHOWING_PCT / 50 : WORTH_SHOWING_PCT;
    if (options->top || options->all || narrowed)
        least_pct = 0;
    shown->lines_add_up = shown->metric == e->basis.cost && !narrowed &&
                          (folds || e->basis.costs_add_up) && rows->count;
    if (folds && shown->lines_add_up) {
        shown->lines = lines_of_change(pool, d, most, least_pct);
    } else {
        shown->lines = pick_lines(pool, e, rows, shown->metric, most, least_pct);
        if (shown->lines_add_up)
            lines_add_sums(pool, d, &shown->lines);
        else
            shown->hidden_rows = rows->count - shown->lines.count;
    }
    if (folds && options->all && grouping == GROUP_FUNCTION)
        shown->lines = lines_unfold(pool, d, &shown->lines);
}

struct selection select_rows(struct pool *pool, const struct diff *d, const ovdiff_options *options)
{
    struct selection shown = {.chosen = d->table->rows,
                              .shows_all = options->all,
                              .was_asked_for = options->all || options->top || options->filter ||
                                               options->metric != NO_METRIC ||
                                               options->grouping != GROUP_FUNCTION,
                              .top = options->top};
    choose_metric(pool, &d->evidence->basis, options->metric, &shown);
    select_by_name(pool, d, options, &shown);
    choose_lines(pool, d, options, &shown);
    shown.dashboard_rows = options->all || options->top ? d->table->contributors : d->table->hot;
    if (options->filter || options->function)
        shown.dashboard_rows = shown.chosen;
    if (options->top) {
        shown.chosen.count = at_most(shown.chosen.count, options->top);
        shown.dashboard_rows.count = at_most(shown.dashboard_rows.count, options->top);
    }
    shown.has_all_rows = shown.chosen.count == d->table->rows.count;
    return shown;
}
