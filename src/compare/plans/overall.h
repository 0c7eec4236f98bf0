/* Which build is best over the groups of --by. */
#pragma once

#include "compare/ranking.h"

/* A build that has a run that did not fail in every group. */
struct overall_build {
    const char *title;
    id_list runs; /* one for each group */
    double mean;  /* the geometric mean of their totals */
};

struct overall {
    VEC(struct overall_build) builds; /* best first; none unless there are two */
    string_list incomplete;           /* the builds that are missing or failed somewhere */
    /* The rest describes the best build against the second. */
    double delta_pct;
    struct interval interval_pct; /* NaN unless each group has enough repeats */
    bool is_clear;
    id_list upsets; /* the winner of each group in which the best is clearly beaten */
};

struct overall overall_make(struct pool *pool, const struct evidence *e,
                            const struct ranking *ranking);
