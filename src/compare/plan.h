/*
 * The plan says which run is compared with which, and under what title. Most later code needs only
 * the plan's groups and baselines, and works alike for every kind of plan.
 */
#pragma once

#include "compare/roles.h"

enum plan_kind {
    PLAN_RANKING, /* All runs are compared with one baseline. */
    /*
     * A campaign is a set of builds that were measured together, such as one saved result. Each
     * build is compared with the same build in the reference campaign.
     */
    PLAN_CAMPAIGNS,
    PLAN_GROUPS, /* --by ranks the builds once for each value of a parameter. */
    /*
     * --scale compares each build with itself at one value of a parameter, by default the smallest.
     */
    PLAN_SCALING,
    PLAN_HISTORY /* --history takes the inputs as points in time. */
};

/* The runs of a group are ranked among themselves. */
struct run_group {
    const char *title; /* The title may be NULL if the plan has only one group. */
    id_list runs;
    /* A reference group, such as yesterday's campaign, only supplies baselines to other groups. */
    bool is_reference;
};

struct plan_entry {
    const char *title;  /* The title is the run's name within its group, such as its build. */
    double scale_value; /* `scale_value` is the run's value of the parameter that --scale names. */
    uint32_t group;
    uint32_t baseline; /* A run that is compared with no other has its own index here. */
    /*
     * `is_baseline` tells a baseline from a run that has none, such as a new build in a campaign.
     */
    bool is_baseline;
    bool failed;
    bool has_rows; /* A run that was only timed has no rows. */
    /* The run failed or all its profiles are truncated, so a function it lacks may have a cost. */
    bool is_truncated;
};

struct plan {
    enum plan_kind kind;
    const struct run *runs; /* `runs` and `entries` both have `count` items, in input order. */
    struct plan_entry *entries;
    size_t count;
    VEC(struct run_group) groups; /* A reference group comes first. */
    /*
     * If there are several baselines, this is the one that the user named or that is the default.
     */
    size_t baseline;
    /* `title` is what reports call the baseline, which may be a run or a whole campaign. */
    const char *title;
    string_list by; /* `by` and `scale` hold the parameters that --by and --scale name. */
    const char *scale;
    /*
     * The inputs are campaigns with no build in common, and the user named no baseline. A gate
     * would then compare unrelated builds.
     */
    bool has_unrelated_campaigns;
    /* The baselines are levels of a history, whose repeats are earlier points in time. */
    bool has_levels;
    /*
     * In a ranking, `failed_baseline` is the run that would have been the default baseline had it
     * not failed. In all other cases it is NO_INDEX.
     */
    size_t failed_baseline;
};

struct plan plan_choose(struct pool *pool, const run_list *runs, const ovdiff_options *options);

/* Compares all runs with `baseline`, or with the default baseline if SIZE_MAX is given. */
struct plan plan_against(struct pool *pool, const struct run *runs, size_t count, size_t baseline);
/* Compares each run with the same build in `campaign`. */
struct plan plan_against_campaign(struct pool *pool, const struct run *runs, size_t count,
                                  const char *campaign);
/* Makes a plan in which no run is compared with another. */
struct plan plan_unpaired(struct pool *pool, const struct run *runs, size_t count);

static inline bool plan_has_reference(const struct plan *plan)
{
    return plan->groups.at[0].is_reference;
}

static inline bool plan_has_one_baseline(const struct plan *plan)
{
    return plan->groups.count == 1 && !plan_has_reference(plan);
}
