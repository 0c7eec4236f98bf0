/*
 * The plan says which run is compared with which, and under what title. A ranking, two campaigns,
 * a history, --by and --scale differ only in their plans, so later stages ask about groups and
 * baselines.
 */
#pragma once

#include "model/runs.h"
#include "options/options.h"

/* Runs that are ranked among themselves. */
struct run_group {
    const char *title; /* It may be NULL for the only group of a plan. */
    /* A reference group, such as yesterday's campaign, only supplies the others' baselines. */
    bool is_reference;
};

/* One run's part in the plan. */
struct plan_entry {
    const char *title; /* Runs of different groups that have the same title are counterparts. */
    double position;   /* This is its value of the plan's `scale`, if there is one. */
    uint32_t group;
    uint32_t baseline; /* The run is compared with this one. A run with no baseline has itself. */
    bool is_baseline;  /* This tells a baseline from a new build, which has none. */
    bool failed;
    bool is_truncated; /* A function that it lacks is unknown, not absent. */
};

enum plan_kind {
    PLAN_RANKING,
    PLAN_CAMPAIGNS,
    PLAN_GROUPS,
    PLAN_SCALING,
    PLAN_HISTORY
};

struct plan {
    enum plan_kind kind;
    const struct run *runs;           /* The runs are in the order of the input. */
    const struct plan_entry *entries; /* There is one for each run. */
    size_t count;
    VEC(struct run_group) groups; /* A reference group comes first. */
    size_t baseline;              /* Where there are several, this one speaks for them all. */
    const char *title; /* This names the run or campaign that the others are compared with. */
    string_list by;    /* These parameters set the groups apart. There may be none. */
    const char *scale; /* This parameter rises within each group. It may be NULL. */
    /* The baseline is one build of a campaign, and the other inputs have no build of its names. */
    bool is_arbitrary;
};

/* Returns the plan that the inputs and the options call for. */
struct plan plan_choose(struct pool *pool, const run_list *runs, const ovdiff_options *options);

/* Compares all runs with one of them. SIZE_MAX chooses the one with the best claim. */
struct plan plan_against(struct pool *pool, const struct run *runs, size_t count, size_t baseline);

/* Compares each run with the same build in `campaign`. */
struct plan plan_against_campaign(struct pool *pool, const struct run *runs, size_t count,
                                  const char *campaign);

/* Compares no run with any other. */
struct plan plan_unpaired(struct pool *pool, const struct run *runs, size_t count);

/* Returns the runs of each group, in input order. */
const id_list *plan_members(struct pool *pool, const struct plan *plan);

static inline bool plan_has_reference(const struct plan *plan)
{
    return plan->groups.at[0].is_reference;
}

/* Tells whether all runs are ranked together, against one baseline. */
static inline bool plan_has_one_baseline(const struct plan *plan)
{
    return plan->groups.count == 1 && !plan_has_reference(plan);
}

/* Tells whether the runs are rival builds in one ranking, and not the points of a curve. */
static inline bool plan_is_one_ranking(const struct plan *plan)
{
    return plan_has_one_baseline(plan) && !plan->scale;
}

struct draft {
    struct pool *pool;
    struct plan plan;
    struct plan_entry *entries;
    struct map groups;
};

/* No run has a group yet, each is its own baseline, and its title is its name. */
struct draft draft_new(struct pool *pool, const struct run *runs, size_t count);

/* Returns the group with that title, which is added if it is new. */
uint32_t draft_group(struct draft *draft, const char *title);

/*
 * Returns the run with the best claim to be the baseline of a group, or NO_INDEX if all failed.
 * `members` is NULL for all runs, and it is then an error if all failed.
 */
uint32_t draft_default_baseline(const struct draft *draft, const id_list *members);

void draft_compare_with(struct draft *draft, const id_list *members, uint32_t baseline);

struct parameter_roles {
    string_list by;
    const char *scale;
};

/* The roles come from the options, or else from a saved result that is the only input. */
struct parameter_roles parameter_roles(struct pool *pool, const run_list *runs,
                                       const ovdiff_options *options);

/* Tells whether the runs differ in some parameter that has no role. */
bool other_parameters_vary(struct pool *pool, const run_list *runs, struct parameter_roles roles);

/* `wanted` is what --baseline gave, or NULL. */
struct plan plan_by_parameters(struct pool *pool, const run_list *runs,
                               struct parameter_roles roles, const char *wanted);

/* Returns the names of the parameters whose value is not the same in all runs. */
string_list varying_parameters(struct pool *pool, const struct run *runs, size_t count);

/* Returns "gcc size=100" for those parameters of a run. A number alone would say too little. */
const char *parameters_title(struct pool *pool, const struct run *run, const string_list *names);
