/* Holds the stopping rule of --record, which says which builds need more rounds. */
#pragma once

#include "compare/ranking.h"

/* No build is settled before this round, as fewer rounds say too little about the noise. */
#define LEAST_ROUNDS 6

struct progress {
    bool is_settled; /* The build skips the next round, but may be needed again later. */
    /* `delta_pct` is the build's change from its baseline, or NaN if there is none to give yet. */
    double delta_pct;
    struct interval interval_pct;
};

/*
 * Returns an entry for each run of `so_far`, in its order. The rows of the profiles matter only
 * under --fail-on-function. A run that has failed, or that --runs leaves out, is settled.
 */
const struct progress *precision_check(struct pool *pool, const ovdiff_profiles *so_far,
                                       const ovdiff_options *options, double precision_pct);
