/* The order of the runs, and each one's verdict against its baseline. */
#pragma once

#include "compare/evidence.h"
#include "compare/pair.h"

/* How one run came out. */
struct outcome {
    const struct run *run;
    const char *name;
    const struct total *total;
    bool failed;
    size_t rank; /* within its campaign; 0 if it has none */
    struct judgement change;
};

struct ranking {
    const struct outcome *outcomes; /* beside the runs */
    id_list order;                  /* all runs, by campaign: fastest first, failed ones last */
    double given_threshold;         /* in percent; NaN if the user gave none */
    double threshold;               /* that, or the default */
};

/* The runs of its campaign that a run is not clearly faster than, fastest first. */
id_list ranking_rivals(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       size_t run);

struct ranking ranking_make(struct pool *pool, const struct evidence *e, double threshold_pct);
