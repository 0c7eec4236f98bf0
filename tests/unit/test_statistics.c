/*
 * The p-values are SciPy 1.10.1's: permutation_test over all arrangements of mannwhitneyu's
 * statistic, which is exact with ties too, and ttest_ind with equal_var=False.
 */
#include "stats/statistics.h"
#include "support.h"

static const struct {
    double a[8], b[8];
    size_t a_count, b_count;
    double rank, welch;
} cases[] = {
    {{10.1, 10.4, 10.2, 10.9, 10.5},
     {11.0, 11.3, 10.8, 11.6, 11.2},
     5,
     5,
     0.015873015873,
     0.00449338455697},
    {{1, 2, 3, 4}, {5, 6, 7, 8}, 4, 4, 0.0285714285714, 0.00465921494399},
    {{1, 2, 2, 3, 3, 3}, {3, 3, 4, 4, 5}, 6, 5, 0.04329004329, 0.0177618141224},
    {{5, 5, 5, 6, 7}, {5, 5, 6, 6, 6, 9, 9}, 5, 7, 0.343434343434, 0.233427549259},
    {{2.5, 9.1, 4.4},
     {3.3, 4.5, 8.0, 1.2, 6.6, 7.1, 0.4, 5.0},
     3,
     8,
     0.921212121212,
     0.732224505335},
    {{1, 1, 1, 2}, {1, 1, 2, 1}, 4, 4, 1, 1},
    {{100.01, 100.02}, {250, 400, 310}, 2, 3, 0.2, 0.0370909372934},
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

START_TEST(p_values_agree_with_scipy)
{
    struct sample a = {cases[_i].a, cases[_i].a_count}, b = {cases[_i].b, cases[_i].b_count};
    ck_assert_double_eq_tol(rank_test(pool, a, b), cases[_i].rank, 1e-11);
    ck_assert_double_eq_tol(rank_test(pool, b, a), cases[_i].rank, 1e-11);
    ck_assert_double_eq_tol(welch_test(a, b), cases[_i].welch, 1e-10);
}
END_TEST

/* mannwhitneyu, with method="exact" and then "asymptotic". */
START_TEST(large_samples_agree_with_scipy)
{
    double a[90], b[90];
    for (int i = 0; i < 30; i++) {
        a[i] = i;
        b[i] = i + 6.5;
    }
    ck_assert_double_eq_tol(rank_test(pool, (struct sample){a, 30}, (struct sample){b, 30}),
                            0.00960368659213, 1e-11);
    for (int i = 0; i < 90; i++) {
        a[i] = i % 17;
        b[i] = i % 19 + 1;
    }
    ck_assert_double_eq_tol(rank_test(pool, (struct sample){a, 80}, (struct sample){b, 90}),
                            0.0198452458178, 1e-11);
    ck_assert_double_eq_tol(welch_test((struct sample){a, 80}, (struct sample){b, 90}),
                            0.0121151822872, 1e-10);
}
END_TEST

START_TEST(corrections_match_their_definitions)
{
    double holm[] = {0.04, 0.01, 0.03, 0.5}, hochberg[] = {0.04, 0.01, 0.03, 0.5};
    const double holm_expected[] = {0.09, 0.04, 0.09, 0.5},
                 hochberg_expected[] = {0.16 / 3, 0.04, 0.16 / 3, 0.5};
    adjust_holm(pool, holm, 4);
    adjust_benjamini_hochberg(pool, hochberg, 4);
    for (size_t i = 0; i < 4; i++) {
        ck_assert_double_eq_tol(holm[i], holm_expected[i], 1e-12);
        ck_assert_double_eq_tol(hochberg[i], hochberg_expected[i], 1e-12);
    }
}
END_TEST

void add_statistics_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, p_values_agree_with_scipy, 0, COUNT_OF(cases));
    tcase_add_test(tests, large_samples_agree_with_scipy);
    tcase_add_test(tests, corrections_match_their_definitions);
}
