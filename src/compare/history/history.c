#include "compare/history.h"

#include "compare/diff.h"
#include "stats/statistics.h"

enum {
    /* A level is measured by this many of its points, those nearest the change. */
    LEVEL_POINTS = 20,
    /* With fewer points before it, the newest is judged as a single run is. */
    LEAST_FOR_NOISE = 4,
    LEAST_STEPS_OF_DRIFT = 3
};

struct request {
    struct pool *pool;
    const struct evidence *all;
    enum grouping grouping;
    double threshold_pct;
    struct timeline timeline;
    run_list judged; /* These are the newest points, and the levels before them. */
};

/* The points of a series that have a total, and the levels that they form. */
struct track {
    id_list points, runs;
    VEC(double) logarithms;
    /* Each level but the first starts at one of these indices of the lists above. */
    id_list starts;
};

/* The indices of a track from `first` up to, but not including, `end`. */
struct range {
    size_t first, end;
};

static struct sample values_of(const struct track *track)
{
    return (struct sample){track->logarithms.at, track->logarithms.count};
}

static struct track track_of(const struct request *request, const uint32_t *runs, size_t points)
{
    struct pool *pool = request->pool;
    struct track track = {0};
    for (uint32_t point = 0; point < points; point++) {
        if (runs[point] == NO_INDEX || request->all->plan.entries[runs[point]].failed)
            continue;
        VEC_PUSH(pool, track.points, point);
        VEC_PUSH(pool, track.runs, runs[point]);
        VEC_PUSH(pool, track.logarithms,
                 log(fmax(request->all->totals[runs[point]].value, SMALLEST_NUMBER)));
    }
    track.starts = find_change_points(pool, values_of(&track));
    return track;
}

static struct range level_range(const struct track *track, size_t level)
{
    return (struct range){level ? track->starts.at[level - 1] : 0, level < track->starts.count
                                                                       ? track->starts.at[level]
                                                                       : track->runs.count};
}

static struct range head_of(struct range level)
{
    if (level.end - level.first > LEVEL_POINTS)
        level.end = level.first + LEVEL_POINTS;
    return level;
}

static struct range tail_of(struct range level)
{
    if (level.end - level.first > LEVEL_POINTS)
        level.first = level.end - LEVEL_POINTS;
    return level;
}

/* Returns a profile that stands for a point: its median total, and the rows nearest to that. */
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

/* A level is a run whose repeats are points. */
static struct run level_run(const struct request *request, const uint32_t *runs, struct range range,
                            const char *name)
{
    struct run level = {.name = name, .label = name};
    for (size_t i = range.first; runs && i < range.end; i++) {
        /* The sources of a level are looked for beside its last input. */
        level.origin = request->all->plan.runs[runs[i]].origin;
        VEC_PUSH(request->pool, level.repeats,
                 typical_repeat(request->pool, request->all, runs[i]));
    }
    return level;
}

static struct step compare_levels(const struct request *request, const struct track *track,
                                  const char *name, struct range before, struct range after)
{
    struct pool *pool = request->pool;
    struct run *levels = POOL_ARRAY(pool, struct run, 2);
    levels[STEP_BEFORE] = level_run(request, track->runs.at, before, "before");
    levels[STEP_AFTER] = level_run(request, track->runs.at, after, name);
    const struct evidence *e =
        evidence_regroup(pool, request->all, plan_against(pool, levels, 2, STEP_BEFORE));
    return (struct step){track->points.at[after.first], diff_make(pool, e, request->grouping)};
}

static bool is_worth_telling(const struct request *request, const struct step *step)
{
    const struct judgement *change = step_change(step);
    /* A change from nothing has no percentage, and is always told. */
    return fabs(change->delta) > change->noise &&
           (!is_known(change->delta_pct) ||
            fabs(change->delta_pct) >= threshold_or_least(request->threshold_pct));
}

static double median_of(struct pool *pool, const struct track *track, size_t first, size_t count)
{
    double *copy = POOL_ARRAY(pool, double, count);
    return median(memcpy(copy, track->logarithms.at + first, count * sizeof *copy), count);
}

/*
 * A drift shows as steps too, but its levels slope, whereas those of a staircase are flat. It takes
 * several steps, and the slopes must make up a third of the whole way.
 */
static bool drifts(struct pool *pool, const struct track *track)
{
    double slopes = 0, start = 0, end = 0;
    for (size_t level = 0; level <= track->starts.count; level++) {
        struct range range = level_range(track, level);
        size_t half = (range.end - range.first + 1) / 2;
        double early = median_of(pool, track, range.first, half);
        end = median_of(pool, track, range.end - half, half);
        start = level ? start : early;
        slopes += 2 * (end - early);
    }
    return track->starts.count >= LEAST_STEPS_OF_DRIFT && end != start &&
           slopes / (end - start) > 1.0 / 3;
}

static void find_steps(const struct request *request, const struct track *track,
                       struct history_series *series)
{
    if (!track->points.at)
        return;
    size_t last = track->starts.count;

    for (size_t level = 1; level <= last; level++) {
        struct step step =
            compare_levels(request, track, series->name, tail_of(level_range(track, level - 1)),
                           head_of(level_range(track, level)));

        if (is_worth_telling(request, &step))
            VEC_PUSH(request->pool, series->steps, step);
    }
    if (!last || !drifts(request->pool, track))
        return;
    struct step *whole = POOL_NEW(request->pool, struct step);
    *whole = compare_levels(request, track, series->name, head_of(level_range(track, 0)),
                            tail_of(level_range(track, last)));
    if (is_worth_telling(request, whole))
        series->drift = whole;
}

