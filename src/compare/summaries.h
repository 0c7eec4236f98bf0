/* Summarises the groups of a plan, taken together: for campaigns, for --by, and for --scale. */
#pragma once

#include "compare/ranking.h"

/* Says how one campaign, such as today's builds, differs from the one that it is compared with. */
struct campaign_change {
    const char *name;
    /* The lists hold runs, fastest first. The runs in `gone` belong to the reference campaign. */
    id_list slower, faster, unclear, ties, added, gone, newly_failed, works_again;
    /* At least two builds were compared, and all changed the same way and by about as much. */
    bool moved_alike;
    /* A winner is a campaign's fastest run, or NO_INDEX if it has only one run or all failed. */
    uint32_t winner, former_winner;
    bool winner_changed; /* The former winner's build is now clearly behind, failed or gone. */
};

typedef VEC(struct campaign_change) campaign_list;

/* Returns a change for each group after the reference. */
campaign_list compare_campaigns(struct pool *pool, const struct evidence *e,
                                const struct ranking *ranking);

/* Tells whether changes that range from `least_pct` to `most_pct` in size are about equal. */
bool changes_are_alike(double least_pct, double most_pct);

struct overall_build {
    const char *title;
    id_list runs; /* The build has one run in each group. */
    double mean;  /* The mean is the geometric mean of the runs' totals. */
};

/* Says which build is best over all the groups that --by has made. */
struct overall {
    /*
     * `builds` has those with a result in every group, best first. If there are fewer than two, or
     * the runs are not ranked, the whole struct is empty.
     */
    VEC(struct overall_build) builds;
    string_list incomplete;  /* A build is incomplete if some group has no result for it. */
    struct judgement margin; /* The best build is FASTER than the second best, or else UNCLEAR. */
    /*
     * `exceptions` has each group's fastest run, where that clearly beats the overall best build.
     */
    id_list exceptions;
};

struct overall overall_make(struct pool *pool, const struct evidence *e,
                            const struct ranking *ranking);

/* A run that failed has NaN for its speed-up, and one with too few repeats has NaN intervals. */
struct scaling_point {
    uint32_t run;
    double value; /* `value` is the run's value of the parameter that --scale names. */
    double speedup, ideal_speedup, efficiency_pct;
    struct interval speedup_interval, efficiency_interval_pct;
};

/* A curve shows how one build scales. */
struct curve {
    const char *title; /* The title names the build, and may be NULL if there is only one curve. */
    VEC(struct scaling_point) points; /* The points are sorted by rising value. */
    /* The fastest point and the last one that did not fail are NULL if every point failed. */
    const struct scaling_point *fastest, *last;
    bool has_peaked; /* The last point is clearly slower than the fastest. */
};

struct scaling {
    VEC(struct curve) curves; /* The curve with the fastest point comes first. */
    /* The fastest run of the first curve is clearly faster than that of the second curve. */
    bool has_clear_leader;
    const struct scaling_point **of_run;
};

struct scaling scaling_make(struct pool *pool, const struct evidence *e,
                            const struct ranking *ranking);

/* Returns the run's point on its scaling curve. Without --scale, all its figures are NaN. */
const struct scaling_point *scaling_point_of(const struct scaling *scaling, size_t run);
