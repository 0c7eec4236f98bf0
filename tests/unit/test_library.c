/* The public API. */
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
    ck_assert_uint_eq(ovdiff_series_count(c), 0);
    ck_assert_ptr_nonnull(strstr(ovdiff_summary(c), "aocc_default is probably slower"));
    ck_assert_ptr_nonnull(strstr(ovdiff_note(c, 0), "was measured once"));
    const ovdiff_finding *found = NULL;
    for (size_t i = 0; i < ovdiff_finding_count(c); i++)
        if (!strcmp(ovdiff_finding_kind(ovdiff_finding_at(c, i)), "not_wall_time"))
            found = ovdiff_finding_at(c, i);
    ck_assert_ptr_nonnull(found);
    ck_assert_str_eq(ovdiff_finding_text(found, "measure"), "profiled time");
    ck_assert_double_eq(ovdiff_finding_number(found, "runs_with_wall_time"), 0);
    ck_assert_uint_eq(ovdiff_finding_run(found), SIZE_MAX);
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

static ovdiff_profile *profile_of(const char *key, double solve, double halo)
{
    ovdiff_profile *profile = ovdiff_profile_new(NULL);
    ck_assert(ovdiff_profile_add_function(profile, "solve", "app", "solve.c:12",
                                          &(ovdiff_value){key, solve}, 1, NULL));
    ck_assert(ovdiff_profile_add_function(profile, "halo.part.0", NULL, NULL,
                                          &(ovdiff_value){key, halo}, 1, NULL));
    return profile;
}

/* Frees the inputs' profiles before it compares. */
static struct compared compare_inputs(const ovdiff_input *inputs, size_t count,
                                      const ovdiff_options *options)
{
    ovdiff_error error;
    struct compared compared = {.profiles = ovdiff_read_inputs(inputs, count, options, &error)};
    ck_assert_msg(compared.profiles, "%.300s", error.message);
    for (size_t i = 0; i < count; i++)
        ovdiff_profile_free((ovdiff_profile *)inputs[i].profile);
    compared.c = ovdiff_compare(compared.profiles, options, &error);
    ck_assert_msg(compared.c, "%.300s", error.message);
    return compared;
}

static const char *const cost_keys[] = {"time_s", "events", "samples"};

START_TEST(compares_the_callers_figures)
{
    const char *key = cost_keys[_i];
    ovdiff_profile *crashed = ovdiff_profile_new(NULL);
    ovdiff_profile_set_failed(crashed);
    const ovdiff_input inputs[] = {{.name = "old", .profile = profile_of(key, 3000, 1000)},
                                   {.name = "a=b", .profile = profile_of(key, 7000, 1000)},
                                   {.profile = crashed}};
    struct compared compared = compare_inputs(inputs, COUNT_OF(inputs), NULL);
    char *saved = written_as(compared.c, "json");
    struct compared again =
        compare_inputs(&(ovdiff_input){.bytes = saved, .size = strlen(saved)}, 1, NULL);
    const ovdiff_comparison *both[] = {compared.c, again.c};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        const ovdiff_comparison *c = both[i];
        ck_assert_str_eq(ovdiff_run_verdict(c, run_called(c, "a=b")), "slower");
        ck_assert_str_eq(ovdiff_run_verdict(c, run_called(c, "input 3")), "failed");
        ck_assert_double_eq(ovdiff_run_delta(c, 1), 4000);
        ck_assert_double_eq(ovdiff_function_value(c, function_called(c, "halo"), 0, "coverage_pct"),
                            25);
    }
    free(saved);
    compared_free(compared);
    compared_free(again);
}
END_TEST

