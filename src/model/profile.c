#include "model/profile.h"

#include "base/secrets.h"
#include "base/text.h"

#include <time.h>

const char *const figure_keys[FIGURE_COUNT] = {
    [FIGURE_WALL_TIME] = "wall_time_s",
    [FIGURE_PROFILED_TIME] = "profiled_time_s",
    [FIGURE_CPU_TIME] = "cpu_time_s",
    [FIGURE_EVENTS] = "events",
    [FIGURE_SAMPLES] = "samples",
    [FIGURE_LOST_SAMPLES] = "lost_samples",
    [FIGURE_THREADS] = "threads",
    [FIGURE_PROCESSES] = "processes",
    [FIGURE_WALL_ROUNDING] = "wall_rounding_s",
    [FIGURE_PROFILED_ROUNDING] = "profiled_rounding_s",
    [FIGURE_ROW_ROUNDING] = "row_rounding_s",
    [FIGURE_SAMPLING_ERROR] = "sampling_error_pct",
    [FIGURE_SPAN] = "span_s",
    [FIGURE_TRUNCATED_BELOW] = "cut_below_pct",
    [FIGURE_ACTIVITY] = "activity_pct",
    [FIGURE_FLAGS_SCORE] = "compilation_score_pct",
    [FIGURE_ARRAY_ACCESS] = "array_access_pct",
    [FIGURE_SPEEDUP_IF_VECTORIZED] = "speedup_if_vectorized",
    [FIGURE_SERIES_NOISE] = "series_noise_pct",
    [FIGURE_SERIES_FREEDOM] = "series_freedom",
    [FIGURE_PARTS] = "parts",
    [FIGURE_SMALLEST_PART] = "smallest_part",
    [FIGURE_MEAN_PART] = "mean_part",
    [FIGURE_LARGEST_PART] = "largest_part",
};

const char *const fact_keys[FACT_COUNT] = {
    [FACT_EVENT] = "event",
    [FACT_OTHER_EVENTS] = "other_events",
    [FACT_COMPILER] = "compiler",
    [FACT_FLAGS] = "flags",
    [FACT_HOST] = "host",
    [FACT_PROCESSOR] = "processor",
    [FACT_REMARK] = "remark",
    [FACT_UNIT] = "unit",
    [FACT_MEASURE] = "measure",
    [FACT_CAVEAT] = "caveat",
    [FACT_COMMAND] = "command",
    [FACT_DATE] = "date",
    [FACT_SOURCE_DIRECTORIES] = "source_directories",
    [FACT_SOURCE_HASHES] = "source_hashes",
    [FACT_INPUT] = "input",
    [FACT_ROUND] = "round",
};

const char *const trait_keys[TRAIT_COUNT] = {
    [TRAIT_FAILED] = "failed",
    [TRAIT_TRUNCATED] = "cut",
    [TRAIT_ESTIMATED] = "estimated",
    [TRAIT_UNDERCOUNTED] = "undercounted",
    [TRAIT_THREADS_SLEPT] = "threads_slept",
    [TRAIT_USER_ONLY] = "user_only",
    [TRAIT_WALL_APPORTIONED] = "wall_apportioned",
};

static const double nanoseconds_per_second = 1e9;

struct profile *profile_new(struct pool *pool)
{
    struct profile *profile = POOL_NEW(pool, struct profile);
    profile->pool = pool;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        profile->figures[figure] = ABSENT;
    return profile;
}

void profile_copy_totals(struct profile *profile, const struct profile *from)
{
    memcpy(profile->figures, from->figures, sizeof profile->figures);
    memcpy(profile->traits, from->traits, sizeof profile->traits);
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        profile_set_fact(profile, fact, span_of(from->facts[fact]));
    VEC_EACH (remark, from->remarks)
        findings_add(profile->pool, &profile->remarks, remark);
}

static void grow_columns(struct profile *profile, size_t rows)
{
    VEC_RESERVE(profile->pool, profile->symbols, rows);
    size_t capacity = profile->symbols.capacity;
    for (struct column *column = profile->columns; column < profile->columns + METRIC_COUNT;
         column++) {
        if (column->hundredths)
            column->hundredths =
                pool_resize(profile->pool, column->hundredths, capacity, sizeof(int32_t));
        else if (column->wide)
            column->wide = pool_resize(profile->pool, column->wide, capacity, sizeof(double));
    }
}

