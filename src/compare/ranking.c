/* Judges each run against its baseline, and sorts each group's runs from fastest to slowest. */
#include "compare/ranking.h"

static struct judgement judge(struct pool *pool, const struct evidence *e, size_t run,
                              size_t comparisons)
{
    const struct plan_entry *entry = &e->plan.entries[run];
    const struct total *baseline = &e->totals[entry->baseline];
    if (is_compared(e, run) && is_ranked(e))
        return pair_judge(pool, baseline, &e->totals[run], e->threshold_pct, comparisons);
    double delta = entry->is_baseline || is_compared(e, run) ? total_delta(e, run) : ABSENT;
    enum verdict verdict = is_ranked(e) && entry->is_baseline ? VERDICT_BASELINE : VERDICT_NONE;
    return judgement_new(entry->failed ? VERDICT_FAILED : verdict, delta,
                         is_ranked(e) ? percent(delta, baseline->value) : ABSENT);
}

static int lowest_total_first(const void *first, const void *second, void *context)
{
    const struct evidence *e = context;
    uint32_t i = *(const uint32_t *)first, j = *(const uint32_t *)second;
    const struct plan_entry *a = &e->plan.entries[i], *b = &e->plan.entries[j];
    int order = ORDER(a->group, b->group);
    order = order ? order : ORDER(a->failed, b->failed);
    if (!order && !a->failed)
        order = ORDER(e->totals[i].value, e->totals[j].value);
    return order ? order : ORDER(i, j);
}

/* Two medians may come from different rounds, so a test in pairs can overrule their order. */
static bool overtakes(struct pool *pool, const struct evidence *e, size_t run, size_t ahead)
{
    return e->plan.entries[run].group == e->plan.entries[ahead].group &&
           !e->plan.entries[run].failed &&
           estimate_change(pool, &e->totals[ahead], &e->totals[run]).delta_pct < 0;
}

static void sort_runs(struct pool *pool, const struct evidence *e, id_list *order)
{
    qsort_r(order->at, order->count, sizeof *order->at, lowest_total_first, (void *)e);
    for (size_t i = 1; i < order->count; i++) {
        uint32_t run = order->at[i];
        size_t at = i;
        for (; at > 0 && overtakes(pool, e, run, order->at[at - 1]); at--)
            order->at[at] = order->at[at - 1];
        order->at[at] = run;
    }
}

struct ranking ranking_make(struct pool *pool, const struct evidence *e)
{
    struct outcome *outcomes = POOL_ARRAY(pool, struct outcome, e->plan.count);
    struct ranking ranking = {outcomes, .threshold = threshold_or_default(e->threshold_pct)};
    size_t comparisons = 0, position = 0;
    VEC_EXTEND(pool, ranking.order, e->plan.count);
    for (uint32_t run = 0; run < e->plan.count; run++) {
        comparisons += is_compared(e, run);
        ranking.order.at[run] = run;
    }
    sort_runs(pool, e, &ranking.order);
    VEC_EACH (run, ranking.order) {
        struct outcome *outcome = &outcomes[*run];
        *outcome = (struct outcome){.run = &e->plan.runs[*run],
                                    .name = e->plan.runs[*run].name,
                                    .total = &e->totals[*run],
                                    .failed = e->plan.entries[*run].failed,
                                    .change = judge(pool, e, *run, comparisons)};
        position = is_first_in_group(e, &ranking, run) ? 1 : position + 1;
        bool shares_rank = position > 1 && e->totals[run[-1]].value == outcome->total->value &&
                           !overtakes(pool, e, run[-1], *run);
        if (is_ranked(e) && !outcome->failed)
            outcome->rank = shares_rank ? outcomes[run[-1]].rank : position;
    }
    return ranking;
}

id_list ranking_rivals(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       size_t run)
{
    id_list rivals = {0};
    VEC_EACH (other, ranking->order) {
        const struct plan_entry *entry = &e->plan.entries[*other];
        if (*other != run && !entry->failed && entry->group == e->plan.entries[run].group &&
            !is_clearly_faster(pool, e, run, *other))
            VEC_PUSH(pool, rivals, *other);
    }
    return rivals;
}

enum verdict corrected_verdict(const struct judgement *change)
{
    if (!change->may_be_chance)
        return change->verdict;
    double small = larger(SMALL_CHANGE_PCT, change->tie_pct);
    bool is_small = change->interval_pct.low >= -small && change->interval_pct.high <= small;
    return is_small ? VERDICT_TIE : VERDICT_UNCLEAR;
}