static void measure_overall_change(const struct track *track, struct history_series *series)
{
    size_t first = 0;
    while (first < series->outliers.count && first < track->points.count &&
           series->outliers.at[first] == track->points.at[first])
        first++;
    if (first + 1 >= track->points.count)
        return;
    series->first_point = track->points.at[first];
    double start = series->totals[series->first_point];
    series->overall_pct =
        percent(difference(series->totals[VEC_LAST(track->points)], start), start);
}

static uint32_t add_judged(struct request *request, struct run run, const char *title,
                           const char *build)
{
    run.campaign = title;
    run.build = build;
    VEC_PUSH(request->pool, request->judged, run);
    return (uint32_t)request->judged.count - 1;
}

/* The newest point has no say in the level or the noise that it is judged by. */
static void add_level(struct request *request, const uint32_t *runs, struct history_series *series)
{
    size_t newest = request->timeline.points.count - 1;
    struct track track = track_of(request, runs, newest);
    struct series_noise noise = {.deviation = ABSENT};
    if (track.points.count >= LEAST_FOR_NOISE)
        noise = series_noise(request->pool, values_of(&track), &track.starts);
    series->noise_pct = round_places(100 * noise.deviation, 2);
    VEC_EACH (outlier, noise.outliers)
        VEC_PUSH(request->pool, series->outliers, track.points.at[*outlier]);

    const char *name = pool_printf(request->pool, "%s before", series->name);
    bool was_there = newest && runs[newest - 1] != NO_INDEX;
    struct run level;
    if (track.runs.count && (was_there || runs[newest] != NO_INDEX))
        level = level_run(request, track.runs.at, tail_of(level_range(&track, track.starts.count)),
                          name);
    else if (was_there) /* It has only ever failed, so another failure will be no news. */
        level = level_run(request, runs, (struct range){newest - 1, newest}, name);
    else /* It is new, or left long ago. */
        return;
    for (size_t i = 0; noise.scatter.degrees_of_freedom > 0 && i < level.repeats.count; i++) {
        double *figures = level.repeats.at[i]->figures;
        figures[FIGURE_SERIES_NOISE] = round_places(100 * noise.scatter.deviation, 6);
        figures[FIGURE_SERIES_FREEDOM] = noise.scatter.degrees_of_freedom;
    }
    series->level = add_judged(request, level, LEVEL_TITLE, series->name);
}

static const double *level_medians(struct pool *pool, const struct history_series *series,
                                   size_t points)
{
    double *medians = POOL_ARRAY(pool, double, series->steps.count + 1);
    double *known = POOL_ARRAY(pool, double, points);
    for (size_t level = 0, point = 0; level <= series->steps.count; level++) {
        size_t end = level < series->steps.count ? series->steps.at[level].point : points,
               count = 0;
        for (; point < end; point++)
            count += is_known(known[count] = series->totals[point]);
        medians[level] = median(known, count);
    }
    return medians;
}

static struct history_series follow(struct request *request, const struct series_runs *runs)
{
    size_t points = request->timeline.points.count;
    double *totals = POOL_ARRAY(request->pool, double, points);
    for (size_t point = 0; point < points; point++)
        totals[point] =
            runs->runs[point] == NO_INDEX ? ABSENT : request->all->totals[runs->runs[point]].value;
    struct history_series series = {.name = runs->name,
                                    .totals = totals,
                                    .overall_pct = ABSENT,
                                    .newest = NO_INDEX,
                                    .level = NO_INDEX};
    struct track track = track_of(request, runs->runs, points);
    find_steps(request, &track, &series);
    series.levels = level_medians(request->pool, &series, points);
    add_level(request, runs->runs, &series);
    measure_overall_change(&track, &series);
    if (runs->runs[points - 1] != NO_INDEX) {
        struct run newest = request->all->plan.runs[runs->runs[points - 1]];
        newest.name = series.name;
        series.newest =
            add_judged(request, newest, VEC_LAST(request->timeline.points), series.name);
    }
    return series;
}

static struct plan plan_for_newest(struct pool *pool, const run_list *runs)
{
    VEC_EACH (run, *runs)
        if (!strcmp(run->campaign, LEVEL_TITLE))
            return plan_against_campaign(pool, runs->at, runs->count, LEVEL_TITLE);
    return plan_unpaired(pool, runs->at, runs->count);
}

static void note_points(const struct request *request, struct history *history, struct diff *d)
{
    if (request->timeline.was_sorted)
        findings_add(request->pool, &d->notes, FINDING("points_sorted", NO_INDEX, NO_VALUES));
    VEC_EACH (series, history->series) {
        for (size_t i = series->outliers.count; i--;) {
            uint32_t point = series->outliers.at[i];
            findings_add(request->pool, &d->notes,
                         FINDING("outlying_point", NO_INDEX, text_value("series", series->name),
                                 text_value("point", history->points.at[point]),
                                 number_value("cost", series->totals[point])));
        }
    }
}

struct diff history_compare(struct pool *pool, const struct evidence *all, enum grouping grouping)
{
    double threshold_pct = all->threshold_pct;
    if (!is_ranked(all))
        pool_fail(pool, OVDIFF_ERROR_INPUT,
                  "--history: the inputs have no total in common, so they make no series");
    struct request request = {pool, all, grouping, threshold_pct, timeline_make(pool, &all->plan),
                              {0}};
    struct history *history = POOL_NEW(pool, struct history);
    history->points = request.timeline.points;
    history->dates = request.timeline.dates;

    VEC_EACH (runs, request.timeline.series) {
        struct history_series series = follow(&request, runs);
        VEC_PUSH(pool, history->series, series);
    }
    struct evidence *newest = evidence_regroup(pool, all, plan_for_newest(pool, &request.judged));
    struct diff d = diff_make(pool, newest, grouping);
    newest->plan.kind = PLAN_HISTORY;
    d.history = history;
    note_points(&request, history, &d);
    return d;
}
