/* Puts the runs in order, and judges each against its baseline. */
#pragma once

#include "compare/evidence.h"
#include "compare/pair.h"

struct outcome {
    const struct run *run;
    const char *name;
    const struct total *total;
    bool failed;
    size_t rank; /* It counts within the group, and is 0 if the run has none. */
    struct judgement change;
};

struct ranking {
    const struct outcome *outcomes; /* There is one for each run. */
    id_list order; /* Within each group the fastest run is first, and failed ones are last. */
    double given_threshold; /* It is in percent, and NaN if the user gave none. */
    double threshold;       /* This is the same, or the default for single runs. */
};

/* Returns the runs of its group that a run is not clearly faster than, fastest first. */
id_list ranking_rivals(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       size_t run);

/* Tells whether an entry of `ranking->order` is the first of its group. */
static inline bool leads_group(const struct evidence *e, const struct ranking *ranking,
                               const uint32_t *run)
{
    return run == ranking->order.at ||
           e->plan.entries[run[-1]].group != e->plan.entries[*run].group;
}

struct ranking ranking_make(struct pool *pool, const struct evidence *e, double threshold_pct);