START_TEST(gives_sources_symbols_and_explanations)
{
    ovdiff_profile *split = profile_of("time_s", 9, 1);
    ck_assert(ovdiff_profile_add_function(split, "halo.cold", NULL, NULL,
                                          &(ovdiff_value){"time_s", 2}, 1, NULL));
    const ovdiff_input inputs[] = {{.name = "old", .profile = profile_of("time_s", 3, 1)},
                                   {.name = "new", .profile = split}};
    struct compared compared = compare_inputs(inputs, COUNT_OF(inputs), NULL);
    const ovdiff_comparison *c = compared.c;
    ck_assert_uint_eq(ovdiff_run_baseline(c, 1), 0);
    ck_assert_double_eq(ovdiff_run_delta_pct(c, 1), 200);
    ck_assert_str_eq(ovdiff_function_source(c, function_called(c, "solve")), "solve.c:12");
    ck_assert_uint_ge(ovdiff_explanation_count(c), 1);
    ck_assert_ptr_nonnull(strstr(ovdiff_explanation(c, 0), "solve"));
    ovdiff_symbol heaviest;
    size_t count;
    ck_assert(
        ovdiff_function_symbols(c, function_called(c, "halo"), 1, &heaviest, 1, &count, NULL));
    ck_assert_uint_eq(count, 2);
    ck_assert_str_eq(heaviest.name, "halo.cold");
    ck_assert_double_eq(heaviest.cost, 2);
    compared_free(compared);
}
END_TEST

START_TEST(profiles_of_one_name_are_repeats)
{
    ovdiff_input inputs[10];
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        ovdiff_profile *profile = profile_of("time_s", 3, 1);
        double wall_time = (i % 2 ? 6 : 5) + (double)i / 100;
        ck_assert(ovdiff_profile_set_figure(profile, "wall_time_s", wall_time, NULL));
        ck_assert(ovdiff_profile_set_fact(profile, "compiler", i % 2 ? "icx" : "gcc", NULL));
        ck_assert(ovdiff_profile_set_parameter(profile, "opt", i % 2 ? "-O3" : "", NULL));
        ck_assert(!ovdiff_profile_set_parameter(profile, "", "x", NULL));
        inputs[i] = (ovdiff_input){.name = i % 2 ? "new" : "old", .profile = profile};
    }
    struct compared compared = compare_inputs(inputs, COUNT_OF(inputs), NULL);
    const ovdiff_comparison *c = compared.c;
    ck_assert_str_eq(ovdiff_basis(c), "wall_time");
    ck_assert_uint_eq(ovdiff_run_count(c), 2);
    ck_assert_double_eq_tol(ovdiff_run_total(c, 1), 6.05, 1e-9);
    ck_assert_str_eq(ovdiff_run_parameter_name(c, 1, 0), "opt");
    ck_assert_ptr_null(ovdiff_run_parameter_name(c, 1, 1));
    ck_assert_str_eq(ovdiff_run_parameter(c, 1, "opt"), "-O3");
    ck_assert_ptr_null(ovdiff_run_parameter(c, 1, "cc"));
    ovdiff_interval pct = ovdiff_run_interval(c, 1); /* about 20.04, give or take 1 */
    ck_assert(pct.low > 18.5 && pct.low < 19.5 && pct.high > 20.5 && pct.high < 21.5);
    ck_assert_double_nan(ovdiff_run_interval(c, 0).low);
    char *saved = written_as(c, "json");
    ck_assert_ptr_nonnull(strstr(saved, "icx"));
    free(saved);
    compared_free(compared);
}
END_TEST

#define SCAN_POINT(cc, threads, time)                                                              \
    "{\"command\":\"" cc threads "\",\"mean\":" time ",\"times\":[" time "," time "," time         \
    "],\"parameters\":{\"cc\":\"" cc "\",\"threads\":\"" threads "\"}}"

static const char scan[] = "{\"results\":[" SCAN_POINT("gcc", "1", "8") "," SCAN_POINT(
    "gcc", "4", "4") "," SCAN_POINT("icx", "1", "9") "," SCAN_POINT("icx", "4", "1") "]}";

