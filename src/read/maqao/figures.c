/* Reads the figures in the rows of MAQAO's tables, and derives what the tables leave out. */
#include "read/maqao/maqao.h"

/* Every version of MAQAO, and every kind of its tables, has titles of its own. */
static const char *const metric_titles[METRIC_COUNT] = {
    [METRIC_TIME] =
        "time times inctimes timewrtwalltimes inctimewrtwalltimes inclusivetimewrtwalltimes",
    [METRIC_COVERAGE] = "coverage cov timep inctimep",
    [METRIC_MAX_TIME] = ("timesmax inctimesmax maxtimeoverthreadss maxinctimeoverthreadss "
                         "maxinclusivetimeoverthreadss"),
    [METRIC_THREADS] = "nbthreads",
    [METRIC_GFLOPS] = "gflops gflopss",
    [METRIC_DEVIATION_COVERAGE] = "deviationcoverage deviationcov covdeviation inccovdeviation",
    [METRIC_DEVIATION_TIME] =
        "deviationtime deviationtps deviationwalltime timedeviation inctimedeviation",
};

enum metric column_metric(struct span title)
{
    return (enum metric)title_index(title, metric_titles, METRIC_COUNT);
}

void metric_columns_add(struct metric_columns *columns, enum metric metric, size_t index)
{
    for (size_t i = 0; i < columns->count; i++)
        if (columns->at[i].metric == metric)
            return;
    if (metric != NO_METRIC) {
        columns->at[columns->count].metric = metric;
        columns->at[columns->count++].index = index;
    }
}

struct metric_columns metric_columns_find(struct sheet_row titles, size_t first, size_t end)
{
    struct metric_columns columns = {0};
    for (size_t i = first; i < end; i++)
        metric_columns_add(&columns, column_metric(titles.at[i]), i - first);
    return columns;
}

bool metric_columns_read(const struct metric_columns *columns, struct sheet *sheet, size_t offset,
                         struct values *values)
{
    bool present = false, lacks_cost = false;
    for (size_t i = 0; i < columns->count; i++) {
        enum metric metric = columns->at[i].metric;
        struct span field = field_at(sheet->row, columns->at[i].index + offset);
        if (field_is_absent(field)) {
            lacks_cost |= metric == METRIC_TIME || metric == METRIC_COVERAGE;
            continue;
        }
        if (!present)
            values_clear(values);
        present = true;
        values->of[metric] = sheet_number(sheet, field, metric_is_count(metric));
    }
    if (present && lacks_cost)
        input_fail(sheet->input,
                   "a run has figures in this row, but no time or coverage; has a cell been lost?");
    return present;
}

static uint32_t length_of(const struct source_range *range)
{
    return range->last - range->first + 1;
}

/*
 * Returns where a function's own code starts, as opposed to code that was inlined into it:
 * "mg.cpp:1117" for "stdlib.h:483-483,mg.cpp:479-479,mg.cpp:1117-1240". Nearby ranges are joined
 * into stretches. The longest stretch outside headers gives the file, and the function starts at
 * the first stretch in that file which is at least a third as long.
 */
static struct span own_code_start(struct pool *pool, struct span ranges)
{
    const uint32_t most_lines_without_code = 29;
    source_range_list stretches = {0};
    for (struct source_range range; source_range_take(&ranges, &range);)
        VEC_PUSH(pool, stretches, range);
    if (!stretches.count)
        return NO_SPAN;
    source_ranges_join(&stretches, most_lines_without_code);
    const struct source_range *longest = stretches.at, *start = stretches.at;
    VEC_EACH (stretch, stretches)
        if (source_range_is_likelier_own(*stretch, *longest))
            longest = stretch;
    while (!span_equal(start->file, longest->file) || length_of(start) < length_of(longest) / 3)
        start++;
    const char *source = pool_printf(pool, "%.*s:%u", SPAN_ARGS(start->file), start->first);
    pool_resize(pool, stretches.at, 0, 0);
    return span_of(source);
}

uint32_t function_with_ranges(struct reading *reading, const struct input *input, struct span name,
                              struct span module, struct span ranges, double coverage)
{
    const double least_pct = 0.1;
    uint32_t symbol =
        reading_symbol(reading, input, name, module, own_code_start(input->pool, ranges));
    if (!ranges.length || or_zero(coverage) < least_pct)
        return symbol;
    struct place extent = {.whole = symbol, .source = symbols_source(reading->symbols, ranges)};
    return place_is_extent(&extent) ? reading_place(reading, input, &extent) : symbol;
}

