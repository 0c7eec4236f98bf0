#include "match/loops/spots.h"

#include "match/loops/lines.h"
#include "match/loops/loops.h"

/* A spot takes the name that it has in the first run that has it. */
static void name_by_source(struct pool *pool, const struct run_set *set, struct spots *spots)
{
    for (const struct run *run = set->runs; run < set->runs + set->count; run++) {
        VEC_EACH (profile, run->repeats) {
            VEC_EACH (symbol, (*profile)->symbols) {
                uint32_t spot = spots->of_symbol[*symbol];
                if (spot != NO_INDEX && !spots->list.at[spot].name)
                    spots->list.at[spot].name =
                        source_range_spelling(pool, spots->source_of[*symbol]);
            }
        }
    }
}

/* Code that is inlined in several functions is a spot in each, and an edit can reuse a line. */
static void make_names_unique(struct pool *pool, struct pool *scratch,
                              const struct functions *functions, struct spots *spots)
{
    struct map owners = {0}, uses = {0};
    VEC_EACH (spot, spots->list) {
        uint32_t *owner = map_insert(scratch, &owners, key_string(spot->name), spot->function);
        *owner = *owner == spot->function ? *owner : NO_INDEX;
    }
    VEC_EACH (spot, spots->list) {
        const char *function = functions->list.at[spot->function].name;
        if (!spot->name)
            spot->name = pool_printf(pool, "loops without lines in %s", function);
        else if (map_get(&owners, key_string(spot->name)) == NO_INDEX)
            spot->name = pool_printf(pool, "%s in %s", spot->name, function);
        spot->name = map_unique_name(pool, &uses, spot->name, " #");
    }
    map_clear(pool, &uses);
}

struct spots spots_match(struct pool *pool, enum spot_kind kind, const struct symbols *symbols,
                         const struct functions *functions, const struct run *runs,
                         size_t run_count)
{
    struct pool *scratch = pool_child(pool);
    struct run_set set = {symbols, runs, run_count};
    size_t count = symbols->list.count;
    struct spots spots = {.of_symbol = POOL_ARRAY(pool, uint32_t, count),
                          .source_of = POOL_ARRAY(pool, struct source_range, count)};
    memset(spots.of_symbol, 0xff, count * sizeof *spots.of_symbol);
    if (kind == SPOT_LOOP)
        match_loops(pool, scratch, &set, functions, &spots);
    else
        match_lines(pool, scratch, &set, functions, &spots);
    name_by_source(pool, &set, &spots);
    make_names_unique(pool, scratch, functions, &spots);
    pool_free(scratch);
    return spots;
}
