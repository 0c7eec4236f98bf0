/* The public API, on the TeaLeaf report. */
#include "support.h"

#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

static const struct {
    const char *name, *verdict;
    double total;
} ranking[] = {
    {"icx_9", "tie", 158.78},       {"orig_default", "baseline", 158.84},
    {"gcc_2", "tie", 158.92},       {"aocc_5", "tie", 161.01},
    {"gcc_default", "tie", 161.62}, {"aocc_default", "slower", 168.33},
};

START_TEST(ranks_tealeaf)
{
    struct compared compared = compare_file(TEALEAF, NULL);
    const ovdiff_comparison *c = compared.c;
    size_t run = run_called(c, ranking[_i].name);
    ck_assert_uint_eq(ovdiff_run_rank(c, run), _i + 1);
    ck_assert_str_eq(ovdiff_run_verdict(c, run), ranking[_i].verdict);
    ck_assert_double_eq_tol(ovdiff_run_total(c, run), ranking[_i].total, 0.04);
    double sum = 0;
    for (size_t i = 0; i < ovdiff_contribution_count(c); i++)
        sum +=
            isnan(ovdiff_contribution_delta(c, i, run)) ? 0 : ovdiff_contribution_delta(c, i, run);
    ck_assert_double_eq_tol(sum, ovdiff_run_delta(c, run), 1e-9);
    compared_free(compared);
}
END_TEST

START_TEST(walks_tealeaf)
{
    struct compared compared =
        compare_file(TEALEAF, (const char *[]){"fail-on-regression", NULL, NULL});
    const ovdiff_comparison *c = compared.c;
    size_t run = run_called(c, "aocc_default"), function = function_called(c, "cg_calc_w");
    ck_assert_str_eq(ovdiff_basis(c), "profiled_time");
    ck_assert_str_eq(ovdiff_unit(c), "s");
    ck_assert_ptr_nonnull(strstr(ovdiff_summary(c), "aocc_default is probably slower"));
    ck_assert_ptr_nonnull(strstr(ovdiff_note(c, ovdiff_note_count(c) - 1), "is not wall time"));
    ck_assert_str_eq(ovdiff_function_module(c, function), "binary");
    ck_assert_double_eq(ovdiff_function_value(c, function, run, "gflops"), 615.44);
    ck_assert_double_nan(ovdiff_function_value(c, function, run, "samples"));
    ck_assert_double_nan(
        ovdiff_function_value(c, function_called(c, "gomp_barrier_wait"), run, "time_s"));
    ck_assert_str_eq(ovdiff_contribution_name(c, 3), "OpenMP runtime");
    ck_assert_double_eq(ovdiff_contribution_delta(c, 3, run), 2.84);
    const char *reason;
    ck_assert_int_eq(ovdiff_gate(c, &reason), OVDIFF_GATE_FAILED);
    ck_assert_str_eq(reason, "aocc_default is slower");
    compared_free(compared);
}
END_TEST

START_TEST(errors_are_values)
{
    ovdiff_error error;
    const char *missing = "/no/such/profile";
    ck_assert_ptr_null(ovdiff_read(&missing, 1, NULL, &error));
    ck_assert_int_eq(error.kind, OVDIFF_ERROR_INPUT);
    ck_assert_str_eq(error.message, "/no/such/profile: No such file or directory");
    ck_assert_ptr_null(ovdiff_read(&missing, 1, NULL, NULL));
    ck_assert_ptr_null(ovdiff_format_find("yaml", NULL, &error));
    ovdiff_options *options = ovdiff_options_new(&error);
    ck_assert(!ovdiff_options_set(options, "colour", "never", &error));
    ck_assert_int_eq(error.kind, OVDIFF_ERROR_OPTION);
    ovdiff_options_free(options);
}
END_TEST

static void *write_json(void *comparison)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    ovdiff_write(comparison, ovdiff_format_find("json", NULL, NULL), stream, NULL, NULL);
    fclose(stream);
    return text;
}

START_TEST(threads_share_a_comparison)
{
    struct compared compared = compare_file(TEALEAF, NULL);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, write_json, compared.c), 0);
    char *ours = written_as(compared.c, "json");
    void *theirs;
    pthread_join(thread, &theirs);
    ck_assert(!strcmp(ours, theirs));
    free(ours);
    free(theirs);
    compared_free(compared);
}
END_TEST

static const char *const formats[] = {
    "text", "json", "csv", "markdown", "html", "bencher", "github-benchmark", "prometheus"};
static const char comma_locale[] = "de_DE.UTF-8";

START_TEST(the_callers_locale_changes_nothing)
{
    const char *const settings[] = {"threshold", "2.5", NULL};
    struct compared plain = compare_file(TEALEAF, settings);
    char *expected = written_as(plain.c, formats[_i]), *saved = written_as(plain.c, "json");
    ck_assert_ptr_nonnull(setlocale(LC_ALL, comma_locale));
    struct compared again[] = {compare_file(TEALEAF, settings), compare_text(saved, settings)};
    for (size_t i = 0; i < COUNT_OF(again); i++) {
        char *text = written_as(again[i].c, formats[_i]);
        ck_assert(!strcmp(text, expected));
        free(text);
        compared_free(again[i]);
    }
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    free(expected);
    free(saved);
    compared_free(plain);
}
END_TEST

void add_library_tests(TCase *tests)
{
    tcase_add_loop_test(tests, ranks_tealeaf, 0, COUNT_OF(ranking));
    tcase_add_test(tests, walks_tealeaf);
    tcase_add_test(tests, errors_are_values);
    tcase_add_test(tests, threads_share_a_comparison);
    if (setlocale(LC_ALL, comma_locale) || getenv("OVDIFF_NEED_TOOLS"))
        tcase_add_loop_test(tests, the_callers_locale_changes_nothing, 0, COUNT_OF(formats));
    else
        fprintf(stderr, "SKIPPED the locale tests: %s is not installed\n", comma_locale);
    setlocale(LC_ALL, "C");
}
