/* Finds each series' steps, drift and outliers, and compares its newest point with its level. */
#include "compare/history.h"

enum {
    /* A level is measured by at most this many of its points, those nearest to the change. */
    LEVEL_POINTS = 20,
    /* With fewer points than this before the newest, that point is judged as a single run is. */
    LEAST_FOR_NOISE = 4,
    LEAST_STEPS_OF_DRIFT = 3,
    SPARKLINE_VALUES = 40
};

/* The top of a sparkline is at least this many times its bottom, so that noise looks flat. */
static const double least_sparkline_range = 1.15;

struct analysis {
    struct pool *pool;
    const struct evidence *all;
    enum grouping grouping;
    const string_list *points;
    /*
     * `judged` collects the runs of the diff that history_compare returns: each series' newest
     * point, and a run that stands for the level before that point.
     */
    run_list judged;
};

/* A track is a series without the points that are missing or failed, split into levels. */
struct track {
    id_list points, runs;
    VEC(double) logarithms;
    /* `starts` has the index in the track at which each level after the first begins. */
    id_list starts;
};

/* A range covers a track from the index `first` up to, but not including, `end`. */
struct range {
    size_t first, end;
};

static struct sample values_of(const struct track *track)
{
    return (struct sample){track->logarithms.at, track->logarithms.count};
}

static struct track track_of(struct pool *pool, const struct history_series *series, size_t points)
{
    struct track track = {0};
    for (uint32_t point = 0; point < points; point++) {
        if (!is_known(series->totals[point]))
            continue;
        VEC_PUSH(pool, track.points, point);
        VEC_PUSH(pool, track.runs, series->inputs[point]);
        VEC_PUSH(pool, track.logarithms, log(fmax(series->totals[point], SMALLEST_NUMBER)));
    }
    track.starts = find_change_points(pool, values_of(&track));
    return track;
}

static struct range level_range(const struct track *track, size_t level)
{
    size_t end = level < track->starts.count ? track->starts.at[level] : track->runs.count;
    return (struct range){level ? track->starts.at[level - 1] : 0, end};
}

static struct range head_of(const struct track *track, size_t level)
{
    struct range all = level_range(track, level);
    return (struct range){all.first, at_most(all.end, all.first + LEVEL_POINTS)};
}

static struct range tail_of(const struct track *track, size_t level)
{
    struct range all = level_range(track, level);
    return (struct range){all.end - at_most(all.end - all.first, LEVEL_POINTS), all.end};
}

/*
 * Reduces a point's repeats to one profile, which has their median total, and the rows of the
 * repeat whose total is nearest to that median.
 */
static struct profile *typical_repeat(struct pool *pool, const struct evidence *e, uint32_t run)
{
    const struct run *point = &e->plan.runs[run];
    const struct profile *best = point->repeats.at[0];
    double total = e->totals[run].value;
    VEC_EACH (profile, point->repeats)
        if ((*profile)->symbols.count && fabs((*profile)->figures[e->basis.total] - total) <
                                             fabs(best->figures[e->basis.total] - total))
            best = *profile;
    struct profile *typical = profile_view(pool, best);
    if (is_known(total))
        typical->figures[e->basis.total] = total;
    /* Points of different days were not measured together, whatever their rounds are called. */
    typical->facts[FACT_ROUND] = NULL;
    typical->figures[FIGURE_SERIES_NOISE] = typical->figures[FIGURE_SERIES_FREEDOM] = ABSENT;
    return typical;
}

/* Makes a run that stands for a level. Each of `runs` within the range becomes one repeat. */
static struct run level_run(const struct analysis *a, const uint32_t *runs, struct range range,
                            const char *name)
{
    struct run level = {.name = name, .label = name};
    for (size_t i = range.first; runs && i < range.end; i++) {
        /* The source files of a level are looked for beside its last input. */
        level.origin = a->all->plan.runs[runs[i]].origin;
        VEC_PUSH(a->pool, level.repeats, typical_repeat(a->pool, a->all, runs[i]));
    }
    return level;
}

