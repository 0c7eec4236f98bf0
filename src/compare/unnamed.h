/* The cost of addresses that have no name, which may hide any function of their module. */
#pragma once

#include "match/functions/function.h"
#include "model/runs.h"

struct unnamed {
    const struct module *module;
    double cost, share_pct; /* means over the repeats */
};

typedef VEC(struct unnamed) unnamed_list;

/* One list for each run, the largest first. */
const unnamed_list *find_unnamed(struct pool *pool, const struct functions *functions,
                                 const struct run *runs, size_t run_count, enum metric cost);

/* What may lie in a module: its own, and that of no known module. NULL stands for any module. */
double unnamed_cost(const unnamed_list *list, const struct module *module);
