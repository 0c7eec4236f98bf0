/* Addresses that have no name may hide any function of their module, so their cost is kept. */
#pragma once

#include "match/functions/functions.h"
#include "model/runs.h"

struct unnamed {
    const struct module *module;
    double cost, share_pct; /* Both are means over the repeats. */
};

typedef VEC(struct unnamed) unnamed_list;

/* Returns one list for each run, with the largest cost first. */
const unnamed_list *find_unnamed(struct pool *pool, const struct functions *functions,
                                 const struct run *runs, size_t run_count, enum metric cost);

/* Adds a module's unnamed cost and that of no known module. With NULL, it adds all of it. */
double unnamed_cost(const unnamed_list *list, const struct module *module);
