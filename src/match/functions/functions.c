#include "match/functions/matcher.h"

static void mention(struct matcher *matcher, uint32_t symbol, enum mention kind)
{
    if (matcher->mentions[symbol] < kind)
        matcher->mentions[symbol] = (uint8_t)kind;
}

/* `shares` is scratch space by symbol. It must be all zeroes, and is left so.  */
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
    float *shares = POOL_ARRAY(matcher->scratch, float, matcher->symbol_count);
    for (size_t run = 0; run < matcher->set.count; run++)
        VEC_EACH (repeat, matcher->set.runs[run].repeats)
            weigh_profile(matcher, *repeat, shares);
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

bool member_outweighs(const struct matcher *matcher, uint32_t symbol, uint32_t other)
{
    const struct symbol *symbols = matcher->symbols;
    int order = ORDER(matcher->members[symbol].weight, matcher->members[other].weight);
    order = order ? order : strcmp(symbols[other].name, symbols[symbol].name);
    return (order ? order : source_order(symbols[other].source, symbols[symbol].source)) > 0;
}

/* A row counts as waiting or not as a whole, so the time that a function spins gets its own row. */
static void set_spinning_apart(struct matcher *matcher)
{
    VEC_EACH (symbol, matcher->whole) {
        struct spelling *spelling = &matcher->members[*symbol].spelling;
        if (!spelling->is_spinning)
            continue;
        const char *name = pool_copy(matcher->scratch, spelling->stem.at, spelling->stem.length);
        if (!symbol_is_waiting(matcher->rules, name))
            spelling->stem = span_of(pool_printf(matcher->pool, "%s" SPINNING_SUFFIX, name));
    }
}

struct functions functions_match(struct pool *pool, const struct run_set *set,
                                 const ovdiff_options *options)
{
    struct pool *scratch = pool_child(pool);
    size_t count = set->symbols->list.count;
    struct functions functions = {.of_symbol = POOL_ARRAY(pool, uint32_t, count),
                                  .modules = modules_match(pool, set)};
    memset(functions.of_symbol, 0xff, count * sizeof *functions.of_symbol);
    struct matcher matcher = {.pool = pool,
                              .scratch = scratch,
                              .set = *set,
                              .symbols = set->symbols->list.at,
                              .symbol_count = count,
                              .mentions = POOL_ARRAY(scratch, uint8_t, count),
                              .members = POOL_ARRAY(scratch, struct member, count),
                              .rules = symbol_rules_new(scratch),
                              .functions = &functions};
    list_mentioned(&matcher);
    VEC_EACH (symbol, matcher.whole)
        matcher.members[*symbol].spelling = peel_name(pool, symbol_name(&matcher.symbols[*symbol]),
                                                      member_module(&matcher, *symbol)->is_libc);
    join_lambdas(&matcher);
    complete_inlined_names(&matcher);
    adopt_orphans(&matcher);
    set_spinning_apart(&matcher);
    gather_families(&matcher);
    VEC_RESERVE(pool, functions.list, matcher.families.count);
    VEC_EACH (first, matcher.families)
        if (*first != NO_INDEX)
            split_family(&matcher, *first);
    apply_user_rules(&matcher, options);
    locate_functions(&matcher);
    charge_places(&matcher);
    pool_free(scratch);
    return functions;
}

const char *function_signature(struct pool *pool, const struct function *function)
{
    struct span parameters = {function->parameters, function->parameters_length};
    if (!parameters.length)
        return function->name;
    parameters = types_respell(pool, parameters);
    return pool_printf(pool, "%s%.*s", function->name, SPAN_ARGS(parameters));
}