static void open_column(struct profile *profile, struct column *column)
{
    column->hundredths =
        pool_resize(profile->pool, NULL, profile->symbols.capacity, sizeof(int32_t));
    for (size_t row = 0; row < profile->symbols.count; row++)
        column->hundredths[row] = ABSENT_HUNDREDTHS;
}

static void widen_column(struct profile *profile, enum metric metric)
{
    double *wide = pool_resize(profile->pool, NULL, profile->symbols.capacity, sizeof *wide);
    for (size_t row = 0; row < profile->symbols.count; row++)
        wide[row] = profile_value(profile, row, metric);
    pool_resize(profile->pool, profile->columns[metric].hundredths, 0, 0);
    profile->columns[metric] = (struct column){.wide = wide};
}

static inline void store(struct profile *profile, size_t row, enum metric metric, double value)
{
    struct column *column = &profile->columns[metric];
    if (column->wide) {
        column->wide[row] = value;
    } else if (!is_known(value)) {
        if (column->hundredths)
            column->hundredths[row] = ABSENT_HUNDREDTHS;
    } else {
        if (!column->hundredths)
            open_column(profile, column);
        int32_t hundredths = fabs(value) < INT32_MAX / 101.0 ? (int32_t)(100 * value + 0.5) : 0;
        column->hundredths[row] = hundredths;
        if (hundredths / 100.0 != value) {
            widen_column(profile, metric);
            column->wide[row] = value;
        }
    }
}

void profile_set_value(struct profile *profile, size_t row, enum metric metric, double value)
{
    store(profile, row, metric, value);
}

void profile_add_row(struct profile *profile, uint32_t symbol, const struct values *values)
{
    size_t row = profile->symbols.count;
    if (row == profile->symbols.capacity)
        grow_columns(profile, row + 1);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        store(profile, row, metric, values->of[metric]);
    profile->symbols.at[profile->symbols.count++] = symbol;
}

static bool columns_are_alike(const struct profile *a, const struct profile *b)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (!a->columns[metric].hundredths != !b->columns[metric].hundredths ||
            !a->columns[metric].wide != !b->columns[metric].wide)
            return false;
    return true;
}

void profile_append(struct profile *profile, const struct profile *more, uint32_t first_symbol)
{
    size_t first = profile->symbols.count, count = more->symbols.count;
    if (!columns_are_alike(profile, more)) {
        for (size_t row = 0; row < count; row++) {
            struct values values = profile_row(more, row);
            profile_add_row(profile, first_symbol + more->symbols.at[row], &values);
        }
        return;
    }
    grow_columns(profile, first + count);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        const struct column *to = &profile->columns[metric], *from = &more->columns[metric];
        if (to->hundredths)
            memcpy(to->hundredths + first, from->hundredths, count * sizeof(int32_t));
        else if (to->wide)
            memcpy(to->wide + first, from->wide, count * sizeof(double));
    }
    VEC_EACH (symbol, more->symbols)
        profile->symbols.at[profile->symbols.count++] = first_symbol + *symbol;
}

struct profile *profile_view(struct pool *pool, const struct profile *profile)
{
    struct profile *view = POOL_NEW(pool, struct profile);
    *view = *profile;
    view->pool = pool;
    return view;
}

struct profile *profile_with_metric(struct pool *pool, const struct profile *profile,
                                    enum metric metric, double *values)
{
    struct profile *view = profile_view(pool, profile);
    view->columns[metric] = (struct column){.wide = values};
    return view;
}

void profile_set_fact(struct profile *profile, enum fact fact, struct span text)
{
    text = span_trim(text);
    if (fact == FACT_COMMAND || fact == FACT_FLAGS)
        text = span_of(secrets_mask(profile->pool, text));
    if (text.length)
        profile->facts[fact] = text_keep(profile->pool, text);
}

struct values profile_row(const struct profile *profile, size_t row)
{
    struct values values;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        values.of[metric] = profile_value(profile, row, metric);
    return values;
}

double profile_sum(const struct profile *profile, enum metric metric)
{
    if (!profile_has(profile, metric))
        return ABSENT;
    double sum = 0;
    for (size_t row = 0; row < profile->symbols.count; row++)
        sum += or_zero(profile_value(profile, row, metric));
    return round_noise(sum, sum);
}

