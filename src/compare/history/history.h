/*
 * Inputs as points in time. Each build is a series, which stays on a level until a step takes it
 * to another. The newest point is compared with the level before it.
 */
#pragma once

#include "compare/diff.h"

/* A lasting change of level. */
struct step {
    size_t point;     /* the first of the new level */
    struct diff diff; /* of two runs, STEP_BEFORE and STEP_AFTER, which are the two levels */
};

enum {
    STEP_BEFORE,
    STEP_AFTER
};

struct history_series {
    const char *name;
    const double *totals; /* one for each point; NaN where it is missing or failed */
    VEC(struct step) steps;
    id_list outliers; /* the points before the newest that lie far from their level */
    double noise_pct; /* the standard deviation of the other points; NaN if there are too few */

    /* The latest total against the first, with outliers skipped. NaN with fewer than two. */
    size_t first_point;
    double overall_pct;
    /* The last level against the first, if the series has crept from one to the other; or NULL. */
    const struct step *drift;

    uint32_t newest, level; /* its runs in the history's `newest`; NO_INDEX where it has none */
};

struct history {
    string_list points; /* oldest first */
    string_list dates;  /* one for each point; NULL where its input gives none */

    VEC(struct history_series) series;
    struct diff newest; /* of each series' newest point, against the level before it */
};

/* `all` has the runs of every point. */
const struct history *history_make(struct pool *pool, const struct evidence *all,
                                   enum grouping grouping, double threshold_pct);

static inline const struct judgement *step_change(const struct step *step)
{
    return &step->diff.ranking.outcomes[STEP_AFTER].change;
}
