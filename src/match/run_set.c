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
