/* Ranks the runs, and decides which differences are real. */
#include "diff/statistics.h"
#include "diff/steps.h"

static struct sample totals_of(const comparison *c, const struct run *run)
{
    double *values = POOL_ARRAY(c->pool, double, run->repeats.count);
    return (struct sample){values, run_figures(run, c->total, values)};
}

static void test_ranks(comparison *c)
{
    size_t comparisons = 0, tested = 0;
    for (size_t run = 0; run < c->run_count; run++)
        comparisons += is_compared(c, run);
    /* A hair above the level, for a floor that is exactly on it. */
    double level = SIGNIFICANCE_LEVEL * (1 + 1e-9) / (double)(comparisons ? comparisons : 1);
    for (c->repeats_needed = 1; rank_test_floor(c->repeats_needed, c->repeats_needed) > level;)
        c->repeats_needed++;
    double *p_values = POOL_ARRAY(c->pool, double, comparisons);
    struct sample baseline = totals_of(c, &c->runs[c->baseline]);
    for (size_t run = 0; run < c->run_count; run++) {
        struct outcome *outcome = &c->outcomes[run];
        if (!is_compared(c, run))
            continue;
        outcome->by_rank_test =
            rank_test_floor(outcome->run->repeats.count, baseline.count) <= level;
        if (outcome->by_rank_test)
            outcome->p_value =
                round_ratio(rank_test(c->pool, totals_of(c, outcome->run), baseline));
        p_values[tested++] = outcome->by_rank_test ? outcome->p_value : 1;
    }
    adjust_holm(c->pool, p_values, comparisons);
    for (size_t run = c->run_count; run--;) {
        tested -= is_compared(c, run);
        if (c->outcomes[run].by_rank_test)
            c->outcomes[run].adjusted_p_value = round_ratio(p_values[tested]);
    }
}

static void decide(const comparison *c, struct outcome *outcome, const ovdiff_options *options)
{
    const struct outcome *baseline = &c->outcomes[c->baseline];
    outcome->tie_pct = outcome->by_rank_test ? options->threshold : c->threshold;
    outcome->noise = outcome->rounding + baseline->rounding;
    /* Repeats measure the sampling error along with all other noise. */
    if (!outcome->by_rank_test)
        outcome->noise +=
            NORMAL_QUANTILE *
            hypot(outcome->sampling_error / sqrt((double)outcome->run->repeats.count),
                  baseline->sampling_error / sqrt((double)baseline->run->repeats.count));
    outcome->noise = round_ratio(outcome->noise);
    bool is_tie = fabs(outcome->delta) <= outcome->noise ||
                  fabs(outcome->delta_pct) < outcome->tie_pct ||
                  outcome->adjusted_p_value > SIGNIFICANCE_LEVEL;
    outcome->verdict = is_tie ? VERDICT_TIE : outcome->delta > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    outcome->is_probable =
        !is_tie && !outcome->by_rank_test && fabs(outcome->delta_pct) <= PROBABLE_UP_TO_PCT;
}

static int fastest_first(const void *first, const void *second, void *context)
{
    const struct outcome *outcomes = context;
    const struct outcome *a = &outcomes[*(const uint32_t *)first],
                         *b = &outcomes[*(const uint32_t *)second];
    int order = a->failed || b->failed ? ORDER(a->failed, b->failed) : ORDER(a->total, b->total);
    return order ? order : ORDER(a, b);
}

static void rank_runs(comparison *c)
{
    for (uint32_t run = 0; run < c->run_count; run++)
        VEC_PUSH(c->pool, c->ranking, run);
    qsort_r(c->ranking.at, c->run_count, sizeof *c->ranking.at, fastest_first, c->outcomes);
    const struct outcome *previous = NULL;
    for (size_t i = 0; i < c->run_count && c->basis != BASIS_SHARE; i++) {
        struct outcome *outcome = &c->outcomes[c->ranking.at[i]];
        if (!outcome->failed)
            outcome->rank = previous && previous->total == outcome->total ? previous->rank : i + 1;
        previous = outcome;
    }
}

void decide_verdicts(comparison *c, const ovdiff_options *options)
{
    c->threshold = is_known(options->threshold) ? options->threshold : DEFAULT_THRESHOLD_PCT;
    double base = c->outcomes[c->baseline].total;
    for (struct outcome *outcome = c->outcomes; outcome < c->outcomes + c->run_count; outcome++) {
        outcome->delta = difference(outcome->total, base);
        outcome->delta_pct = c->basis == BASIS_SHARE ? ABSENT : percent(outcome->delta, base);
        outcome->tie_pct = outcome->p_value = outcome->adjusted_p_value = ABSENT;
        outcome->verdict = outcome->failed ? VERDICT_FAILED : VERDICT_NONE;
    }
    rank_runs(c);
    if (c->basis == BASIS_SHARE)
        return;
    test_ranks(c);
    c->outcomes[c->baseline].verdict = VERDICT_BASELINE;
    for (size_t run = 0; run < c->run_count; run++)
        if (is_compared(c, run))
            decide(c, &c->outcomes[run], options);
}