/*
 * Estimates the profiled time, which the table does not state. A row's time divided by its coverage
 * gives it, and the rounding of both gives a lower and an upper bound. If the rows' bounds
 * conflict, the rows of 1% or more give an average instead. Without such rows, the times are
 * summed.
 */
static void estimate_profiled_time(struct profile *profile, double rounding)
{
    double low = 0, high = INFINITY, largest = 0, large_time = 0, large_coverage = 0;
    for (size_t row = 0; row < profile->symbols.count; row++) {
        double time = profile_value(profile, row, METRIC_TIME);
        double coverage = profile_value(profile, row, METRIC_COVERAGE);
        if (time - rounding > low * (coverage + rounding))
            low = (time - rounding) / (coverage + rounding);
        if (coverage > rounding && time + rounding < high * (coverage - rounding))
            high = (time + rounding) / (coverage - rounding);
        if (coverage >= 1) {
            large_time += or_zero(time);
            large_coverage += coverage;
            largest = larger(largest, coverage);
        }
    }
    double estimate, error;
    if (low <= high && !isinf(high)) {
        estimate = 50 * (low + high);
        error = 50 * (high - low);
    } else if (largest > 0) {
        estimate = 100 * large_time / large_coverage;
        error = rounding * (100 + estimate) / largest;
    } else {
        estimate = profile_sum(profile, METRIC_TIME);
        error = rounding * sqrt((double)profile->symbols.count);
    }
    int places = (int)lround(-log10(2 * rounding));
    profile->figures[FIGURE_PROFILED_TIME] = round_places(estimate, places);
    profile->figures[FIGURE_PROFILED_ROUNDING] = round_places(error + rounding, places + 1);
    profile->traits[TRAIT_ESTIMATED] = true;
}

/*
 * In a run of under 100 s, a row's coverage has more significant digits than its time. The times
 * are recomputed from coverage if their rounding has moved their sum by over 5%.
 */
static void refine_times(struct profile *profile, double rounding)
{
    double one_percent = profile->figures[FIGURE_PROFILED_TIME] / 100;
    double exact = profile_sum(profile, METRIC_COVERAGE) * one_percent;
    double error = fabs(profile_sum(profile, METRIC_TIME) - exact);
    /* If the table lacks times or coverage, `error` is NaN, which fails these comparisons. */
    bool misleads = one_percent < 1 && error > 0.05 * exact && error > 3 * rounding &&
                    error <= rounding * (double)profile->symbols.count;
    for (size_t row = 0; misleads && row < profile->symbols.count; row++)
        profile_set_value(profile, row, METRIC_TIME,
                          round_ratio(profile_value(profile, row, METRIC_COVERAGE) * one_percent));
}

void maqao_finish_profile(struct profile *profile, const struct number_style *style,
                          const char *remark)
{
    double *figures = profile->figures, rounding = number_style_rounding(style);
    figures[FIGURE_ROW_ROUNDING] = rounding;
    if (!is_known(figures[FIGURE_PROFILED_TIME]) && profile_has(profile, METRIC_TIME))
        estimate_profiled_time(profile, rounding);
    refine_times(profile, rounding);
    profile_check_sleep(profile);
    /* The profiled time is the busiest thread's. If the mean is well below it, threads slept. */
    double mean_active_time = figures[FIGURE_ACTIVITY] / 100 * figures[FIGURE_WALL_TIME];
    if (figures[FIGURE_THREADS] > 1 && figures[FIGURE_PROFILED_TIME] > 1.1 * mean_active_time)
        profile->traits[TRAIT_THREADS_SLEPT] = true;
    if (!is_known(figures[FIGURE_WALL_TIME]))
        ADD_REMARK(profile, remark, NO_VALUES);
}

bool maqao_set_scaling_parameters(struct reading *reading, size_t first, const char *build)
{
    static const enum figure counts[] = {FIGURE_PROCESSES, FIGURE_THREADS};
    struct run *start = reading->runs.at + first, *end = reading->runs.at + reading->runs.count;
    bool differ = false;
    for (struct run *run = start; run < end; run++)
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            differ |= or_zero(run_figure(run, counts[i])) != or_zero(run_figure(start, counts[i]));
    for (struct run *run = start; differ && run < end; run++) {
        reading_set_parameter(reading, run, "build", span_of(build));
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            const char *name = figure_keys[counts[i]];
            reading_set_parameter(reading, run, name,
                                  span_of(run_parameter(reading->scratch, run, name)));
        }
    }
    return differ;
}
