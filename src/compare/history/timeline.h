/* Puts the inputs of a history in order, and sorts their runs into series. */
#pragma once

#include "compare/plan.h"

struct series_runs {
    const char *name;
    uint32_t *runs; /* one for each point; NO_INDEX where the point lacks it */
};

struct timeline {
    string_list points; /* the inputs' names, oldest first */
    string_list dates;  /* one for each point; NULL where the input gives none */
    bool was_sorted;    /* The points were given in another order. */
    VEC(struct series_runs) series;
};

struct timeline timeline_make(struct pool *pool, const struct plan *plan);
