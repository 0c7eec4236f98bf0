#include "read/maqao/columns.h"

/* MAQAO's versions use these titles, here reduced to lower-case letters and digits. */
static const struct {
    enum metric metric;
    const char *titles;
} known_columns[] = {
    {METRIC_TIME,
     "time times inctimes timewrtwalltimes inctimewrtwalltimes inclusivetimewrtwalltimes"},
    {METRIC_COVERAGE, "coverage cov timep inctimep"},
    {METRIC_MAX_TIME, "timesmax inctimesmax maxtimeoverthreadss maxinctimeoverthreadss "
                      "maxinclusivetimeoverthreadss"},
    {METRIC_THREADS, "nbthreads"},
    {METRIC_GFLOPS, "gflops gflopss"},
    {METRIC_DEVIATION_COVERAGE, "deviationcoverage deviationcov covdeviation inccovdeviation"},
    {METRIC_DEVIATION_TIME,
     "deviationtime deviationtps deviationwalltime timedeviation inctimedeviation"},
};

enum metric column_metric(struct span title)
{
    for (size_t i = 0; i < COUNT_OF(known_columns); i++)
        if (title_is(title, known_columns[i].titles))
            return known_columns[i].metric;
    return NO_METRIC;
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

struct metric_columns metric_columns_find(struct cells titles, size_t first, size_t end)
{
    struct metric_columns columns = {0};
    for (size_t i = first; i < end; i++)
        metric_columns_add(&columns, column_metric(titles.at[i]), i - first);
    return columns;
}

bool metric_columns_read(const struct metric_columns *columns, const struct input *input,
                         struct number_style *style, struct cells row, size_t offset,
                         struct values *values)
{
    bool present = false, lacks_cost = false;
    for (size_t i = 0; i < columns->count; i++) {
        enum metric metric = columns->at[i].metric;
        struct span cell = cell_text(row, columns->at[i].index + offset);
        if (cell_is_absent(cell)) {
            lacks_cost |= metric == METRIC_TIME || metric == METRIC_COVERAGE;
            continue;
        }
        if (!present)
            values_clear(values);
        present = true;
        values->of[metric] = cell_number(input, style, cell, metric_is_count(metric));
    }
    if (present && lacks_cost)
        input_fail(input,
                   "a run has figures in this row, but no time or coverage; has a cell been lost?");
    return present;
}

double maqao_number(const struct input *input, struct number_style *style, struct span cell)
{
    const char *dash = span_find(cell, " - ");
    cell = dash ? span_between(cell.at, dash) : cell;
    return title_is(cell, "nan inf notavailable") ? ABSENT : cell_number(input, style, cell, false);
}

struct sheet *maqao_sheet(struct input *input, const char *title, bool multiline)
{
    char separator = sheet_separator_after(input_head(input), title);
    return sheet_open(input, (char)(separator ? separator : ';'), multiline);
}

/* Returns time over coverage, from the rows that rounding harms least. */
static double ratio_of_large_rows(const struct profile *profile)
{
    double time = 0, coverage = 0;
    for (size_t row = 0; row < profile->symbols.count; row++) {
        if (profile_value(profile, row, METRIC_COVERAGE) >= 1) {
            time += or_zero(profile_value(profile, row, METRIC_TIME));
            coverage += profile_value(profile, row, METRIC_COVERAGE);
        }
    }
    return coverage > 0 ? 100 * time / coverage : profile_sum(profile, METRIC_TIME);
}

/* A row's time is its coverage of the profiled time, so every row bounds that from both sides. */
static void estimate_profiled_time(struct profile *profile, double rounding)
{
    double low = 0, high = INFINITY, largest = 0;
    for (size_t row = 0; row < profile->symbols.count; row++) {
        double time = profile_value(profile, row, METRIC_TIME);
        double coverage = profile_value(profile, row, METRIC_COVERAGE);
        if (time - rounding > low * (coverage + rounding))
            low = (time - rounding) / (coverage + rounding);
        if (coverage > rounding && time + rounding < high * (coverage - rounding))
            high = (time + rounding) / (coverage - rounding);
        largest = larger(largest, coverage);
    }
    double estimate = 50 * (low + high), error = 50 * (high - low);
    if (low > high || isinf(high)) {
        estimate = ratio_of_large_rows(profile);
        error = largest >= 1 ? rounding * (100 + estimate) / largest
                             : rounding * sqrt((double)profile->symbols.count);
    }
    int places = (int)lround(-log10(2 * rounding));
    profile->figures[FIGURE_PROFILED_TIME] = round_places(estimate, places);
    profile->figures[FIGURE_PROFILED_ROUNDING] = round_places(error + rounding, places + 1);
    profile->traits[TRAIT_ESTIMATED] = true;
}

/*
 * Time is coverage times the profiled time, so in a short run coverage is the finer figure. The
 * printed times stand unless their rounding adds up to enough to mislead.
 */
static void refine_times(struct profile *profile, double rounding)
{
    const double misleading = 0.05;
    double one_percent = profile->figures[FIGURE_PROFILED_TIME] / 100;
    double exact = profile_sum(profile, METRIC_COVERAGE) * one_percent;
    double error = fabs(profile_sum(profile, METRIC_TIME) - exact);
    /* This is false for a table with no times, whose figures are NaN. */
    bool misleads = one_percent < 1 && error > misleading * exact && error > 3 * rounding &&
                    error <= rounding * (double)profile->symbols.count;
    for (size_t row = 0; misleads && row < profile->symbols.count; row++)
        profile_set_value(profile, row, METRIC_TIME,
                          round_ratio(profile_value(profile, row, METRIC_COVERAGE) * one_percent));
}

/* Time is scaled to the busiest thread, so it is no mean once the others have run for much less. */
static void check_activity(struct profile *profile)
{
    const double well_above = 1.1;
    const double *figures = profile->figures;
    double mean_active_time = figures[FIGURE_ACTIVITY] / 100 * figures[FIGURE_WALL_TIME];
    if (figures[FIGURE_THREADS] > 1 &&
        figures[FIGURE_PROFILED_TIME] > well_above * mean_active_time)
        profile->traits[TRAIT_THREADS_SLEPT] = true;
}

void maqao_finish_profile(struct profile *profile, const struct number_style *style)
{
    double rounding = number_style_rounding(style);
    profile->figures[FIGURE_ROW_ROUNDING] = rounding;
    if (!is_known(profile->figures[FIGURE_PROFILED_TIME]) && profile_has(profile, METRIC_TIME))
        estimate_profiled_time(profile, rounding);
    refine_times(profile, rounding);
    profile_check_sleep(profile);
    check_activity(profile);
    if (!is_known(profile->figures[FIGURE_WALL_TIME]) &&
        !findings_have(&profile->remarks, "wall_time_in_experiment", NO_INDEX))
        ADD_REMARK(profile, "wall_time_in_index", NO_VALUES);
}

bool maqao_mark_study(struct reading *reading, size_t first, const char *build)
{
    static const enum figure counts[] = {FIGURE_PROCESSES, FIGURE_THREADS};
    struct run *start = reading->runs.at + first, *end = reading->runs.at + reading->runs.count;
    bool differ = false;
    for (struct run *run = start; run < end; run++)
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            differ |= or_zero(run_figure(run, counts[i])) != or_zero(run_figure(start, counts[i]));
    for (struct run *run = start; differ && run < end; run++) {
        if (build)
            parameters_set(reading->kept, &run->parameters, span_of("build"), span_of(build));
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            const char *name = figure_keys[counts[i]];
            const char *value = run_parameter(reading->scratch, run, name);
            if (value)
                parameters_set(reading->kept, &run->parameters, span_of(name), span_of(value));
        }
    }
    return differ;
}
