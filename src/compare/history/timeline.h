/* Puts the inputs of a history in order, and sorts their runs into series. */
#pragma once

#include "compare/plan.h"

struct series_runs {
    const char *name;
    uint32_t *runs; /* Each point has a run, or NO_INDEX if it lacks this build. */
};

struct timeline {
    string_list points; /* These are the inputs' names, oldest first. */
    string_list dates;  /* Each point has a date, or NULL if its input gives none. */
    bool was_sorted;    /* The points were given in another order. */
    VEC(struct series_runs) series;
};

struct timeline timeline_make(struct pool *pool, const struct plan *plan);
