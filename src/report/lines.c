#include "report/lines.h"

#include "compare/paths/inclusive.h"
#include "compare/table.h"

enum {
    WATERFALL_LINES = 8,
    HEAVIEST_LINES = 2 /* Readers look for these, whether they changed or not. */
};

/* A row earns its line by its change. Its size counts for this much, so that large ones show too.
 */
static const double weight_against_change = 0.05;

struct candidate {
    size_t index;
    double prominence;
};

static int most_prominent_first(const void *first, const void *second)
{
    const struct candidate *a = first, *b = second;
    int order = ORDER(b->prominence, a->prominence);
    return order ? order : ORDER(a->index, b->index);
}

static int rising(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Returns the indices of the rows that are large enough, the most changed first. */
static id_list by_prominence(struct pool *pool, const struct evidence *e, const row_list *rows,
                             enum metric metric, double least_pct)
{
    VEC(struct candidate) candidates = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = rows->at[i];
        if (metric == METRIC_INCLUSIVE)
            VEC_PUSH(pool, candidates, (struct candidate){i, inclusive_prominence(e, row)});
        else if (row->share >= least_pct || !i)
            VEC_PUSH(pool, candidates,
                     (struct candidate){i, least_pct > 0 && i < HEAVIEST_LINES
                                               ? INFINITY
                                               : row->largest_change +
                                                     weight_against_change * row->weight});
    }
    VEC_SORT(candidates, most_prominent_first);
    id_list order = {0};
    VEC_EACH (candidate, candidates)
        VEC_PUSH(pool, order, (uint32_t)candidate->index);
    return order;
}

line_list lines_pick(struct pool *pool, const struct evidence *e, const row_list *rows,
                     enum metric metric, size_t most, double least_pct)
{
    if (!rows->count)
        return (line_list){0};
    id_list order = by_prominence(pool, e, rows, metric, least_pct);
    order.count = at_most(order.count, most);
    if (metric != METRIC_INCLUSIVE)
        VEC_SORT(order, rising);
    line_list lines = {0};
    VEC_EACH (index, order)
        VEC_PUSH(pool, lines, (struct line){.term.row = rows->at[*index]});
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

const char *rest_name(const struct diff *d)
{
    const struct remainder *last = &VEC_LAST(d->table->remainders);
    return last->kind == REMAINDER_WAITING ? last->name : "everything else";
}

static struct change rest_of_run(const struct evidence *e, const line_list *lines, size_t run)
{
    struct balance balance = balance_open(e, run);
    VEC_EACH (line, *lines)
        balance_take(&balance, term_change(e, line->term, run, e->basis.cost));
    return balance_left(&balance);
}

void lines_add_sums(struct pool *pool, const struct diff *d, line_list *lines)
{
    const struct evidence *e = d->evidence;
    const struct remainder *first = &d->table->remainders.at[0];
    if (first->kind == REMAINDER_OUTSIDE && is_worth_showing(e, first, 2 * WORTH_SHOWING_PCT))
        VEC_PUSH(pool, *lines, (struct line){.term.sum = first});
    struct remainder *rest = POOL_NEW(pool, struct remainder);
    *rest = remainder_new(pool, e, rest_name(d),
                          first->kind == REMAINDER_WAITING ? REMAINDER_WAITING : REMAINDER_REST);
    for (size_t run = 0; run < e->plan.count; run++) {
        struct change left = rest_of_run(e, lines, run);
        rest->baselines[run] = left.baseline;
        rest->deltas[run] = left.delta;
    }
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
    line_list lines = lines_pick(pool, e, &rows, e->basis.cost,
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

static int largest_first(const void *first, const void *second)
{
    const struct contribution *a = first, *b = second;
    int order = ORDER(fabs(b->delta), fabs(a->delta));
    return order ? order : ORDER(a->position, b->position);
}

static void contribute(struct pool *pool, const struct evidence *e, contribution_list *list,
                       struct term term, size_t run)
{
    double delta = term_change(e, term, run, e->basis.cost).delta;
    if (fabs(delta) > 0)
        VEC_PUSH(pool, *list, (struct contribution){term, delta, list->count});
}

contribution_list run_contributions(struct pool *pool, const struct diff *d, size_t run, size_t top)
{
    const struct evidence *e = d->evidence;
    contribution_list list = {0};
    if (!is_compared(e, run))
        return list;
    VEC_EACH (row, d->table->contributors)
        contribute(pool, e, &list, (struct term){.row = *row}, run);
    VEC_EACH (remainder, d->table->remainders)
        contribute(pool, e, &list, (struct term){.sum = remainder}, run);
    VEC_SORT(list, largest_first);
    if (!top || list.count <= top + 1)
        return list;
    line_list kept = {0};
    for (list.count = 0; list.count < top; list.count++)
        VEC_PUSH(pool, kept, (struct line){.term = list.at[list.count].term});
    struct remainder *rest = POOL_NEW(pool, struct remainder);
    *rest = remainder_new(pool, e, "everything else", REMAINDER_REST);
    rest->deltas[run] = rest_of_run(e, &kept, run).delta;
    VEC_PUSH(pool, list, (struct contribution){{.sum = rest}, rest->deltas[run], top});
    return list;
}
