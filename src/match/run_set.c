#include "match/run_set.h"

item_list places_of_run(struct pool *pool, const struct run_set *set, size_t run)
{
    item_list places = {0};
    VEC_RESERVE(pool, places, 1);
    struct map by_symbol = {0};
    VEC_EACH (profile, set->runs[run].repeats) {
        for (size_t row = 0; row < (*profile)->symbols.count; row++) {
            uint32_t symbol = (*profile)->symbols.at[row];
            if (!set->symbols->list.at[symbol].place)
                continue;
            uint32_t at = *map_insert(pool, &by_symbol, key_number(symbol), places.count);
            if (at == places.count)
                VEC_PUSH(pool, places, (struct run_item){symbol, 0});
            places.at[at].share += row_share(*profile, row) / (double)set->runs[run].repeats.count;
        }
    }
    map_clear(pool, &by_symbol);
    return places;
}

static int by_name(const void *a, const void *b, void *context)
{
    const struct run *runs = context;
    return strverscmp(runs[*(const uint32_t *)a].name, runs[*(const uint32_t *)b].name);
}

id_list runs_by_name(struct pool *pool, const struct run_set *set)
{
    id_list order = {0};
    VEC_RESERVE(pool, order, set->count);
    for (; order.count < set->count; order.count++)
        order.at[order.count] = (uint32_t)order.count;
    qsort_r(order.at, order.count, sizeof *order.at, by_name, (void *)set->runs);
    return order;
}
