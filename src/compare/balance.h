/* Works out the sums that make a selection of rows add up to each run's total. */
#pragma once

#include "compare/table.h"

/* What is left of one run's total, of its baseline's and of its change, once terms are taken. */
struct balance {
    long double value, baseline, delta;
    double scale;
};

struct balance balance_open(const struct evidence *e, size_t run);
void balance_take(struct balance *balance, struct change term);
struct change balance_left(const struct balance *balance);

/*
 * Returns the sum of the kernel's functions in a table by function. It returns NULL if there are
 * none, or if they are most of the profile, as then they are what the user is studying.
 */
const struct remainder *kernel_sum(struct pool *pool, const struct evidence *e,
                                   const struct table *table);

bool row_is_kernel(const struct row *row);
