/* What must hold for any table. Each loop index seeds one. */
#include "support.h"

#include <math.h>
#include <stdlib.h>

enum {
    SEEDS = 40,
    RUNS = 4,
    ROWS = 30
};

static const char *const run_names[RUNS] = {"a", "b", "c", "d"};
static const char *const metric_keys[] = {"time_s", "coverage_pct", "gflops", "deviation_time_s"};

struct table {
    char symbols[ROWS][64];
    int time[ROWS][RUNS]; /* in hundredths; negative where the run lacks the symbol */
    int rate[ROWS][RUNS];
    size_t row_order[ROWS], run_order[RUNS];
};

static int draw(uint64_t *state, int limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (uint64_t)limit);
}

static void shuffle(uint64_t *state, size_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t other = (size_t)draw(state, (int)i + 1);
        order[i] = i == other ? i : order[other];
        order[other] = i;
    }
}

static struct table random_table(uint64_t seed, uint64_t order_seed)
{
    static const char *const forms[] = {
        "f%d\tbinary",    "f%d._omp_fn.0\tbinary", "f%d(int) [clone .cold]\tbinary",
        "f%d\tlibx.so.1", "gomp_%d\tlibgomp.so.1", "MPI_%d\tbinary"};
    struct table table;
    for (size_t row = 0; row < ROWS; row++) {
        snprintf(table.symbols[row], sizeof table.symbols[row], forms[row % COUNT_OF(forms)],
                 (int)(row / COUNT_OF(forms)));
        for (size_t run = 0; run < RUNS; run++) {
            table.time[row][run] = row && !draw(&seed, 3)
                                       ? -1
                                       : (row ? 0 : 100) + draw(&seed, draw(&seed, 2) ? 3 : 5000);
            table.rate[row][run] = draw(&seed, 70000);
        }
    }
    shuffle(&order_seed, table.row_order, ROWS);
    shuffle(&order_seed, table.run_order, RUNS);
    return table;
}

static void put_cell(FILE *stream, const struct table *table, size_t row, size_t run, size_t metric)
{
    double total = 0, time = table->time[row][run], rate = table->rate[row][run];
    for (size_t i = 0; i < ROWS; i++)
        total += fmax(0, table->time[i][run]);
    const double hundredths[] = {time, 10000 * time / total, rate, rate / 700};
    fprintf(stream, time < 0 ? "\tNA" : "\t%.2f", hundredths[metric] / 100);
}

static struct compared compare_table(struct table table, const char *baseline, const char *grouping)
{
    char text[8192];
    FILE *stream = fmemopen(text, sizeof text, "w");
    fputs("Name\tModule\tTime (s)\tCoverage (%)\tGFLOP/s\tDeviation (time)\nName\tModule", stream);
    for (size_t column = 0; column < RUNS * COUNT_OF(metric_keys); column++)
        fprintf(stream, "\t%s", run_names[table.run_order[column % RUNS]]);
    for (size_t i = 0; i < ROWS; i++) {
        fprintf(stream, "\n%s", table.symbols[table.row_order[i]]);
        for (size_t column = 0; column < RUNS * COUNT_OF(metric_keys); column++)
            put_cell(stream, &table, table.row_order[i], table.run_order[column % RUNS],
                     column / RUNS);
    }
    fclose(stream);
    return compare_text(text, (const char *[]){"baseline", baseline, "group-by", grouping, NULL});
}

static bool same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static double known(double value)
{
    return isnan(value) ? 0 : value;
}

START_TEST(swapping_the_baseline_negates_each_delta)
{
    struct table table = random_table((uint64_t)_i, 0);
    struct compared from_a = compare_table(table, "a", "function"),
                    from_b = compare_table(table, "b", "function");
    size_t a = run_called(from_a.c, "a"), b = run_called(from_a.c, "b");
    ck_assert_double_eq(ovdiff_run_delta(from_a.c, b), -ovdiff_run_delta(from_b.c, a));
    for (size_t i = 0; i < ovdiff_contribution_count(from_a.c); i++) {
        ck_assert_str_eq(ovdiff_contribution_name(from_a.c, i),
                         ovdiff_contribution_name(from_b.c, i));
        ck_assert(same(ovdiff_contribution_delta(from_a.c, i, b),
                       -ovdiff_contribution_delta(from_b.c, i, a)));
    }
    compared_free(from_a);
    compared_free(from_b);
}
END_TEST

