/*
 * Simulated recordings, stopped by the real rule and judged by the real gates. Each round is drawn
 * from the real timings in fixtures/rounds. OVDIFF_TRIALS asks for more trials, and prints the
 * rates.
 */
#include "compare/precision.h"
#include "report/comparison.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_BUILDS = 20,
    MOST_ROUNDS = 75, /* Two builds of these programs fill the default --max-time with this many. */
    SAMPLES_PER_SECOND = 997,
    DOUBLING_FUNCTION = 3
};

static const char *const noise_files[] = {
    FIXTURE("rounds/lua-in-turns.csv"), FIXTURE("rounds/lulesh-in-turns.csv"),
    FIXTURE("rounds/lua-lockstep.csv"), FIXTURE("rounds/lulesh-lockstep.csv")};

/* These percentages make an interpreter's profile, with many functions near the gate's floor. */
static const double shares[] = {40,  12,  8,   5,   4, 4, 3, 3, 2, 2, 2,   2,
                                1.5, 1.5, 1.5, 1.5, 1, 1, 1, 1, 1, 1, 0.5, 0.5};

struct experiment {
    size_t builds;
    double factors[MOST_BUILDS]; /* Each build's true time is the baseline's times its factor. */
    bool gates_functions, function_doubles;

    double noise[64][2];
    size_t noise_count;
    unsigned short random[3];

    /* These count the trials, by what became of the second build. */
    double trials, covered, slower, passed, failed, has_winner;
    double rounds[MOST_BUILDS];
};

static double draw_poisson(struct experiment *x, double mean)
{
    double count = 0, time = -log(erand48(x->random));
    while (time < mean) {
        count++;
        time -= log(erand48(x->random));
    }
    return count;
}

static void add_samples(struct experiment *x, struct profile *profile, double seconds, bool doubles)
{
    double counts[COUNT_OF(shares)], total = 0;
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        double share = shares[i] * (doubles && i == DOUBLING_FUNCTION ? 2 : 1);
        total += counts[i] = draw_poisson(x, seconds * SAMPLES_PER_SECOND * share / 100);
    }
    for (uint32_t i = 0; i < COUNT_OF(shares); i++) {
        struct values values;
        values_clear(&values);
        values.of[METRIC_COVERAGE] = 100 * counts[i] / total;
        values.of[METRIC_WALL_TIME] = counts[i] / SAMPLES_PER_SECOND;
        profile_add_row(profile, i, &values);
    }
    profile->figures[FIGURE_SAMPLES] = total;
    profile->figures[FIGURE_SAMPLING_ERROR] = 100 / sqrt(total);
}

static ovdiff_profiles no_rounds_yet(struct pool *pool, const struct experiment *x)
{
    ovdiff_profiles profiles = {.pool = pool, .symbols = symbols_new(pool)};
    for (size_t i = 0; x->gates_functions && i < COUNT_OF(shares); i++)
        symbols_add(profiles.symbols, span_of(pool_printf(pool, "f%zu", i)), NO_MODULE, NO_SPAN);
    for (size_t i = 0; i < x->builds; i++) {
        const char *name = pool_printf(pool, "build%zu", i);
        VEC_PUSH(pool, profiles.runs, (struct run){.name = name, .label = name, .origin = name});
    }
    return profiles;
}

/* Tells whether any build took part. */
static bool add_round(struct experiment *x, ovdiff_profiles *profiles, size_t round,
                      const struct progress *progress)
{
    const double *times = x->noise[nrand48(x->random) % x->noise_count];
    size_t side = (size_t)nrand48(x->random) >> 8;
    bool any_ran = false;
    for (size_t i = 0; i < profiles->runs.count; i++) {
        if (progress && progress[i].is_settled)
            continue;
        /* The files have two builds, so each further one borrows the ratio of another round. */
        const double *other = i < 2 ? times : x->noise[nrand48(x->random) % x->noise_count];
        size_t own = i < 2 ? (side + i) % 2 : ((size_t)nrand48(x->random) >> 8) % 2;
        double seconds = sqrt(times[0] * times[1] * other[own] / other[1 - own]);
        struct profile *profile = profile_new(profiles->pool);
        profile->figures[FIGURE_WALL_TIME] = seconds * x->factors[i];
        profile->facts[FACT_ROUND] = pool_printf(profiles->pool, "%zu", round);
        if (x->gates_functions)
            add_samples(x, profile, seconds, x->function_doubles && i == 1);
        VEC_PUSH(profiles->pool, profiles->runs.at[i].repeats, profile);
        x->rounds[i]++;
        any_ran = true;
    }
    return any_ran;
}

