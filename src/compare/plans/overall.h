/* Which build is best over the groups of --by. */
#pragma once

#include "compare/ranking.h"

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
