/* Marks the hot functions whose change stands out from their repeats. */
#include "base/limits.h"
#include "diff/statistics.h"
#include "diff/steps.h"

struct trials {
    VEC(double) p_values;
    VEC(struct function_test *) tests; /* NULL where the change is within rounding */
    double *baseline, *other;
};

static void test_row(comparison *c, struct trials *trials, struct row *row)
{
    struct cell base = cell_at(c, row, c->baseline);
    struct sample baseline = {trials->baseline,
                              cell_repeat_values(base, c->cost, trials->baseline)};
    double base_cost = cell_cost(c, base),
           base_share = percent(base_cost, c->outcomes[c->baseline].total);
    for (size_t run = 0; run < c->run_count; run++) {
        struct cell cell = cell_at(c, row, run);
        double cost = cell_cost(c, cell);
        if (!is_compared(c, run) ||
            !(larger(base_share, percent(cost, c->outcomes[run].total)) >= HOT_PCT))
            continue;
        double p =
            welch_test(baseline, (struct sample){trials->other,
                                                 cell_repeat_values(cell, c->cost, trials->other)});
        if (!is_known(p))
            continue;
        if (!row->tests) {
            row->tests = POOL_ARRAY(c->pool, struct function_test, c->run_count);
            for (size_t i = 0; i < c->run_count; i++)
                row->tests[i].p_value = ABSENT;
        }
        row->tests[run].p_value = p < SMALLEST_NUMBER ? 0 : round_ratio(p);
        bool past_rounding = fabs(difference(cost, base_cost)) > 2 * c->outcomes[run].row_rounding;
        VEC_PUSH(c->pool, trials->p_values, p);
        VEC_PUSH(c->pool, trials->tests, past_rounding ? &row->tests[run] : NULL);
    }
}

void test_functions(comparison *c)
{
    if (c->runs[c->baseline].repeats.count < 2)
        return;
    struct trials trials = {.baseline = POOL_ARRAY(c->pool, double, LIMIT_REPEATS),
                            .other = POOL_ARRAY(c->pool, double, LIMIT_REPEATS)};
    VEC_EACH (row, c->hot)
        test_row(c, &trials, *row);
    VEC_EACH (row, c->rows)
        if (!(*row)->contributes && (*row)->share >= HOT_PCT)
            test_row(c, &trials, *row);
    adjust_benjamini_hochberg(c->pool, trials.p_values.at, trials.p_values.count);
    for (size_t i = 0; i < trials.tests.count; i++)
        if (trials.tests.at[i])
            trials.tests.at[i]->significant = trials.p_values.at[i] <= SIGNIFICANCE_LEVEL;
    c->tested_functions = trials.tests.count;
}
