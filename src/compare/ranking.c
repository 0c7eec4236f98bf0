#include "compare/ranking.h"

static bool is_judged(const struct evidence *e, size_t run)
{
    return is_compared(e, run) && e->basis.kind != BASIS_SHARE;
}

/*
 * For each run that is judged, in their order. Gains and losses step down apart, each as if the
 * others had not passed, so that one run's gain never decides whether another's loss counts.
 */
static const double *adjusted_p_values(struct pool *pool, const struct evidence *e,
                                       struct standard standard)
{
    double *gains = POOL_ARRAY(pool, double, e->plan.count),
           *losses = POOL_ARRAY(pool, double, e->plan.count);
    size_t count = 0;
    for (size_t run = 0; run < e->plan.count; run++) {
        if (!is_judged(e, run))
            continue;
        double p =
            fmin(1, pair_p_value(pool, &e->totals[baseline_of(e, run)], &e->totals[run], standard));
        losses[count] = total_delta(e, run) > 0 ? p : 1;
        gains[count++] = total_delta(e, run) > 0 ? 1 : p;
    }
    adjust_holm(pool, gains, count);
    adjust_holm(pool, losses, count);
    for (size_t i = 0; i < count; i++)
        gains[i] = fmin(gains[i], losses[i]);
    return gains;
}

static struct judgement unjudged(const struct evidence *e, size_t run)
{
    const struct plan_entry *entry = &e->plan.entries[run];
    bool is_ranked = e->basis.kind != BASIS_SHARE, is_baseline = entry->is_baseline;
    double delta = is_baseline || is_compared(e, run) ? total_delta(e, run) : ABSENT;
    return judgement_without_change(
        entry->failed              ? VERDICT_FAILED
        : is_ranked && is_baseline ? VERDICT_BASELINE
                                   : VERDICT_NONE,
        delta, is_ranked ? percent(delta, e->totals[entry->baseline].value) : ABSENT);
}

static int fastest_first(const void *first, const void *second, void *context)
{
    const struct evidence *e = context;
    uint32_t i = *(const uint32_t *)first, j = *(const uint32_t *)second;
    const struct plan_entry *a = &e->plan.entries[i], *b = &e->plan.entries[j];
    int order = ORDER(a->group, b->group);
    order = order                    ? order
            : a->failed || b->failed ? ORDER(a->failed, b->failed)
                                     : ORDER(e->totals[i].value, e->totals[j].value);
    return order ? order : ORDER(i, j);
}

static id_list rank(struct pool *pool, const struct evidence *e, struct outcome *outcomes)
{
    id_list order = {0};
    for (uint32_t run = 0; run < e->plan.count; run++)
        VEC_PUSH(pool, order, run);
    if (order.count > 1)
        qsort_r(order.at, order.count, sizeof *order.at, fastest_first, (void *)e);
    for (size_t i = 0, start = 0; i < order.count && e->basis.kind != BASIS_SHARE; i++) {
        uint32_t run = order.at[i];
        if (e->plan.entries[run].group != e->plan.entries[order.at[start]].group)
            start = i;
        bool is_level = i > start && e->totals[order.at[i - 1]].value == e->totals[run].value;
        if (!outcomes[run].failed)
            outcomes[run].rank = is_level ? outcomes[order.at[i - 1]].rank : i - start + 1;
    }
    return order;
}

struct ranking ranking_make(struct pool *pool, const struct evidence *e, double threshold_pct)
{
    struct standard standard = {threshold_pct, 0};
    for (size_t run = 0; run < e->plan.count; run++)
        standard.comparisons += is_judged(e, run);
    const double *adjusted = adjusted_p_values(pool, e, standard);
    struct outcome *outcomes = POOL_ARRAY(pool, struct outcome, e->plan.count);
    for (size_t run = 0; run < e->plan.count; run++)
        outcomes[run] = (struct outcome){
            .run = &e->plan.runs[run],
            .name = e->plan.runs[run].name,
            .total = &e->totals[run],
            .failed = e->plan.entries[run].failed,
            .change = is_judged(e, run)
                          ? pair_judge(pool, &e->totals[baseline_of(e, run)], &e->totals[run],
                                       standard, round_ratio(*adjusted++))
                          : unjudged(e, run)};
    return (struct ranking){outcomes, rank(pool, e, outcomes), threshold_pct,
                            threshold_or_default(threshold_pct), repeats_needed(standard)};
}

id_list ranking_rivals(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       size_t run)
{
    id_list rivals = {0};
    VEC_EACH (other, ranking->order) {
        const struct plan_entry *entry = &e->plan.entries[*other];
        if (*other != run && !entry->failed && entry->group == e->plan.entries[run].group &&
            pair_judge_alone(pool, &e->totals[*other], &e->totals[run], ranking->given_threshold)
                    .verdict != VERDICT_FASTER)
            VEC_PUSH(pool, rivals, *other);
    }
    return rivals;
}
