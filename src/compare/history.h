/* Inputs as points in time. */
#pragma once

#include "compare/diff.h"
#include "compare/plan.h"

struct series_runs {
    const char *name;
    uint32_t *runs; /* Each point has a run, or NO_INDEX if it lacks this build. */
};

struct timeline {
    string_list points; /* These are the inputs' names, oldest first. */
    string_list dates;  /* Each point has a date, or NULL if its input gives none. */
    bool was_sorted;    /* The points were given in another order. */
    VEC(struct series_runs) series;
};

struct timeline timeline_make(struct pool *pool, const struct plan *plan);

/* A lasting change of level. */
struct step {
    size_t point;     /* The new level starts at this point. */
    struct diff diff; /* Its two runs, STEP_BEFORE and STEP_AFTER, are the two levels. */
};

enum {
    STEP_BEFORE,
    STEP_AFTER
};

struct history_series {
    const char *name;
    const double *totals; /* Each point has a total, which is NaN if it is missing or failed. */
    VEC(struct step) steps;
    /* The steps cut the series into steps.count + 1 levels, which have these median totals. */
    const double *levels;
    id_list outliers; /* These points, before the newest, lie far from their level. */
    /* This is the standard deviation of the other points, or NaN if there are too few. */
    double noise_pct;

    /* The latest total against the first, with outliers skipped. NaN with fewer than two. */
    size_t first_point;
    double overall_pct;
    /* The last level against the first, if the series has crept from one to the other; or NULL. */
    const struct step *drift;

    uint32_t newest, level; /* These are runs of the history's `newest`, or NO_INDEX. */
};

struct history {
    string_list points; /* The oldest comes first. */
    string_list dates;  /* Each point has a date, or NULL if its input gives none. */

    VEC(struct history_series) series;
};

/* `all` has the runs of every point. */
struct diff history_compare(struct pool *pool, const struct evidence *all, enum grouping grouping);

static inline const struct judgement *step_change(const struct step *step)
{
    return &step->diff.ranking.outcomes[STEP_AFTER].change;
}