double profile_active_time(const struct profile *profile)
{
    const double *figures = profile->figures;
    double mean_thread = figures[FIGURE_ACTIVITY] / 100 * figures[FIGURE_WALL_TIME];
    if (is_known(figures[FIGURE_CPU_TIME]))
        return figures[FIGURE_CPU_TIME];
    return mean_thread * figures[FIGURE_THREADS];
}

struct measure profile_measure(const struct profile *profile)
{
    static const struct measure by_preference[] = {
        {FIGURE_PROFILED_TIME, METRIC_TIME}, {FIGURE_CPU_TIME, METRIC_TIME},
        {FIGURE_EVENTS, METRIC_EVENTS},      {FIGURE_SAMPLES, METRIC_SAMPLES},
        {FIGURE_WALL_TIME, METRIC_TIME},
    };
    for (size_t i = 0; i < COUNT_OF(by_preference); i++)
        if (is_known(profile->figures[by_preference[i].total]))
            return by_preference[i];
    return (struct measure){FIGURE_COUNT, METRIC_COVERAGE};
}

const char *profile_unit(struct pool *pool, const struct profile *profile)
{
    const char *event = profile->facts[FACT_UNIT];
    switch (profile_measure(profile).total) {
    case FIGURE_PROFILED_TIME:
    case FIGURE_WALL_TIME:
        return profile->facts[FACT_MEASURE] ? profile->facts[FACT_MEASURE] : "seconds";
    case FIGURE_CPU_TIME:
    case FIGURE_EVENTS:
        if (event)
            return event;
        return is_known(profile->figures[FIGURE_SAMPLING_ERROR]) ? "events" : "stack weight";
    case FIGURE_SAMPLES:
        return event ? pool_printf(pool, "%s samples", event) : "samples";
    default:
        return "shares alone";
    }
}

void profile_derive_from_counts(const struct profile *profile, struct values *values)
{
    const double *totals = profile->figures;
    double events = values->of[METRIC_EVENTS];
    if (is_known(totals[FIGURE_EVENTS]))
        values->of[METRIC_COVERAGE] = percent(events, totals[FIGURE_EVENTS]);
    else if (is_known(totals[FIGURE_SAMPLES]))
        values->of[METRIC_COVERAGE] = percent(values->of[METRIC_SAMPLES], totals[FIGURE_SAMPLES]);
    if (is_known(totals[FIGURE_CPU_TIME]))
        values->of[METRIC_TIME] = nearbyint(events) / nanoseconds_per_second;
}

void profile_set_events(struct profile *profile, double count, bool are_nanoseconds)
{
    profile->figures[FIGURE_EVENTS] = count;
    if (are_nanoseconds)
        profile->figures[FIGURE_CPU_TIME] = count / nanoseconds_per_second;
}

void profile_set_date(struct profile *profile, double unix_seconds)
{
    const double year_3000 = 32503680000;
    if (!is_known(unix_seconds) || unix_seconds <= 0 || unix_seconds >= year_3000)
        return;
    time_t seconds = (time_t)unix_seconds;
    struct tm parts;
    char text[32];
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &parts));
    profile_set_fact(profile, FACT_DATE, span_of(text));
}

void profile_split_row(struct profile *profile, size_t row, uint32_t place,
                       const struct values *values)
{
    struct values rest = profile_row(profile, row), part = rest;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (metrics[metric].merge != MERGE_ADD || !is_known(rest.of[metric]))
            continue;
        part.of[metric] = values->of[metric];
        store(profile, row, metric, difference(rest.of[metric], or_zero(part.of[metric])));
    }
    profile_add_row(profile, place, &part);
}

/*
 * MAQAO computes a function's time as its percentage of all samples times the profiled time. A
 * sleeping thread gives no samples, which inflates the percentages of the functions that did run.
 * So a function's time exceeds that of its slowest thread only if threads slept.
 */
void profile_check_sleep(struct profile *profile)
{
    const double large_pct = 5, well_above = 1.1;
    double rounding = or_zero(profile->figures[FIGURE_ROW_ROUNDING]);
    for (size_t row = 0; profile_has(profile, METRIC_MAX_TIME) && row < profile->symbols.count;
         row++)
        if (profile_value(profile, row, METRIC_COVERAGE) >= large_pct &&
            profile_value(profile, row, METRIC_TIME) - rounding >
                well_above * (profile_value(profile, row, METRIC_MAX_TIME) + rounding))
            profile->traits[TRAIT_THREADS_SLEPT] = true;
}