START_TEST(walks_a_scaling_study)
{
    struct compared study = compare_text(scan, (const char *[]){"scale", "threads", NULL});
    double low, high;
    ck_assert_str_eq(ovdiff_run_group(study.c, 1), "gcc");
    ck_assert_double_eq(ovdiff_run_speedup(study.c, 1, &low, &high), 2);
    ck_assert(low <= 2 && 2 <= high && high - low < 0.5);
    ck_assert_double_eq(ovdiff_run_efficiency_pct(study.c, 1, NULL, NULL), 50);
    ck_assert_uint_eq(ovdiff_overall_count(study.c), 0);
    compared_free(study);
}
END_TEST

START_TEST(walks_groups)
{
    struct compared groups = compare_text(scan, (const char *[]){"by", "threads", NULL});
    ck_assert_str_eq(ovdiff_run_group(groups.c, 1), "threads=4");
    ck_assert_uint_eq(ovdiff_overall_count(groups.c), 2);
    ck_assert_str_eq(ovdiff_overall_name(groups.c, 0), "icx");
    ck_assert_double_eq(ovdiff_overall_mean(groups.c, 0), 3);
    ck_assert_double_nan(ovdiff_run_speedup(groups.c, 1, NULL, NULL));
    compared_free(groups);
}
END_TEST

START_TEST(walks_a_history)
{
    static const char *const nights[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
    ovdiff_input inputs[COUNT_OF(nights)];
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        inputs[i] = (ovdiff_input){
            .path = nights[i],
            .profile = profile_of("time_s", i < 6 ? 9 : 14, 1 + (double)(i % 3) / 100)};
    ovdiff_options *options = ovdiff_options_new(NULL);
    ck_assert(ovdiff_options_set(options, "history", NULL, NULL));
    struct compared compared = compare_inputs(inputs, COUNT_OF(inputs), options);
    const ovdiff_comparison *c = compared.c;
    ck_assert_uint_eq(ovdiff_point_count(c), 10);
    ck_assert_uint_eq(ovdiff_series_count(c), 1);
    ck_assert_ptr_nonnull(ovdiff_series_name(c, 0));
    ck_assert_double_eq(ovdiff_series_total(c, 0, 6), 15);
    ck_assert_uint_eq(ovdiff_step_count(c, 0), 1);
    ck_assert_str_eq(ovdiff_point_name(c, ovdiff_step_point(c, 0, 0)), "g");
    ck_assert_double_eq_tol(ovdiff_step_delta_pct(c, 0, 0), 50, 0.2);
    compared_free(compared);
    ovdiff_options_free(options);
}
END_TEST

START_TEST(reads_bytes_beside_a_file)
{
    const char stacks[] = "main;solve 7\nnot read";
    const ovdiff_input inputs[] = {{.path = FIXTURE("stacks.folded")},
                                   {.path = "no/such/file", .bytes = stacks, .size = 13}};
    struct compared compared = compare_inputs(inputs, COUNT_OF(inputs), NULL);
    ck_assert_double_eq(ovdiff_run_total(compared.c, run_called(compared.c, "file")), 7);
    compared_free(compared);
}
END_TEST

static void assert_refused(ovdiff_input input, const char *message)
{
    ovdiff_error error;
    ck_assert_ptr_null(ovdiff_read_inputs(&input, 1, NULL, &error));
    ck_assert_msg(strstr(error.message, message), "%.300s", error.message);
    ovdiff_profile_free((ovdiff_profile *)input.profile);
}

START_TEST(refuses_figures_that_cannot_be)
{
    ovdiff_profile *profile = profile_of("time_s", 3, 1);
    ck_assert(!ovdiff_profile_set_figure(profile, "wall_time_s", -1, NULL));
    ck_assert(!ovdiff_profile_set_figure(profile, "wall_time_s", INFINITY, NULL));
    ck_assert(!ovdiff_profile_set_figure(profile, "parts", 1, NULL));
    ck_assert(!ovdiff_profile_set_fact(profile, "colour", "red", NULL));
    ck_assert(!ovdiff_profile_add_function(profile, "", NULL, NULL, NULL, 0, NULL));
    ck_assert(
        !ovdiff_profile_add_function(profile, "f", NULL, NULL, &(ovdiff_value){"ms", 1}, 1, NULL));
    ck_assert(ovdiff_profile_set_figure(profile, "profiled_time_s", 3, NULL));
    assert_refused((ovdiff_input){.name = "mine", .profile = profile},
                   "mine: the functions' time_s adds up to 4, of a total of 3");
    profile = profile_of("events", 3, 1);
    ck_assert(ovdiff_profile_set_figure(profile, "cpu_time_s", 3, NULL));
    assert_refused((ovdiff_input){.profile = profile}, "input 1: solve has no time_s");
    assert_refused((ovdiff_input){.profile = ovdiff_profile_new(NULL)}, "neither a total nor");
    assert_refused((ovdiff_input){.bytes = ""}, "input 1: it is empty");
    assert_refused((ovdiff_input){.name = "nothing"}, "expected a path, bytes or a profile");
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
        bool names_another_input = i && !strcmp(formats[_i], "html");
        ck_assert(names_another_input || !strcmp(text, expected));
        free(text);
        compared_free(again[i]);
    }
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    free(expected);
    free(saved);
    compared_free(plain);
}
END_TEST

