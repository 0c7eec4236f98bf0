/* What the groups of a plan show together. */
#pragma once

#include "compare/ranking.h"

/* The lists hold runs, fastest first. Those in `gone` are the reference's. */
struct campaign_change {
    const char *name;
    id_list slower, faster, unclear, ties, added, gone, newly_failed, mended;
    bool moved_alike; /* Every build changed, the same way and by about as much. */
    /* These are the fastest run and the reference's, or NO_INDEX where there is no contest. */
    uint32_t winner, former_winner;
    bool winner_changed; /* The former winner's build is now clearly behind, failed or gone. */
};

typedef VEC(struct campaign_change) campaign_list;

/* Returns one for each group but the reference, and none if the plan has no reference. */
campaign_list compare_campaigns(struct pool *pool, const struct evidence *e,
                                const struct ranking *ranking);

/* Tells whether changes that range between these sizes are about equal. */
bool changes_are_alike(double least_pct, double most_pct);

/* A build that has a run that did not fail in every group. */
struct overall_build {
    const char *title;
    id_list runs; /* The build has one run in each group. */
    double mean;  /* This is the geometric mean of their totals. */
};

struct overall {
    VEC(struct overall_build) builds; /* The best comes first. A single build is not listed. */
    string_list incomplete;           /* These builds are missing or failed in some group. */
    /* The rest describes the best build against the second. */
    double delta_pct;
    struct interval interval_pct; /* It is NaN unless each group has enough repeats. */
    bool is_clear;
    id_list upsets; /* These runs clearly beat the best build within their groups. */
};

struct overall overall_make(struct pool *pool, const struct evidence *e,
                            const struct ranking *ranking);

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
