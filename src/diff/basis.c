/* What ranks the runs, what explains them, and each run's total. */
#include "base/limits.h"
#include "diff/steps.h"

/* The sign of sleeping threads: a large function whose time is well above its slowest thread's. */
static const double sleep_coverage_pct = 5, sleep_excess = 1.1;

static bool all_have(const comparison *c, enum figure figure)
{
    for (size_t run = 0; run < c->run_count; run++)
        VEC_EACH (profile, c->runs[run].repeats)
            if (!c->outcomes[run].failed && !is_known((*profile)->figures[figure]))
                return false;
    return true;
}

static bool units_agree(const comparison *c)
{
    const char *unit = profile_unit(c->pool, c->runs[c->baseline].repeats.at[0]);
    for (size_t run = 0; run < c->run_count; run++)
        if (!c->outcomes[run].failed &&
            strcmp(unit, profile_unit(c->pool, c->runs[run].repeats.at[0])) != 0)
            return false;
    return true;
}

static bool shows_sleep(const struct profile *profile)
{
    double rounding = or_zero(profile->figures[FIGURE_ROW_ROUNDING]);
    for (size_t row = 0; profile_has(profile, METRIC_MAX_TIME) && row < profile->symbols.count;
         row++)
        if (profile_value(profile, row, METRIC_COVERAGE) >= sleep_coverage_pct &&
            profile_value(profile, row, METRIC_TIME) - rounding >
                sleep_excess * (profile_value(profile, row, METRIC_MAX_TIME) + rounding))
            return true;
    return false;
}

static void survey_profiles(comparison *c)
{
    bool all_have_maxima = true;
    for (size_t run = 0; run < c->run_count; run++) {
        VEC_EACH (profile, c->runs[run].repeats) {
            for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
                c->has_metric[metric] |= profile_has(*profile, metric);
            if (c->outcomes[run].failed)
                continue;
            c->threads_slept = c->threads_slept || shows_sleep(*profile);
            all_have_maxima &= profile_has(*profile, METRIC_MAX_TIME) || !(*profile)->symbols.count;
        }
    }
    if (c->threads_slept && all_have_maxima && c->run_count > 1 && c->basis != BASIS_SHARE)
        c->cost = METRIC_MAX_TIME;
}

static void name_basis(comparison *c)
{
    static const struct {
        enum figure total;
        enum basis basis;
        enum metric cost;
        const char *measure; /* NULL where it is the event's name */
    } by_preference[] = {
        {FIGURE_WALL_TIME, BASIS_WALL_TIME, METRIC_TIME, "wall time"},
        {FIGURE_PROFILED_TIME, BASIS_PROFILED_TIME, METRIC_TIME, "profiled time"},
        {FIGURE_CPU_TIME, BASIS_EVENTS, METRIC_TIME, "CPU time"},
        {FIGURE_EVENTS, BASIS_EVENTS, METRIC_EVENTS, NULL},
        {FIGURE_SAMPLES, BASIS_EVENTS, METRIC_SAMPLES, NULL},
        {FIGURE_COUNT, BASIS_SHARE, METRIC_COVERAGE, "share"},
    };
    bool comparable = units_agree(c);
    size_t i = 0;
    while (by_preference[i].total != FIGURE_COUNT &&
           !(comparable && all_have(c, by_preference[i].total)))
        i++;
    c->total = by_preference[i].total;
    c->basis = by_preference[i].basis;
    c->cost = by_preference[i].cost;
    c->measure = by_preference[i].measure;
    if (!c->measure)
        c->measure = profile_unit(c->pool, c->runs[c->baseline].repeats.at[0]);
    c->unit = c->cost == METRIC_TIME ? "s" : c->basis == BASIS_SHARE ? "%" : c->measure;
}

/* All the work of the listed functions, over the profiled time. */
static double overall_gflops(const struct profile *profile)
{
    double work = ABSENT, time = profile->figures[FIGURE_PROFILED_TIME];
    for (size_t row = 0; profile_has(profile, METRIC_GFLOPS) && row < profile->symbols.count; row++)
        work = add_known(work, profile_value(profile, row, METRIC_GFLOPS) *
                                   profile_value(profile, row, METRIC_TIME));
    return time > 0 ? round_places(work / time, 2) : ABSENT;
}

static double listed_pct(const struct profile *profile)
{
    return round_places(profile_sum(profile, METRIC_COVERAGE), 2);
}

static double median_over_repeats(const struct run *run, double (*figure)(const struct profile *),
                                  double *values)
{
    size_t count = 0;
    VEC_EACH (profile, run->repeats)
        count += is_known(values[count] = figure(*profile));
    return median(values, count);
}

static void total_run(const comparison *c, struct outcome *outcome, double *values)
{
    const struct run *run = outcome->run;
    outcome->total = outcome->lowest = outcome->highest = outcome->failed ? ABSENT : 100;
    outcome->gflops = outcome->failed ? ABSENT : median_over_repeats(run, overall_gflops, values);
    outcome->listed_pct = median_over_repeats(run, listed_pct, values);
    double mean_part = run_figure(run, FIGURE_MEAN_PART);
    outcome->imbalance_pct =
        round_places(fabs(percent(run_figure(run, FIGURE_LARGEST_PART) - mean_part, mean_part)), 2);
    if (outcome->failed || c->basis == BASIS_SHARE)
        return;
    size_t count = run_figures(run, c->total, values);
    outcome->total = median(values, count);
    outcome->lowest = values[0];
    outcome->highest = values[count - 1];
    outcome->rounding = or_zero(run_figure(
        run, c->basis == BASIS_WALL_TIME ? FIGURE_WALL_ROUNDING : FIGURE_PROFILED_ROUNDING));
    outcome->row_rounding = or_zero(run_figure(run, FIGURE_ROW_ROUNDING));
    outcome->sampling_error =
        or_zero(run_figure(run, FIGURE_SAMPLING_ERROR)) / 100 * outcome->total;
}

void choose_basis(comparison *c)
{
    name_basis(c);
    survey_profiles(c);
    double *values = POOL_ARRAY(c->pool, double, LIMIT_REPEATS), shortest = INFINITY, coarsest = 0;
    for (size_t run = 0; run < c->run_count; run++) {
        total_run(c, &c->outcomes[run], values);
        shortest = fmin(shortest, c->outcomes[run].total);
        coarsest = fmax(coarsest, c->outcomes[run].row_rounding);
    }
    c->places = coarsest > 0.001 || shortest >= 2 || !(shortest > 0)
                    ? 2
                    : (int)fmin(9, 3 - floor(log10(shortest * 5)));
}
