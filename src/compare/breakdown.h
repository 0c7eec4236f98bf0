/* Splits each run's total by category, from the same terms as the table by function. */
#pragma once

#include "compare/table.h"

struct category_cost {
    const char *name; /* The sum of the small categories and the remainders has NULL here. */
    double *costs;    /* Each run has a cost. */
    double largest_pct;
};

typedef VEC(struct category_cost) category_list;

/*
 * Returns at most `most` categories, with the largest first and the sum of the rest last. The list
 * is empty if one category holds nearly all of every run.
 */
category_list break_down(struct pool *pool, const struct evidence *e, const struct table *functions,
                         size_t most);
