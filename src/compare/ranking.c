#include "compare/ranking.h"

static bool is_judged(const struct evidence *e, size_t run)
{
    return is_compared(e, run) && is_ranked(e);
}

static struct judgement unjudged(const struct evidence *e, size_t run)
{
    const struct plan_entry *entry = &e->plan.entries[run];

    double delta = entry->is_baseline || is_compared(e, run) ? total_delta(e, run) : ABSENT;
    enum verdict verdict = is_ranked(e) && entry->is_baseline ? VERDICT_BASELINE : VERDICT_NONE;
    return judgement_without_change(entry->failed ? VERDICT_FAILED : verdict, delta,
                                    is_ranked(e) ? percent(delta, e->totals[entry->baseline].value)
                                                 : ABSENT);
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

/* Medians may come from different rounds, so the estimated change can overrule their order. */
static bool overtakes(struct pool *pool, const struct evidence *e, size_t run, size_t ahead)
{
    return e->plan.entries[run].group == e->plan.entries[ahead].group &&
           !e->plan.entries[run].failed &&
           estimate_change(pool, &e->totals[ahead], &e->totals[run]).pct < 0;
}

static id_list rank(struct pool *pool, const struct evidence *e, struct outcome *outcomes)
{
    id_list order = {0};
    for (uint32_t run = 0; run < e->plan.count; run++)
        VEC_PUSH(pool, order, run);
    if (order.count > 1)
        qsort_r(order.at, order.count, sizeof *order.at, lowest_total_first, (void *)e);
    for (size_t i = 1; i < order.count; i++) {
        uint32_t run = order.at[i];
        size_t place = i;
        for (; place > 0 && overtakes(pool, e, run, order.at[place - 1]); place--)
            order.at[place] = order.at[place - 1];
        order.at[place] = run;
    }
    for (size_t i = 0, start = 0; i < order.count && is_ranked(e); i++) {
        uint32_t run = order.at[i];
        if (e->plan.entries[run].group != e->plan.entries[order.at[start]].group)
            start = i;
        bool is_level = i > start && e->totals[order.at[i - 1]].value == e->totals[run].value &&
                        !overtakes(pool, e, order.at[i - 1], run);
        if (!outcomes[run].failed)
            outcomes[run].rank = is_level ? outcomes[order.at[i - 1]].rank : i - start + 1;
    }
    return order;
}

struct ranking ranking_make(struct pool *pool, const struct evidence *e)
{
    double threshold_pct = e->threshold_pct;
    size_t comparisons = 0;
    for (size_t run = 0; run < e->plan.count; run++)
        comparisons += is_judged(e, run);
    struct outcome *outcomes = POOL_ARRAY(pool, struct outcome, e->plan.count);
    for (size_t run = 0; run < e->plan.count; run++)
        outcomes[run] = (struct outcome){
            .run = &e->plan.runs[run],
            .name = e->plan.runs[run].name,
            .total = &e->totals[run],
            .failed = e->plan.entries[run].failed,
            .change = is_judged(e, run) ? pair_judge(pool, &e->totals[baseline_of(e, run)],
                                                     &e->totals[run], threshold_pct, comparisons)
                                        : unjudged(e, run)};
    return (struct ranking){outcomes, rank(pool, e, outcomes), threshold_or_default(threshold_pct)};
}

id_list ranking_rivals(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       size_t run)
{
    id_list rivals = {0};
    VEC_EACH (other, ranking->order) {
        const struct plan_entry *entry = &e->plan.entries[*other];
        if (*other != run && !entry->failed && entry->group == e->plan.entries[run].group &&
            judge_runs(pool, e, *other, run).verdict != VERDICT_FASTER)
            VEC_PUSH(pool, rivals, *other);
    }
    return rivals;
}