/* Returns NULL if the change between the two ranges is too small to report. */
static const struct step *find_step(const struct analysis *a, const struct track *track,
                                    const char *name, struct range before, struct range after)
{
    struct run *levels = POOL_ARRAY(a->pool, struct run, 2);
    levels[STEP_BEFORE] = level_run(a, track->runs.at, before, "before");
    levels[STEP_AFTER] = level_run(a, track->runs.at, after, name);
    const struct evidence *e =
        evidence_regroup(a->pool, a->all, plan_against(a->pool, levels, 2, STEP_BEFORE));
    struct step *step = POOL_NEW(a->pool, struct step);
    *step = (struct step){track->points.at[after.first], diff_make(a->pool, e, a->grouping)};
    const struct judgement *change = step_change(step);
    /* A change from 0 has NaN for its percentage, and so never counts as small. */
    bool is_small = fabs(change->delta_pct) < threshold_or_least(e->threshold_pct);
    return fabs(change->delta) > change->noise && !is_small ? step : NULL;
}

/*
 * The search for steps splits a gradual drift into levels too, but those levels slope, while true
 * levels are flat. Tells whether the slopes make up over a third of the series' whole change.
 */
static bool drifts(struct pool *pool, const struct track *track)
{
    double slopes = 0, start = 0, end = 0;
    for (size_t level = 0; level <= track->starts.count; level++) {
        struct range range = level_range(track, level);
        size_t half = (range.end - range.first + 1) / 2;
        double early = median_between(pool, track->logarithms.at, range.first, range.first + half);
        end = median_between(pool, track->logarithms.at, range.end - half, range.end);
        start = level ? start : early;
        slopes += 2 * (end - early);
    }
    return end != start && slopes / (end - start) > 1.0 / 3;
}

static void find_steps(const struct analysis *a, const struct track *track,
                       struct history_series *series)
{
    size_t last = track->points.at ? track->starts.count : 0, first_point = 0;
    series->levels = POOL_ARRAY(a->pool, double, last + 1);
    for (size_t level = 1; level <= last; level++) {
        const struct step *step =
            find_step(a, track, series->name, tail_of(track, level - 1), head_of(track, level));
        if (!step)
            continue;
        series->levels[series->steps.count] =
            median_between(a->pool, series->totals, first_point, step->point);
        first_point = step->point;
        VEC_PUSH(a->pool, series->steps, *step);
    }
    series->levels[series->steps.count] =
        median_between(a->pool, series->totals, first_point, a->points->count);
    if (last >= LEAST_STEPS_OF_DRIFT && drifts(a->pool, track))
        series->drift = find_step(a, track, series->name, head_of(track, 0), tail_of(track, last));
}

static double overall_change_pct(const struct track *track, struct history_series *series)
{
    size_t first = 0;
    while (first < series->outliers.count && first < track->points.count &&
           series->outliers.at[first] == track->points.at[first])
        first++;
    if (first + 1 >= track->points.count)
        return ABSENT;
    series->first_point = track->points.at[first];
    double start = series->totals[series->first_point];
    return percent(difference(series->totals[VEC_LAST(track->points)], start), start);
}

static void make_sparkline(struct pool *pool, struct history_series *series, size_t points)
{
    size_t count = at_most(points, SPARKLINE_VALUES);
    double *medians = POOL_ARRAY(pool, double, count);
    for (size_t i = 0; i < count; i++)
        medians[i] =
            median_between(pool, series->totals, i * points / count, (i + 1) * points / count);
    struct sample sorted = sample_sorted(pool, (struct sample){medians, count});
    if (!sorted.count)
        return;
    /*
     * The highest of five or more values is left out of the range, as one outlier would flatten all
     * the rest.
     */
    double low = sorted.values[0], high = sorted.values[sorted.count - 1 - (sorted.count > 4)];
    series->sparkline = (struct sample){medians, count};
    series->sparkline_range = (struct interval){low, fmax(high, low * least_sparkline_range)};
}

static uint32_t add_judged(struct analysis *a, struct run run, const char *campaign,
                           const char *build)
{
    run.campaign = campaign;
    run.build = build;
    VEC_PUSH(a->pool, a->judged, run);
    return (uint32_t)a->judged.count - 1;
}