static void run_trial(struct pool *pool, void *context)
{
    struct experiment *x = context;
    ovdiff_options options = *options_or_defaults(NULL);
    options.fail_on_regression = !x->function_doubles;
    options.function_threshold = x->gates_functions ? 50 : ABSENT;
    ovdiff_profiles profiles = no_rounds_yet(pool, x);
    const struct progress *progress = NULL;
    for (size_t round = 1; round <= MOST_ROUNDS && add_round(x, &profiles, round, progress);
         round++)
        progress = precision_check(pool, &profiles, &options, 2);
    ovdiff_comparison *c = ovdiff_compare(&profiles, &options, NULL);
    const struct outcome *outcomes = c->diff.ranking.outcomes;
    double truth = 100 * (x->factors[1] - 1);
    x->covered += outcomes[1].change.interval_pct.low <= truth &&
                  truth <= outcomes[1].change.interval_pct.high;
    x->slower += outcomes[1].change.verdict == VERDICT_SLOWER;
    x->passed += c->gate.result == OVDIFF_GATE_PASSED;
    x->failed += c->gate.result == OVDIFF_GATE_FAILED;
    x->has_winner +=
        strstr(c->sentences.summary, "faster than") || strstr(c->sentences.summary, "fastest");
    ovdiff_comparison_free(c);
}

static void run_experiment(struct experiment *x, size_t file, size_t trials)
{
    FILE *stream = fopen(noise_files[file], "r");
    char line[64], *rest;
    ck_assert_ptr_nonnull(fgets(line, sizeof line, stream));
    for (; fgets(line, sizeof line, stream); x->noise_count++) {
        x->noise[x->noise_count][0] = strtod(line, &rest);
        x->noise[x->noise_count][1] = strtod(rest + 1, NULL);
    }
    fclose(stream);
    x->random[1] = 2027;
    const char *asked = getenv("OVDIFF_TRIALS");
    for (trials = asked ? strtoul(asked, NULL, 10) : trials; x->trials < (double)trials;
         x->trials++)
        ck_assert(pool_run(run_trial, x, NULL));
    if (asked)
        printf("%s, %zu builds, factor %.2f: covered %.3f, slower %.3f, passed %.3f, failed %.3f, "
               "winner %.3f, %.1f rounds\n",
               strrchr(noise_files[file], '/') + 1, x->builds, x->factors[1],
               x->covered / x->trials, x->slower / x->trials, x->passed / x->trials,
               x->failed / x->trials, x->has_winner / x->trials, x->rounds[1] / x->trials);
}

START_TEST(the_interval_holds_the_truth_and_3_percent_is_found)
{
    struct experiment x = {.builds = 2, .factors = {1, 1.03}};
    run_experiment(&x, _i, 500);
    ck_assert_double_ge(x.covered / x.trials, 0.92);
    ck_assert_double_ge(x.slower / x.trials, 0.85);
}
END_TEST

START_TEST(a_slowdown_of_8_percent_is_always_found)
{
    struct experiment x = {.builds = 2, .factors = {1, 1.08}};
    run_experiment(&x, _i, 100);
    ck_assert_double_eq(x.failed, x.trials);
}
END_TEST

START_TEST(identical_builds_pass_both_gates)
{
    struct experiment x = {.builds = 2, .factors = {1, 1}, .gates_functions = true};
    run_experiment(&x, _i, 400);
    ck_assert_double_ge(x.passed / x.trials, 0.95);
}
END_TEST

START_TEST(a_function_with_5_percent_that_doubles_is_always_found)
{
    struct experiment x = {
        .builds = 2, .factors = {1, 1.05}, .gates_functions = true, .function_doubles = true};
    run_experiment(&x, _i, 40);
    ck_assert_double_eq(x.failed, x.trials);
}
END_TEST

START_TEST(many_identical_builds_have_no_winner)
{
    struct experiment x = {.builds = 10, .factors = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1}};
    run_experiment(&x, 0, 60);
    ck_assert_double_le(x.has_winner / x.trials, 0.05);
    ck_assert_double_ge(x.passed / x.trials, 0.95);
}
END_TEST

START_TEST(only_the_close_builds_go_on)
{
    struct experiment x = {.builds = 4, .factors = {1, 0.5, 0.505, 2}};
    run_experiment(&x, 0, 40);
    ck_assert_double_lt(fmax(x.rounds[0], x.rounds[3]) / x.trials, LEAST_ROUNDS + 1);
    ck_assert_double_gt(fmin(x.rounds[1], x.rounds[2]) / x.trials, LEAST_ROUNDS + 3);
}
END_TEST

void add_precision_tests(TCase *tests)
{
    int files = COUNT_OF(noise_files);
    tcase_add_loop_test(tests, the_interval_holds_the_truth_and_3_percent_is_found, 0, files);
    tcase_add_loop_test(tests, a_slowdown_of_8_percent_is_always_found, 0, files);
    tcase_add_loop_test(tests, identical_builds_pass_both_gates, 0, files);
    tcase_add_loop_test(tests, a_function_with_5_percent_that_doubles_is_always_found, 0, files);
    tcase_add_test(tests, many_identical_builds_have_no_winner);
    tcase_add_test(tests, only_the_close_builds_go_on);
}
