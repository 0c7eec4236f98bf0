/* Judges the hot rows: whether each changed beyond its noise, and which build runs it fastest. */
#include "compare/ranking.h"
#include "compare/table.h"

struct trials {
    VEC(double) p_values;
    VEC(struct function_test *) tests; /* An entry is NULL where the change is too small. */
};

static void test_row(struct pool *pool, const struct evidence *e, struct trials *trials,
                     struct row *row, size_t run)
{
    size_t baseline = baseline_of(e, run);
    struct cell cell = cell_at(e, row, run), base = cell_at(e, row, baseline);
    double base_cost = or_zero(cell_cost(e, base)),
           share = larger(percent(base_cost, e->totals[baseline].value),
                          percent(cell_cost(e, cell), e->totals[run].value));
    if (or_zero(share) < HOT_PCT)
        return;
    struct estimate estimate = estimate_cost_change(pool, e, base, cell);
    if (!is_known(estimate.difference))
        return;
    if (!row->tests) {
        row->tests = POOL_ARRAY(pool, struct function_test, e->plan.count);
        for (size_t i = 0; i < e->plan.count; i++)
            row->tests[i].p_value = ABSENT;
    }
    double p = estimate_p_value(&estimate);
    row->tests[run].p_value = p < SMALLEST_NUMBER ? 0 : round_ratio(p);
    bool is_large = 100 * fabs(estimate.difference) >= LEAST_CHANGE_PCT * base_cost;
    VEC_PUSH(pool, trials->p_values, p);
    VEC_PUSH(pool, trials->tests, is_large ? &row->tests[run] : NULL);
}

bool test_rows(struct pool *pool, const struct evidence *e, const struct table *table)
{
    id_list repeated = {0};
    for (uint32_t run = 0; run < e->plan.count; run++)
        if (is_compared(e, run) && e->plan.runs[run].repeats.count >= LEAST_FOR_INTERVAL)
            VEC_PUSH(pool, repeated, run);
    struct trials trials = {0};
    VEC_EACH (run, repeated) {
        VEC_EACH (row, table->hot)
            test_row(pool, e, &trials, *row, *run);
        VEC_EACH (row, table->rows)
            if (!(*row)->contributes && (*row)->share >= HOT_PCT)
                test_row(pool, e, &trials, *row, *run);
    }
    adjust_benjamini_hochberg(pool, trials.p_values.at, trials.p_values.count);
    for (size_t i = 0; i < trials.tests.count; i++)
        if (trials.tests.at[i])
            trials.tests.at[i]->significant = trials.p_values.at[i] <= SIGNIFICANCE_LEVEL;
    return trials.tests.count;
}

/* Every hot function has a lead to test, so each gets its part of the level (Bonferroni). */
static bool repeats_deny_lead(struct pool *pool, const struct evidence *e, struct cell best,
                              struct cell next, size_t tests)
{
    struct estimate lead = estimate_cost_change(pool, e, best, next);
    return is_known(lead.difference) &&
           (lead.difference < 0 || estimate_p_value(&lead) * (double)tests > SIGNIFICANCE_LEVEL);
}

static void find_for_row(struct pool *pool, const struct evidence *e, struct row *row, size_t tests,
                         double threshold_pct)
{
    struct contender {
        struct cell cell;
        double cost;
    } best = {.cost = INFINITY}, next = best;
    for (struct cell cell = {0}; cell_next(e, row, &cell);) {
        size_t run = cell_run(e, cell);
        if (e->plan.entries[run].failed)
            continue;
        double cost = cell_cost(e, cell);
        /* A build that has next to nothing in a function may have inlined it, not sped it up. */
        if (percent(cost, e->totals[run].value) < row->share * NEXT_TO_NOTHING)
            return;
        if (cost < best.cost) {
            next = best;
            best = (struct contender){cell, cost};
        } else if (cost < next.cost) {
            next = (struct contender){cell, cost};
        }
    }
    double lead = next.cost - best.cost;
    if (!next.cell.count || lead == 0)
        return;
    row->fastest = (uint32_t)cell_run(e, best.cell);
    row->is_clearly_fastest = percent(lead, next.cost) >= threshold_pct &&
                              lead > row_noise(e, best.cost, next.cost, row->fastest) &&
                              !repeats_deny_lead(pool, e, best.cell, next.cell, tests);
}

static bool costs_are_trusted(const struct evidence *e, size_t run)
{
    /* A wall time that only follows a function's share cannot tell which build runs it fastest. */
    bool is_estimated = e->basis.cost == METRIC_WALL_TIME &&
                        run_has_trait(&e->plan.runs[run], TRAIT_WALL_APPORTIONED);
    return !is_estimated && !total_lost_many(&e->totals[run]) &&
           e->totals[run].parts == e->totals[e->plan.baseline].parts;
}

void find_fastest(struct pool *pool, const struct evidence *e, const row_list *hot,
                  double threshold_pct)
{
    bool costs_compare = is_ranked(e) && plan_has_one_baseline(&e->plan);
    for (size_t run = 0; run < e->plan.count; run++)
        costs_compare &= e->plan.entries[run].failed || costs_are_trusted(e, run);
    VEC_EACH (row, *hot)
        if (costs_compare && !(*row)->is_runtime)
            find_for_row(pool, e, *row, hot->count, threshold_pct);
}
