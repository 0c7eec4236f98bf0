#include "report/lines.h"

#include "report/paths/inclusive_lines.h"

enum {
    WATERFALL_LINES = 8
};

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

/* Takes the heaviest and the most changed rows in turns. */
line_list lines_pick(struct pool *pool, const struct evidence *e, const row_list *rows,
                     enum metric metric, size_t most, double least_pct)
{
    VEC(struct candidate) candidates = {0};
    bool by_prominence = metric == METRIC_INCLUSIVE;
    for (size_t i = 0; i < rows->count; i++)
        if (by_prominence || rows->at[i]->share >= least_pct || i < 3)
            VEC_PUSH(pool, candidates,
                     (struct candidate){i, by_prominence ? inclusive_prominence(e, rows->at[i])
                                                         : rows->at[i]->largest_change});
    bool *picked = POOL_ARRAY(pool, bool, rows->count);
    struct candidate *heaviest = POOL_ARRAY(pool, struct candidate, candidates.count);
    for (size_t i = 0; i < candidates.count; i++)
        heaviest[i] = candidates.at[i];
    VEC_SORT(candidates, most_prominent_first);
    line_list lines = {0};
    for (size_t turn = 0, count = 0; turn < 2 * candidates.count && count < most; turn++) {
        size_t index = (turn % 2 || by_prominence ? candidates.at : heaviest)[turn / 2].index;
        if (!picked[index] && by_prominence)
            VEC_PUSH(pool, lines, (struct line){.term.row = rows->at[index]});
        count += !picked[index];
        picked[index] = true;
    }
    for (size_t i = 0; i < rows->count && !by_prominence; i++)
        if (picked[i])
            VEC_PUSH(pool, lines, (struct line){.term.row = rows->at[i]});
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

static struct remainder *everything_else(struct pool *pool, const struct evidence *e)
{
    struct remainder *rest = POOL_NEW(pool, struct remainder);
    *rest = remainder_new(pool, e, "everything else", REMAINDER_REST);
    return rest;
}

/* Gives it what the lines leave of one run's change. */
static void settle_rest(const struct evidence *e, struct remainder *rest, const line_list *lines,
                        size_t run)
{
    double base = e->totals[baseline_of(e, run)].value, size = base, delta = total_delta(e, run);
    VEC_EACH (line, *lines) {
        struct change change = term_change(e, line->term, run, e->basis.cost);
        delta -= or_zero(change.delta);
        size -= or_zero(change.baseline);
    }
    rest->baselines[run] = round_noise(size, base);
    rest->deltas[run] = round_noise(delta, larger(base, e->totals[run].value));
}

void lines_add_sums(struct pool *pool, const struct diff *d, line_list *lines)
{
    const struct evidence *e = d->evidence;
    size_t rows = lines->count;
    VEC_EACH (remainder, d->table->remainders)
        if (is_worth_showing(e, remainder, 2 * WORTH_SHOWING_PCT))
            VEC_PUSH(pool, *lines, (struct line){.term.sum = remainder});
    struct remainder *rest = everything_else(pool, e);
    for (size_t run = 0; run < e->plan.count; run++)
        settle_rest(e, rest, lines, run);
    if (!is_worth_showing(e, rest, 0.001))
        return;
    VEC_PUSH(pool, *lines, (struct line){0});
    memmove(lines->at + rows + 1, lines->at + rows, (lines->count - 1 - rows) * sizeof *lines->at);
    lines->at[rows] = (struct line){.term.sum = rest};
}

line_list lines_unfold(struct pool *pool, const struct diff *d, const line_list *folded)
{
    line_list lines = {0};
    VEC_EACH (line, *folded) {
        VEC_PUSH(pool, lines, *line);
        enum fold fold = line->term.row                              ? line->term.row->fold
                         : line->term.sum->kind == REMAINDER_WAITING ? FOLD_WAITING
                                                                     : FOLD_NONE;
        for (size_t i = 0; fold != FOLD_NONE && i < d->table->rows.count; i++)
            if (d->table->rows.at[i]->fold == fold)
                VEC_PUSH(pool, lines, (struct line){{.row = d->table->rows.at[i]}, true});
    }
    return lines;
}

line_list lines_of_waterfall(struct pool *pool, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    if (!d->table->contributors.count || !e->basis.has_metric[e->basis.cost])
        return (line_list){0};
    line_list lines = lines_pick(pool, e, &d->table->contributors, e->basis.cost, WATERFALL_LINES,
                                 WORTH_SHOWING_PCT);
    lines_add_sums(pool, d, &lines);
    return lines;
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
    struct remainder *rest = everything_else(pool, e);
    settle_rest(e, rest, &kept, run);
    VEC_PUSH(pool, list, (struct contribution){{.sum = rest}, rest->deltas[run], top});
    return list;
}