START_TEST(the_order_of_rows_and_runs_changes_no_figure)
{
    struct compared one = compare_table(random_table((uint64_t)_i, 1), "a", "function");
    struct compared other =
        compare_table(random_table((uint64_t)_i, 2 + (uint64_t)_i), "a", "function");
    ck_assert_uint_eq(ovdiff_function_count(one.c), ovdiff_function_count(other.c));
    for (size_t run = 0; run < RUNS; run++) {
        size_t twin = run_called(other.c, ovdiff_run_name(one.c, run));
        ck_assert_double_eq(ovdiff_run_total(one.c, run), ovdiff_run_total(other.c, twin));
        ck_assert_uint_eq(ovdiff_run_rank(one.c, run), ovdiff_run_rank(other.c, twin));
        for (size_t i = 0; i < ovdiff_function_count(one.c) * COUNT_OF(metric_keys); i++) {
            const char *key = metric_keys[i % COUNT_OF(metric_keys)];
            size_t function = i / COUNT_OF(metric_keys);
            ck_assert(same(ovdiff_function_value(one.c, function, run, key),
                           ovdiff_function_value(other.c, function, twin, key)));
        }
        for (size_t i = 0; i < ovdiff_contribution_count(one.c); i++)
            ck_assert(same(ovdiff_contribution_delta(one.c, i, run),
                           ovdiff_contribution_delta(other.c, i, twin)));
    }
    compared_free(one);
    compared_free(other);
}
END_TEST

START_TEST(every_grouping_has_the_same_totals)
{
    static const char *const groupings[] = {"function", "symbol", "source", "module", "category"};
    struct table table = random_table((uint64_t)_i, 0);
    for (size_t i = 0; i < COUNT_OF(groupings); i++) {
        struct compared compared = compare_table(table, "a", groupings[i]);
        for (size_t run = 0; run < RUNS; run++) {
            double expected = 0, listed = 0, explained = 0;
            for (size_t row = 0; row < ROWS; row++)
                expected += fmax(0, table.time[row][table.run_order[run]]) / 100;
            for (size_t row = 0; row < ovdiff_function_count(compared.c); row++)
                listed += known(ovdiff_function_value(compared.c, row, run, "time_s"));
            for (size_t term = 0; term < ovdiff_contribution_count(compared.c); term++)
                explained += known(ovdiff_contribution_delta(compared.c, term, run));
            ck_assert_double_eq_tol(listed, expected, 1e-9);
            ck_assert_double_eq_tol(ovdiff_run_total(compared.c, run), expected,
                                    0.001 * expected + 0.01);
            ck_assert_double_eq_tol(explained, ovdiff_run_delta(compared.c, run), 1e-9);
        }
        compared_free(compared);
    }
}
END_TEST

START_TEST(saved_json_reads_back_to_the_same_bytes)
{
    struct compared first = compare_table(random_table((uint64_t)_i, 0), "b", "function");
    char *saved = written_as(first.c, "json");
    struct compared second = compare_text(saved, (const char *[]){"baseline", "b", NULL});
    char *again = written_as(second.c, "json");
    ck_assert(!strcmp(saved, again));
    free(saved);
    free(again);
    compared_free(first);
    compared_free(second);
}
END_TEST

void add_property_tests(TCase *tests)
{
    tcase_add_loop_test(tests, swapping_the_baseline_negates_each_delta, 0, SEEDS);
    tcase_add_loop_test(tests, the_order_of_rows_and_runs_changes_no_figure, 0, SEEDS);
    tcase_add_loop_test(tests, every_grouping_has_the_same_totals, 0, SEEDS);
    tcase_add_loop_test(tests, saved_json_reads_back_to_the_same_bytes, 0, SEEDS);
}
