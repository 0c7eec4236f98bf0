/* Sorts the runs of a history into series over its points. */
#pragma once

#include "compare/evidence.h"

struct series_runs {
    const char *name;
    uint32_t *runs; /* beside the points; NO_INDEX where a point lacks it */
};

struct point_series {
    string_list points; /* the inputs' names, in the order given */
    VEC(struct series_runs) series;
};

struct point_series point_series_of(struct pool *pool, const struct plan *plan);

/* One run whose repeats are a typical one from each of `runs`. */
struct run level_run(struct pool *pool, const struct evidence *e, const uint32_t *runs,
                     size_t count, const char *name);
