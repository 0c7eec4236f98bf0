/* Marks the hot functions whose change stands out from their repeats. */
#include "compare/pair.h"
#include "compare/table_steps.h"

struct trials {
    struct pool *pool;
    VEC(double) p_values;
    VEC(struct function_test *) tests; /* An entry is NULL where the change is too small. */
};

static struct function_test *test_of(struct pool *pool, const struct evidence *e, struct row *row,
                                     size_t run)
{
    if (!row->tests) {
        row->tests = POOL_ARRAY(pool, struct function_test, e->plan.count);
        for (size_t i = 0; i < e->plan.count; i++)
            row->tests[i].p_value = ABSENT;
    }
    return &row->tests[run];
}

static void test_row(const struct evidence *e, struct trials *trials, struct row *row, size_t run)
{
    size_t baseline = baseline_of(e, run);
    struct cell cell = cell_at(e, row, run), base = cell_at(e, row, baseline);
    double cost = cell_cost(e, cell), base_cost = cell_cost(e, base);
    if (!(larger(percent(base_cost, e->totals[baseline].value),
                 percent(cost, e->totals[run].value)) >= HOT_PCT))
        return;
    struct estimate estimate = estimate_cost_change(trials->pool, e, base, cell);
    if (!is_known(estimate.difference))
        return;
    double p = estimate_p_value(&estimate);
    struct function_test *test = test_of(trials->pool, e, row, run);
    test->p_value = p < SMALLEST_NUMBER ? 0 : round_ratio(p);
    bool is_large = 100 * fabs(estimate.difference) >= LEAST_CHANGE_PCT * or_zero(base_cost);
    VEC_PUSH(trials->pool, trials->p_values, p);
    VEC_PUSH(trials->pool, trials->tests, is_large ? test : NULL);
}

bool test_rows(struct pool *pool, const struct evidence *e, const struct table *table)
{
    id_list repeated = {0};
    for (uint32_t run = 0; run < e->plan.count; run++)
        if (is_compared(e, run) && e->plan.runs[run].repeats.count > 1 &&
            e->plan.runs[baseline_of(e, run)].repeats.count > 1)
            VEC_PUSH(pool, repeated, run);
    if (!repeated.count)
        return false;
    struct trials trials = {.pool = pool};
    VEC_EACH (row, table->hot)
        VEC_EACH (run, repeated)
            test_row(e, &trials, *row, *run);
    VEC_EACH (row, table->rows)
        for (size_t i = 0; !(*row)->contributes && (*row)->share >= HOT_PCT && i < repeated.count;
             i++)
            test_row(e, &trials, *row, repeated.at[i]);
    adjust_benjamini_hochberg(pool, trials.p_values.at, trials.p_values.count);
    for (size_t i = 0; i < trials.tests.count; i++)
        if (trials.tests.at[i])
            trials.tests.at[i]->significant = trials.p_values.at[i] <= SIGNIFICANCE_LEVEL;
    return trials.tests.count;
}
