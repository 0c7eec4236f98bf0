/* Speed-up and efficiency along a parameter. */
#pragma once

#include "compare/ranking.h"

/* Each figure is NaN for a run that failed, and so is each interval without enough repeats. */
struct scaling_point {
    uint32_t run;
    double value; /* The parameter has this value. */
    double speedup, ideal_speedup, efficiency_pct;
    struct interval speedup_interval, efficiency_interval_pct;
};

/* A curve is one build, and one group of the plan. */
struct curve {
    const char *title;                /* It may be NULL if there is only one. */
    VEC(struct scaling_point) points; /* The points are sorted by rising value. */
    /* These are its fastest point and the last that did not fail, or NULL if all did. */
    const struct scaling_point *fastest, *last;
    bool has_peaked; /* The last point is clearly slower than the fastest. */
};

struct scaling {
    VEC(struct curve) curves; /* The fastest comes first. There are none without --scale. */
    bool has_clear_leader;    /* The first curve's fastest point clearly beats the second's. */
    const struct scaling_point **of_run; /* It is NULL if there are no curves. */
};

struct scaling scaling_make(struct pool *pool, const struct evidence *e,
                            const struct ranking *ranking);

/* Without curves, the point has only NaN for its figures. */
const struct scaling_point *scaling_point_of(const struct scaling *scaling, size_t run);
