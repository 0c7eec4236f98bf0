#include "compare/precision.h"

#include "compare/gates.h"

/*
 * Tells whether the interval's half-width is within `precision_pct`, or within a quarter of the
 * change. Excluding zero is not enough: stopping at the first significant round would find changes
 * that are not there.
 */
static bool is_precise(struct pool *pool, const struct total *before, const struct total *after,
                       double precision_pct)
{
    struct interval pct = estimate_change(pool, before, after).interval_pct;
    /* If the baseline counts 0 in most repeats, no number of rounds will give a percentage. */
    if (!is_known(pct.low))
        return before->value == 0;
    double low = log1p(pct.low / 100), high = log1p(pct.high / 100),
           rounds = fmin((double)before->repeats.count, (double)after->repeats.count);
    /* A few rounds can agree by luck, so the interval is widened, the more the fewer there are. */
    double half_width = (high - low) / 2 * rounds / (rounds - 1);
    return half_width <= fmax(log1p(precision_pct / 100), fabs(high + low) / 2 / 4);
}

/* Both runs of an imprecise comparison need more rounds, so that their repeats stay paired. */
static void mark_imprecise_totals(struct pool *pool, const struct evidence *e,
                                  const struct ranking *ranking, double precision_pct,
                                  bool *needs_more)
{
    size_t leader = 0;
    VEC_EACH (run, ranking->order) {
        if (e->plan.entries[*run].failed)
            continue;
        if (is_first_in_group(e, ranking, run))
            leader = *run;
        needs_more[*run] |= e->plan.runs[*run].repeats.count < LEAST_ROUNDS;
        size_t baseline = baseline_of(e, *run);
        if (is_compared(e, *run) &&
            !is_precise(pool, &e->totals[baseline], &e->totals[*run], precision_pct))
            needs_more[*run] = needs_more[baseline] = true;
        if (*run != leader &&
            !is_precise(pool, &e->totals[leader], &e->totals[*run], precision_pct))
            needs_more[*run] = needs_more[leader] = true;
    }
}

static void mark_imprecise_functions(struct pool *pool, const struct evidence *e,
                                     const ovdiff_options *options, bool *needs_more)
{
    const struct table *functions = table_make(pool, e, GROUP_FUNCTION);
    for (size_t run = 0; run < e->plan.count; run++)
        if (is_compared(e, run) && !functions_are_precise(pool, e, functions, run, options))
            needs_more[run] = needs_more[baseline_of(e, run)] = true;
}

const struct progress *precision_check(struct pool *pool, const ovdiff_profiles *so_far,
                                       const ovdiff_options *options, double precision_pct)
{
    struct progress *progress = POOL_ARRAY(pool, struct progress, so_far->runs.count);
    struct pool *scratch = pool_child(pool);
    const struct evidence *e = evidence_gather(
        scratch, so_far->symbols, plan_choose(scratch, &so_far->runs, options), options);
    struct ranking ranking = ranking_make(scratch, e);
    bool *needs_more = POOL_ARRAY(scratch, bool, e->plan.count);
    mark_imprecise_totals(scratch, e, &ranking, precision_pct, needs_more);
    if (is_known(options->function_threshold))
        mark_imprecise_functions(scratch, e, options, needs_more);
    struct map by_name = {0};
    for (size_t run = 0; run < e->plan.count; run++)
        map_insert(scratch, &by_name, key_string(e->plan.runs[run].name), run);
    for (size_t i = 0; i < so_far->runs.count; i++) {
        uint32_t run = map_get(&by_name, key_string(so_far->runs.at[i].name));
        progress[i] =
            (struct progress){run == NO_INDEX || !needs_more[run], ABSENT, {ABSENT, ABSENT}};
        if (run != NO_INDEX && is_compared(e, run)) {
            progress[i].delta_pct = ranking.outcomes[run].change.delta_pct;
            progress[i].interval_pct = ranking.outcomes[run].change.interval_pct;
        }
    }
    pool_free(scratch);
    return progress;
}
