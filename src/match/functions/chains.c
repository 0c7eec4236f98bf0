#include "match/functions/chains.h"

void charge_chains(struct matcher *matcher)
{
    uint32_t *of_symbol = matcher->functions->of_symbol;
    bool *is_sampled = POOL_ARRAY(matcher->scratch, bool, matcher->functions->list.count);
    VEC_EACH (symbol, matcher->whole)
        is_sampled[of_symbol[*symbol]] |= matcher->mentions[*symbol] == MENTION_SAMPLED;
    VEC_EACH (index, matcher->places) {
        const struct place *place = matcher->symbols[*index].place;
        size_t depth = place->call_count;
        while (depth && !is_sampled[of_symbol[place->calls[depth - 1].symbol]])
            depth--;
        of_symbol[*index] = of_symbol[depth ? place->calls[depth - 1].symbol : place->whole];
    }
}