/*
 * Measures the noise of a series, and adds its last level to the judged runs. The newest point is
 * left out of both, since it will be judged by them. Returns the level's run, or NO_INDEX.
 */
static uint32_t add_level(struct analysis *a, struct history_series *series)
{
    size_t newest = a->points->count - 1;
    struct track track = track_of(a->pool, series, newest);
    struct series_noise noise = {.deviation = ABSENT};
    if (track.points.count >= LEAST_FOR_NOISE)
        noise = series_noise(a->pool, values_of(&track), &track.starts);
    series->noise_pct = round_places(100 * noise.deviation, 2);
    VEC_EACH (outlier, noise.outliers)
        VEC_PUSH(a->pool, series->outliers, track.points.at[*outlier]);

    const char *name = pool_printf(a->pool, "%s before", series->name);
    bool was_there = newest && series->inputs[newest - 1] != NO_INDEX;
    struct run level;
    if (track.runs.count && (was_there || series->inputs[newest] != NO_INDEX))
        level = level_run(a, track.runs.at, tail_of(&track, track.starts.count), name);
    else if (was_there) /* The build has always failed, so another failure is no regression. */
        level = level_run(a, series->inputs, (struct range){newest - 1, newest}, name);
    else /* The build has no earlier total, or is missing from both of the last two points. */
        return NO_INDEX;
    for (size_t i = 0; noise.scatter.degrees_of_freedom > 0 && i < level.repeats.count; i++) {
        double *figures = level.repeats.at[i]->figures;
        figures[FIGURE_SERIES_NOISE] = round_places(100 * noise.scatter.deviation, 6);
        figures[FIGURE_SERIES_FREEDOM] = noise.scatter.degrees_of_freedom;
    }
    return add_judged(a, level, LEVEL_TITLE, series->name);
}

static void analyse(struct analysis *a, struct history_series *series)
{
    struct track track = track_of(a->pool, series, a->points->count);
    find_steps(a, &track, series);
    make_sparkline(a->pool, series, a->points->count);
    series->level = add_level(a, series);
    series->overall_pct = overall_change_pct(&track, series);
    series->newest = series->inputs[a->points->count - 1];
    if (series->newest != NO_INDEX) {
        struct run newest = a->all->plan.runs[series->newest];
        newest.name = series->name;
        series->newest = add_judged(a, newest, VEC_LAST(*a->points), series->name);
    }
}

static void add_notes(struct pool *pool, const struct history *history, finding_list *notes)
{
    if (history->was_sorted)
        findings_add(pool, notes, FINDING("points_sorted", NO_INDEX, NO_VALUES));
    VEC_EACH (series, history->series) {
        for (size_t i = series->outliers.count; i--;) {
            uint32_t point = series->outliers.at[i];
            findings_add(pool, notes,
                         FINDING("outlying_point", NO_INDEX, text_value("series", series->name),
                                 text_value("point", history->points.at[point]),
                                 number_value("cost", series->totals[point])));
        }
    }
}

struct diff history_compare(struct pool *pool, const struct evidence *all, enum grouping grouping)
{
    if (!is_ranked(all))
        pool_fail(pool, OVDIFF_ERROR_INPUT,
                  "--history: the inputs have no total in common, so they make no series");
    struct history *history = history_from_inputs(pool, all);
    struct analysis a = {pool, all, grouping, .points = &history->points};
    bool has_levels = false;
    VEC_EACH (series, history->series) {
        analyse(&a, series);
        has_levels |= series->level != NO_INDEX;
    }
    struct evidence *newest = evidence_regroup(
        pool, all,
        has_levels ? plan_against_campaign(pool, a.judged.at, a.judged.count, LEVEL_TITLE)
                   : plan_unpaired(pool, a.judged.at, a.judged.count));
    /*
     * The plan's kind is set only after diff_make, which hands any PLAN_HISTORY back to
     * history_compare and so would recurse for ever.
     */
    struct diff d = diff_make(pool, newest, grouping);
    newest->plan.kind = PLAN_HISTORY;
    d.history = history;
    add_notes(pool, history, &d.notes);
    return d;
}
