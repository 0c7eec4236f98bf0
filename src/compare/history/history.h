/* Inputs as points in time: each series, its steps, and the newest point against its level. */
#pragma once

#include "compare/diff.h"

/* A lasting change of level. */
struct step {
    size_t point; /* the first of the new level */
    /* The new level, which is its run STEP_AFTER, against the one before. */
    struct diff diff;
};

enum {
    STEP_BEFORE,
    STEP_AFTER
};

struct history_series {
    const char *name;
    const double *totals; /* beside the points; NaN where it is missing or failed */
    VEC(struct step) steps;
    double noise_pct;       /* its points' standard deviation; NaN if it has too few */
    uint32_t newest, level; /* its runs in `newest` below; NO_INDEX where it has none */
};

struct history {
    string_list points;
    VEC(struct history_series) series;
    /* Each series' newest point against the level before it, by namesake. */
    const struct evidence *newest;
};

/* `all` has the runs of every point. */
const struct history *history_make(struct pool *pool, const struct evidence *all,
                                   enum grouping grouping, double threshold_pct);

static inline const struct judgement *step_change(const struct step *step)
{
    return &step->diff.ranking.outcomes[STEP_AFTER].change;
}
