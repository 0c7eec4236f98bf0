#include "match/run_set.h"

run_place_list places_of_run(struct pool *pool, const struct run_set *set, size_t run)
{
    run_place_list places = {0};
    struct map by_symbol = {0};
    VEC_EACH (profile, set->runs[run].repeats) {
        for (size_t row = 0; row < (*profile)->symbols.count; row++) {
            uint32_t symbol = (*profile)->symbols.at[row];
            const struct place *place = set->symbols->list.at[symbol].place;
            if (!place)
                continue;
            uint32_t at = *map_insert(pool, &by_symbol, key_number(symbol), places.count);
            if (at >= places.count)
                VEC_PUSH(pool, places, (struct run_place){symbol, place, 0});
            places.at[at].share += row_share(*profile, row) / (double)set->runs[run].repeats.count;
        }
    }
    map_clear(pool, &by_symbol);
    return places;
}

static int by_run_name(const void *a, const void *b, void *context)
{
    const struct run *runs = context;
    return strverscmp(runs[*(const uint32_t *)a].name, runs[*(const uint32_t *)b].name);
}

id_list profiled_runs_by_name(struct pool *pool, const struct run_set *set)
{
    id_list runs = {0};
    VEC_RESERVE(pool, runs, set->count);
    for (uint32_t run = 0; run < set->count; run++) {
        bool has_rows = false;
        VEC_EACH (profile, set->runs[run].repeats)
            has_rows |= (*profile)->symbols.count > 0;
        if (has_rows)
            runs.at[runs.count++] = run;
    }
    qsort_r(runs.at, runs.count, sizeof *runs.at, by_run_name, (void *)set->runs);
    return runs;
}
