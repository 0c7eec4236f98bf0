/* Splits each run's cost by category, whatever the grouping. */
#pragma once

#include "compare/evidence.h"

struct category_cost {
    const char *name;
    double *costs; /* Each run has one: the median over its repeats. */
    double largest;
};

struct breakdown {
    enum metric metric;
    VEC(struct category_cost) categories; /* The largest comes first. */
};

/* Past `most` categories, the last is the sum of the rest. */
struct breakdown break_down(struct pool *pool, const struct evidence *e, size_t most);
