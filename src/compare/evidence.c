#include "compare/evidence.h"

static int places_worth_showing(const struct total *totals, size_t count)
{
    double shortest = INFINITY, coarsest = 0;
    for (size_t run = 0; run < count; run++) {
        if (totals[run].value > 0)
            shortest = fmin(shortest, totals[run].value);
        coarsest = fmax(coarsest, totals[run].row_rounding);
    }
    return coarsest > 0.001 || shortest >= 2 ? 2 : (int)fmin(9, 3 - floor(log10(shortest * 5)));
}

struct evidence *evidence_regroup(struct pool *pool, const struct evidence *e, struct plan plan)
{
    struct total *totals = POOL_ARRAY(pool, struct total, plan.count);
    for (size_t run = 0; run < plan.count; run++)
        totals[run] = total_of(pool, &plan.runs[run], &e->basis);
    struct run_set set = runs_to_match(e->symbols, &plan);
    struct evidence *regrouped = POOL_NEW(pool, struct evidence);
    *regrouped = (struct evidence){
        .symbols = e->symbols,
        .plan = plan,
        .basis = e->basis,
        .totals = totals,
        .wants_paths = e->wants_paths,
        .functions = e->functions,
        .sources = source_files_load(pool, &set),
        .unnamed = find_unnamed(pool, &e->functions, plan.runs, plan.count, e->basis.cost),
        .threshold_pct = e->threshold_pct,
        .decimals = places_worth_showing(totals, plan.count),
    };
    return regrouped;
}

/* Returns the run that has the best claim to be the baseline, if it failed, and else NULL. */
static const struct run *find_failed_baseline(const struct plan *plan)
{
    const struct run *first = plan->runs;
    for (const struct run *run = plan->runs; run < plan->runs + plan->count; run++)
        if (run->baseline_claim > first->baseline_claim)
            first = run;
    return plan_is_one_ranking(plan) && run_failed(first) ? first : NULL;
}

const struct evidence *evidence_gather(struct pool *pool, const struct symbols *symbols,
                                       struct plan plan, const ovdiff_options *options)
{
    struct basis basis = basis_choose(pool, &plan, options->rank_by);
    if (basis.cost == METRIC_WALL_TIME)
        plan.runs = with_wall_times(pool, plan.runs, plan.count, basis.total);
    struct run_set set = runs_to_match(symbols, &plan);
    struct evidence matched = {.symbols = symbols,
                               .basis = basis,
                               .wants_paths = options->keeps_paths,
                               .threshold_pct = options->threshold,
                               .functions = functions_match(pool, &set, options)};
    struct evidence *e = evidence_regroup(pool, &matched, plan);
    e->failed_baseline = options->baseline ? NULL : find_failed_baseline(&e->plan);
    return e;
}