/* It keeps the message of a failure, and stops the recording in its fourth round. */
static bool watch_recording(const ovdiff_record_status *status, void *message)
{
    if (status->message)
        snprintf(message, BUFSIZ, "%s", status->message);
    return status->repeat < 4;
}

START_TEST(a_sweep_that_is_stopped_returns_its_rounds)
{
    ck_assert(!setenv("PATH", SOURCE_ROOT "/tests/unit/bin:/usr/bin:/bin", true));
    ovdiff_error error;
    ovdiff_options *options = ovdiff_options_new(&error);
    ck_assert(ovdiff_options_set(options, "parameter-list", "way true,false", &error));
    ck_assert(ovdiff_options_set(options, "repeats", "10000", &error));
    char message[BUFSIZ] = "";
    ovdiff_profiles *profiles = ovdiff_record((const char *[]){"echo said >&2; {way}"}, 1, options,
                                              watch_recording, message, &error);
    ck_assert_msg(profiles, "%.300s", error.message);
    ck_assert_str_eq(message, "false exited with status 1\n  said");
    ovdiff_comparison *c = ovdiff_compare(profiles, options, &error);
    ck_assert_str_eq(ovdiff_run_verdict(c, run_called(c, "false")), "failed");
    char *report = written_as(c, "text");
    ck_assert(strstr(report, "was cut off after"));
    free(report);
    compared_free((struct compared){profiles, c});
    ovdiff_options_free(options);
}
END_TEST

void add_library_tests(TCase *tests)
{
    tcase_add_loop_test(tests, ranks_tealeaf, 0, COUNT_OF(ranking));
    tcase_add_test(tests, walks_tealeaf);
    tcase_add_test(tests, errors_are_values);
    tcase_add_loop_test(tests, compares_the_callers_figures, 0, COUNT_OF(cost_keys));
    tcase_add_test(tests, gives_sources_symbols_and_explanations);
    tcase_add_test(tests, profiles_of_one_name_are_repeats);
    tcase_add_test(tests, walks_a_history);
    tcase_add_test(tests, walks_a_scaling_study);
    tcase_add_test(tests, walks_groups);
    tcase_add_test(tests, reads_bytes_beside_a_file);
    tcase_add_test(tests, refuses_figures_that_cannot_be);
    tcase_add_test(tests, a_sweep_that_is_stopped_returns_its_rounds);
    tcase_add_test(tests, threads_share_a_comparison);
    if (setlocale(LC_ALL, comma_locale) || getenv("OVDIFF_NEED_TOOLS"))
        tcase_add_loop_test(tests, the_callers_locale_changes_nothing, 0, COUNT_OF(formats));
    else
        fprintf(stderr, "SKIPPED the locale tests: %s is not installed\n", comma_locale);
    setlocale(LC_ALL, "C");
}
