/* Welch's p-values are those of SciPy 1.10.1's ttest_ind, with equal_var=False. */
#include "base/number.h"
#include "stats/statistics.h"
#include "support.h"

static const struct {
    double a[8], b[8];
    size_t a_count, b_count;
    double p_value;
} cases[] = {
    {{10.1, 10.4, 10.2, 10.9, 10.5}, {11.0, 11.3, 10.8, 11.6, 11.2}, 5, 5, 0.00449338455697},
    {{1, 2, 3, 4}, {5, 6, 7, 8}, 4, 4, 0.00465921494399},
    {{1, 2, 2, 3, 3, 3}, {3, 3, 4, 4, 5}, 6, 5, 0.0177618141224},
    {{5, 5, 5, 6, 7}, {5, 5, 6, 6, 6, 9, 9}, 5, 7, 0.233427549259},
    {{2.5, 9.1, 4.4}, {3.3, 4.5, 8.0, 1.2, 6.6, 7.1, 0.4, 5.0}, 3, 8, 0.732224505335},
    {{1, 1, 1, 2}, {1, 1, 2, 1}, 4, 4, 1},
};

static struct pool *pool;

static void do_nothing(struct pool *unused, void *context)
{
    (void)unused;
    (void)context;
}

static void set_up(void)
{
    pool = pool_build(do_nothing, NULL, NULL);
}

static void tear_down(void)
{
    pool_free(pool);
}

static double welch_p_value(struct sample a, struct sample b)
{
    struct estimate estimate = estimate_difference(pool, a, b, &(index_pairs){0}, INFINITY);
    return estimate_p_value(&estimate);
}

START_TEST(p_values_agree_with_scipy)
{
    struct sample a = {cases[_i].a, cases[_i].a_count}, b = {cases[_i].b, cases[_i].b_count};
    ck_assert_double_eq_tol(welch_p_value(a, b), cases[_i].p_value, 1e-10);
    ck_assert_double_eq_tol(welch_p_value(b, a), cases[_i].p_value, 1e-10);
}
END_TEST

START_TEST(large_samples_agree_with_scipy)
{
    double a[90], b[90];
    for (int i = 0; i < 90; i++) {
        a[i] = i % 17;
        b[i] = i % 19 + 1;
    }
    ck_assert_double_eq_tol(welch_p_value((struct sample){a, 80}, (struct sample){b, 90}),
                            0.0121151822872, 1e-10);
}
END_TEST

START_TEST(quantiles_agree_with_the_tables)
{
    const double table[][2] = {
        {1, 12.706205}, {2, 4.302653}, {5, 2.570582}, {100, 1.983972}, {10000, 1.960201}};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        ck_assert_double_eq_tol(student_quantile(0.05, table[i][0]), table[i][1], 1e-6);
}
END_TEST

/* Student's sleep data (1908) give t = 4.0621 and p = 0.002833. */
START_TEST(pairs_are_compared_by_their_differences)
{
    const double a[] = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0},
                 b[] = {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
    index_pairs pairs = {0};
    for (uint32_t i = 0; i < COUNT_OF(a); i++)
        VEC_PUSH(pool, pairs, (struct index_pair){i, i});
    struct estimate estimate =
        estimate_difference(pool, (struct sample){a, 10}, (struct sample){b, 10}, &pairs, INFINITY);
    ck_assert_double_eq_tol(estimate.difference, 1.58, 1e-12);
    ck_assert_double_eq_tol(estimate_half_width(&estimate), 0.879886, 1e-6);
    ck_assert_double_eq_tol(estimate_p_value(&estimate), 0.002833, 1e-6);
}
END_TEST

START_TEST(the_correction_matches_its_definition)
{
    double p_values[] = {0.04, 0.01, 0.03, 0.5};
    const double expected[] = {0.16 / 3, 0.04, 0.16 / 3, 0.5};
    adjust_benjamini_hochberg(pool, p_values, 4);
    for (size_t i = 0; i < 4; i++)
        ck_assert_double_eq_tol(p_values[i], expected[i], 1e-12);
}
END_TEST

void add_statistics_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, p_values_agree_with_scipy, 0, COUNT_OF(cases));
    tcase_add_test(tests, large_samples_agree_with_scipy);
    tcase_add_test(tests, quantiles_agree_with_the_tables);
    tcase_add_test(tests, pairs_are_compared_by_their_differences);
    tcase_add_test(tests, the_correction_matches_its_definition);
}
