#include "match/functions/run_set.h"

static int by_name(const void *a, const void *b)
{
    return strverscmp((*(const struct run *const *)a)->name, (*(const struct run *const *)b)->name);
}

run_order runs_by_name(struct pool *pool, const struct run_set *set)
{
    run_order order = {0};
    for (size_t i = 0; i < set->count; i++)
        VEC_PUSH(pool, order, &set->runs[i]);
    VEC_SORT(order, by_name);
    return order;
}
