#include "match/functions/matcher.h"

#include "base/text.h"

static void mention(struct matcher *matcher, uint32_t symbol, enum mention kind)
{
    if (matcher->mentions[symbol] < kind)
        matcher->mentions[symbol] = (uint8_t)kind;
}

/* `shares` is zero before and after. */
static void weigh_profile(struct matcher *matcher, const struct profile *profile, float *shares)
{
    for (size_t row = 0; row < profile->symbols.count; row++) {
        float share = (float)row_share(profile, row);
        mention(matcher, profile->symbols.at[row], share > 0 ? MENTION_SAMPLED : MENTION_LISTED);
        shares[symbols_whole(matcher->set.symbols, profile->symbols.at[row])] += share;
    }
    VEC_EACH (symbol, profile->symbols) {
        uint32_t whole = symbols_whole(matcher->set.symbols, *symbol);
        matcher->members[whole].weight = fmaxf(matcher->members[whole].weight, shares[whole]);
        shares[whole] = 0;
    }
    VEC_EACH (frame, profile->calls.frames)
        mention(matcher, *frame, MENTION_LISTED);
}

static void list_mentioned(struct matcher *matcher)
{
    for (uint32_t i = 0; i < matcher->symbol_count; i++) {
        const struct place *place = matcher->symbols[i].place;
        if (!place || !matcher->mentions[i])
            continue;
        VEC_PUSH(matcher->scratch, matcher->places, i);
        mention(matcher, place->whole, matcher->mentions[i]);
        for (size_t call = 0; call < place->call_count; call++)
            mention(matcher, place->calls[call].symbol, MENTION_INLINED);
    }
    VEC_RESERVE(matcher->scratch, matcher->whole, matcher->symbol_count - matcher->places.count);
    for (uint32_t i = 0; i < matcher->symbol_count; i++)
        if (matcher->mentions[i] && !matcher->symbols[i].place)
            matcher->whole.at[matcher->whole.count++] = i;
}

struct matcher matcher_start(struct pool *pool, const struct run_set *set,
                             struct functions *functions)
{
    struct pool *scratch = pool_child(pool);
    size_t count = set->symbols->list.count;
    struct matcher matcher = {.pool = pool,
                              .scratch = scratch,
                              .set = *set,
                              .symbols = set->symbols->list.at,
                              .symbol_count = count,
                              .mentions = POOL_ARRAY(scratch, uint8_t, count),
                              .members = POOL_ARRAY(scratch, struct member, count),
                              .rules = symbol_rules_new(scratch),
                              .presence = presence_new(scratch, set, functions->modules),
                              .functions = functions};
    float *shares = POOL_ARRAY(scratch, float, count);
    for (size_t run = 0; run < set->count; run++)
        VEC_EACH (repeat, set->runs[run].repeats)
            weigh_profile(&matcher, *repeat, shares);
    list_mentioned(&matcher);
    return matcher;
}

bool member_outweighs(const struct matcher *matcher, uint32_t symbol, uint32_t other)
{
    const struct symbol *symbols = matcher->symbols;
    int order = ORDER(matcher->members[symbol].weight, matcher->members[other].weight);
    order = order ? order : strcmp(symbols[other].name, symbols[symbol].name);
    return (order ? order : source_order(symbols[other].source, symbols[symbol].source)) > 0;
}
