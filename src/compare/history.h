/*
 * A history takes the inputs as points in time. Each build's totals form a series. A level is a
 * stretch of points whose totals differ only by noise, and a step is the change from one level to
 * the next. The newest point of each series is compared with the level before it.
 */
#pragma once

#include "compare/diff.h"

enum {
    STEP_BEFORE,
    STEP_AFTER
};

struct step {
    size_t point;     /* `point` is the index of the first point after the step. */
    struct diff diff; /* The diff's two runs, STEP_BEFORE and STEP_AFTER, are the two levels. */
};

struct history_series {
    const char *name;
    uint32_t *inputs; /* `inputs` has each point's index among all runs read, or NO_INDEX. */
    double *totals;   /* `totals` has NaN for a point that is missing or failed. */
    VEC(struct step) steps;
    double *levels;   /* `levels` has the median total of each of the steps.count + 1 levels. */
    id_list outliers; /* Outliers are earlier points that lie far from their level. */
    double noise_pct; /* The standard deviation around the levels is NaN with too few points. */

    /*
     * `overall_pct` is the change over the whole series. It runs from `first_point`, which is the
     * first point that is no outlier, to the last point that has a total.
     */
    size_t first_point;
    double overall_pct;
    /*
     * If the series changed gradually, `drift` compares its first level with its last. Otherwise it
     * is NULL.
     */
    const struct step *drift;

    /* The sparkline condenses the totals into a few medians, to be drawn within its range. */
    struct sample sparkline;
    struct interval sparkline_range;

    /*
     * `newest` and `level` are runs of the diff that history_compare returns: the series' newest
     * point, and the level that it is compared with. `newest` is NO_INDEX if the last point lacks
     * this build, and `level` is NO_INDEX if there is nothing to compare it with.
     */
    uint32_t newest, level;
};

struct history {
    string_list points; /* The points' names are listed from the oldest on. */
    string_list dates;  /* `dates` has each point's date, or NULL where its input gives none. */
    /* The points were given out of order, and were sorted by the numbers in their names. */
    bool was_sorted;
    VEC(struct history_series) series;
};

/* Puts the points in order, and sorts their runs into series that have no figures yet. */
struct history *history_from_inputs(struct pool *pool, const struct evidence *all);

/* Compares each series' newest point with the level before it, and sets the diff's history. */
struct diff history_compare(struct pool *pool, const struct evidence *all, enum grouping grouping);

/* A step group has the steps that several series take at one point, in the same direction. */
struct step_group {
    VEC(const struct step *) steps;
    const struct step *largest;
    /*
     * At least two series have a total at the point, and all of them took a step of a similar size.
     */
    bool moved_alike;
};

typedef VEC(struct step_group) step_group_list;

/*
 * Returns the groups of steps, latest first. A gradual drift could be split into steps anywhere, so
 * the steps of a drifting series are left out unless `with_drifts` is set.
 */
step_group_list group_steps(struct pool *pool, const struct history *history, bool with_drifts);

static inline const struct judgement *step_change(const struct step *step)
{
    return &step->diff.ranking.outcomes[STEP_AFTER].change;
}

/* A step is never a tie or unclear, because the test that found it used the whole series. */
static inline enum verdict step_verdict(const struct step *step)
{
    return step_change(step)->delta > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
}
