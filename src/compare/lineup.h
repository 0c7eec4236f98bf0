/* Which runs are compared, and each with which: --runs and --baseline. */
#pragma once

#include "model/runs.h"
#include "options/options.h"

#define BASELINE_CAMPAIGN 0

struct entrant {
    uint32_t campaign; /* counted from the baseline's; the same for all unless by_namesake */
    uint32_t baseline; /* the run that it is compared with; itself if there is none */
    bool failed;
    bool is_cut; /* a function that it lacks is unknown, not absent */
};

struct lineup {
    const struct run *runs; /* in input order */
    const struct entrant *entrants;
    size_t count;
    size_t baseline;  /* by namesake, the run that speaks for the baseline's campaign */
    bool by_namesake; /* campaigns: each run is compared with the one of its name in another */
};

struct lineup lineup_choose(struct pool *pool, const run_list *runs, const ovdiff_options *options);

/* The same runs, all compared with one of them. */
struct lineup lineup_against(struct pool *pool, const struct run *runs, size_t count,
                             size_t baseline);

/* The same runs, each compared with the one of its build in `campaign`. */
struct lineup lineup_by_namesake(struct pool *pool, const struct run *runs, size_t count,
                                 const char *campaign);

/* The same runs, with none compared. */
struct lineup lineup_unpaired(struct pool *pool, const struct run *runs, size_t count);
