/* Splits each run's total by category, from the same terms as the table by function. */
#pragma once

#include "compare/table.h"

struct category_cost {
    const char *name; /* It is NULL for the sum of the small categories and the remainders. */
    double *costs;    /* Each run has one. */
    double largest;
};

struct breakdown {
    VEC(struct category_cost) categories; /* The largest comes first, and the sum last. */
};

/* Returns at most `most` categories, or none if one would hold nearly all of every run. */
struct breakdown break_down(struct pool *pool, const struct evidence *e,
                            const struct table *functions, size_t most);
