#include "compare/history/history.h"

#include "compare/history/series.h"
#include "stats/change_points.h"

enum {
    /* A level is measured by this many of its points, those nearest the change. */
    LEVEL_POINTS = 20,
    /* With fewer points before it, the newest is judged as any run is. */
    LEAST_FOR_NOISE = 4
};

static const char level_campaign[] = "the level before";

/* The points of a series that have a total. */
struct track {
    id_list points, runs;
    VEC(double) logarithms;
};

static struct track track_of(struct pool *pool, const struct evidence *all, const uint32_t *runs,
                             size_t points)
{
    struct track track = {0};
    VEC_RESERVE(pool, track.points, points);
    for (uint32_t point = 0; point < points; point++) {
        if (runs[point] == NO_INDEX || all->plan.entries[runs[point]].failed)
            continue;
        VEC_PUSH(pool, track.points, point);
        VEC_PUSH(pool, track.runs, runs[point]);
        VEC_PUSH(pool, track.logarithms,
                 log(fmax(all->totals[runs[point]].value, SMALLEST_NUMBER)));
    }
    return track;
}

struct request {
    struct pool *pool;
    const struct evidence *all;
    enum grouping grouping;
    double threshold_pct;
};

/* The levels run from `first` to `start`, and from there to `end`. */
static struct step compare_levels(const struct request *request, const struct track *track,
                                  const char *name, size_t first, size_t start, size_t end)
{
    struct pool *pool = request->pool;
    size_t before = at_most(start - first, LEVEL_POINTS);
    struct run *levels = POOL_ARRAY(pool, struct run, 2);
    levels[STEP_BEFORE] =
        level_run(pool, request->all, track->runs.at + start - before, before, "before");
    levels[STEP_AFTER] = level_run(pool, request->all, track->runs.at + start,
                                   at_most(end - start, LEVEL_POINTS), name);
    const struct evidence *e =
        evidence_regroup(pool, request->all, plan_against(pool, levels, 2, STEP_BEFORE));
    return (struct step){track->points.at[start],
                         diff_make(pool, e, request->grouping, request->threshold_pct)};
}

static void find_steps(const struct request *request, const struct track *track,
                       struct history_series *series)
{
    id_list starts = find_change_points(
        request->pool, (struct sample){track->logarithms.at, track->logarithms.count});
    for (size_t i = 0; i < starts.count; i++) {
        struct step step =
            compare_levels(request, track, series->name, i ? starts.at[i - 1] : 0, starts.at[i],
                           i + 1 < starts.count ? starts.at[i + 1] : track->runs.count);
        const struct judgement *change = step_change(&step);
        if (fabs(change->delta) > change->noise &&
            !(fabs(change->delta_pct) < threshold_or_least(request->threshold_pct)))
            VEC_PUSH(request->pool, series->steps, step);
    }
}

/* The runs that the newest point is judged with, and the noise of each level. */
struct newest {
    run_list runs;
    VEC(struct scatter) scatters;
};

static uint32_t enter(struct pool *pool, struct newest *newest, struct run run,
                      const char *campaign, const char *build, struct scatter scatter)
{
    run.campaign = campaign;
    run.build = build;
    VEC_PUSH(pool, newest->runs, run);
    VEC_PUSH(pool, newest->scatters, scatter);
    return (uint32_t)newest->runs.count - 1;
}

/* The newest point has no say in the level or the noise that it is judged by. */
static void enter_level(const struct request *request, const struct series_runs *runs,
                        size_t points, struct history_series *series, struct newest *newest)
{
    struct pool *pool = request->pool;
    struct track track = track_of(pool, request->all, runs->runs, points - 1);
    const char *name = pool_printf(pool, "%s before", series->name);
    if (!track.runs.count) {
        /* A build that has only ever failed has not newly failed. */
        if (points > 1 && runs->runs[points - 2] != NO_INDEX)
            series->level =
                enter(pool, newest, level_run(pool, request->all, &runs->runs[points - 2], 1, name),
                      level_campaign, series->name, (struct scatter){0});
        return;
    }
    struct sample earlier = {track.logarithms.at, track.logarithms.count};
    id_list starts = find_change_points(pool, earlier);
    struct scatter scatter = earlier.count >= LEAST_FOR_NOISE
                                 ? series_scatter(pool, earlier, &starts)
                                 : (struct scatter){0};
    size_t count = at_most(earlier.count - (starts.count ? VEC_LAST(starts) : 0), LEVEL_POINTS);
    series->noise_pct = scatter.freedom > 0 ? round_places(100 * scatter.deviation, 2) : ABSENT;
    /* A build that left before the last point is no news. */
    if (runs->runs[points - 1] != NO_INDEX || runs->runs[points - 2] != NO_INDEX)
        series->level =
            enter(pool, newest,
                  level_run(pool, request->all, track.runs.at + earlier.count - count, count, name),
                  level_campaign, series->name, scatter);
}

static struct history_series follow(const struct request *request,
                                    const struct point_series *timeline,
                                    const struct series_runs *runs, struct newest *newest)
{
    struct pool *pool = request->pool;
    size_t points = timeline->points.count;
    double *totals = POOL_ARRAY(pool, double, points);
    struct history_series series = {.name = runs->name,
                                    .totals = totals,
                                    .noise_pct = ABSENT,
                                    .newest = NO_INDEX,
                                    .level = NO_INDEX};
    for (size_t point = 0; point < points; point++)
        totals[point] =
            runs->runs[point] == NO_INDEX ? ABSENT : request->all->totals[runs->runs[point]].value;
    struct track track = track_of(pool, request->all, runs->runs, points);
    find_steps(request, &track, &series);
    enter_level(request, runs, points, &series, newest);
    if (runs->runs[points - 1] != NO_INDEX) {
        struct run run = request->all->plan.runs[runs->runs[points - 1]];
        run.name = series.name;
        series.newest =
            enter(pool, newest, run, VEC_LAST(timeline->points), series.name, (struct scatter){0});
    }
    return series;
}

static const struct evidence *judge_newest(const struct request *request,
                                           const struct newest *newest)
{
    struct pool *pool = request->pool;
    bool has_level = false;
    VEC_EACH (run, newest->runs)
        has_level |= run->campaign == level_campaign && !run_failed(run);
    const struct run *runs = newest->runs.at;
    struct evidence *e = evidence_regroup(
        pool, request->all,
        has_level ? plan_against_campaign(pool, runs, newest->runs.count, level_campaign)
                  : plan_unpaired(pool, runs, newest->runs.count));
    struct total *totals = POOL_ARRAY(pool, struct total, e->plan.count);
    for (size_t run = 0; run < newest->scatters.count; run++) {
        totals[run] = e->totals[run];
        totals[run].scatter = newest->scatters.at[run];
    }
    e->totals = totals;
    return e;
}

const struct history *history_make(struct pool *pool, const struct evidence *all,
                                   enum grouping grouping, double threshold_pct)
{
    if (all->basis.kind == BASIS_SHARE)
        pool_fail(pool, OVDIFF_ERROR_INPUT,
                  "--history: the inputs have no total in common, so they make no series");
    struct request request = {pool, all, grouping, threshold_pct};
    struct point_series timeline = point_series_of(pool, &all->plan);
    struct history *history = POOL_NEW(pool, struct history);
    struct newest newest = {0};
    history->points = timeline.points;
    VEC_EACH (runs, timeline.series) {
        struct history_series series = follow(&request, &timeline, runs, &newest);
        VEC_PUSH(pool, history->series, series);
    }
    history->newest = judge_newest(&request, &newest);
    return history;
}
