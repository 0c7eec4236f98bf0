/* Lists the symbols that the runs refer to, runs the steps of matching, and applies user rules. */
#include "match/functions/matcher.h"

void group_add(struct group *group, struct member *member)
{
    if (group->first)
        group->last->next = member;
    else
        group->first = member;
    group->last = member;
    member->next = NULL;
}

struct member *group_take(struct group *group)
{
    struct member *member = group->first;
    group->first = member ? member->next : NULL;
    return member;
}

uint32_t groups_add(struct pool *pool, struct groups *groups, struct key key, struct member *member)
{
    uint32_t at = *map_insert(pool, &groups->by_key, key, groups->list.count);
    VEC_EXTEND(pool, groups->list, (size_t)at + 1);
    group_add(&groups->list.at[at], member);
    return at;
}

bool member_outweighs(const struct member *member, const struct member *other)
{
    int order = ORDER(member->weight, other->weight);
    order = order ? order : strcmp(other->symbol->name, member->symbol->name);
    return (order ? order : source_order(other->symbol->source, member->symbol->source)) > 0;
}

const struct member *heaviest_member(struct group group)
{
    const struct member *best = group.first;
    for (const struct member *member = best->next; member; member = member->next)
        best = member_outweighs(member, best) ? member : best;
    return best;
}

static void note_symbol_in_run(struct matcher *matcher, uint32_t symbol, uint32_t run)
{
    size_t member = matcher->member_of[symbol] - matcher->members.at;
    note_run(matcher->scratch, &matcher->runs_by_member[member], run);
}

static void list_runs_by_member(struct matcher *matcher)
{
    matcher->runs_by_member = POOL_ARRAY(matcher->scratch, id_list, matcher->members.count);
    for (uint32_t run = 0; run < matcher->set->count; run++) {
        VEC_EACH (profile, matcher->set->runs[run].repeats) {
            VEC_EACH (symbol, (*profile)->symbols) {
                const struct place *place = matcher->symbols[*symbol].place;
                note_symbol_in_run(matcher, place ? place->whole : *symbol, run);
                for (size_t i = 0; place && i < place->call_count; i++)
                    note_symbol_in_run(matcher, place->calls[i].symbol, run);
            }
        }
    }
}

id_list runs_of_member(struct matcher *matcher, const struct member *member)
{
    if (!matcher->runs_by_member)
        list_runs_by_member(matcher);
    return matcher->runs_by_member[member - matcher->members.at];
}

id_list runs_of_group(struct matcher *matcher, struct group group)
{
    id_list all = {0};
    for (const struct member *member = group.first; member; member = member->next) {
        id_list runs = runs_of_member(matcher, member);
        VEC_APPEND(matcher->scratch, all, runs);
    }
    return all;
}

bool share_a_run(struct matcher *matcher, id_list runs, id_list other_runs)
{
    bool is_shared = false;
    VEC_EACH (run, runs)
        matcher->is_run_marked[*run] = true;
    VEC_EACH (run, other_runs)
        is_shared |= matcher->is_run_marked[*run];
    VEC_EACH (run, runs)
        matcher->is_run_marked[*run] = false;
    return is_shared;
}

/* A usage collects what all profiles say about one symbol or place. */
struct usage {
    enum mention mention;
    float weight, share; /* `share` is for the current profile; `weight` is its maximum so far. */
};

static void mention(struct usage *usage, enum mention kind)
{
    if (usage->mention < kind)
        usage->mention = kind;
}

static void weigh_profile(const struct symbols *symbols, const struct profile *profile,
                          struct usage *usages)
{
    for (size_t row = 0; row < profile->symbols.count; row++) {
        uint32_t symbol = profile->symbols.at[row];
        float share = (float)row_share(profile, row);
        mention(&usages[symbol], share > 0 ? MENTION_SAMPLED : MENTION_LISTED);
        usages[symbols_whole(symbols, symbol)].share += share;
    }
    VEC_EACH (symbol, profile->symbols) {
        struct usage *whole = &usages[symbols_whole(symbols, *symbol)];
        if (whole->share > whole->weight)
            whole->weight = whole->share;
        whole->share = 0;
    }
    VEC_EACH (frame, profile->calls.frames)
        mention(&usages[*frame], MENTION_LISTED);
}

static void list_members(struct matcher *matcher)
{
    const struct run_set *set = matcher->set;
    size_t count = set->symbols->list.count;
    struct pool *pool = pool_child(matcher->scratch);
    struct usage *usages = POOL_ARRAY(pool, struct usage, count);
    for (size_t run = 0; run < set->count; run++)
        VEC_EACH (repeat, set->runs[run].repeats)
            weigh_profile(set->symbols, *repeat, usages);
    for (uint32_t i = 0; i < count; i++) {
        const struct place *place = matcher->symbols[i].place;
        if (!place || !usages[i].mention)
            continue;
        VEC_PUSH(matcher->scratch, matcher->places, i);
        mention(&usages[place->whole], usages[i].mention);
        for (size_t call = 0; call < place->call_count; call++)
            mention(&usages[place->calls[call].symbol], MENTION_INLINED);
    }
    VEC_RESERVE(matcher->scratch, matcher->members, count - matcher->places.count);
    for (uint32_t i = 0; i < count; i++) {
        const struct symbol *symbol = &matcher->symbols[i];
        if (symbol->place || !usages[i].mention)
            continue;
        const struct module *module = matcher->functions.modules[symbol->module];
        VEC_PUSH(matcher->scratch, matcher->members,
                 (struct member){
                     spelling_parse(matcher->pool, symbol_name(symbol), module->is_libc), symbol,
                     module, .weight = usages[i].weight, .mention = usages[i].mention});
        matcher->member_of[i] = &VEC_LAST(matcher->members);
    }
    pool_free(pool);
}

/* Finds the first --alias or --category rule that matches either text, and returns its name. */
static const char *name_by_rules(const rule_list *rules, const char *text, const char *other_text)
{
    VEC_EACH (rule, *rules)
        if (pattern_matches(rule->pattern, text) || pattern_matches(rule->pattern, other_text))
            return rule->name;
    return NULL;
}

/*
 * Returns the name under which the user's aliases put a member, or NULL. An alias that names
 * functions "solve" also takes in a function that is really called solve, so names stay unique.
 */
static const char *alias_of(const struct matcher *matcher, const rule_list *aliases,
                            const struct member *member)
{
    const char *own_name = matcher->functions.list.at[member->function].name;
    const char *name = name_by_rules(aliases, own_name, member->symbol->name);
    VEC_EACH (alias, *aliases)
        if (!name && !text_order(alias->name, own_name))
            name = alias->name;
    return name;
}

static void apply_user_rules(struct matcher *matcher, const ovdiff_options *options)
{
    struct functions *functions = &matcher->functions;
    struct groups aliases = {0};
    VEC_EACH (member, matcher->members) {
        const char *name = alias_of(matcher, &options->aliases, member);
        if (name)
            groups_add(matcher->scratch, &aliases, key_string(name), member);
    }
    VEC_EACH (alias, aliases.list) {
        struct function heaviest = functions->list.at[heaviest_member(*alias)->function];
        const char *name = alias_of(matcher, &options->aliases, alias->first);
        for (struct member *member = alias->first; member; member = member->next)
            member->function = (uint32_t)functions->list.count;
        VEC_PUSH(matcher->pool, functions->list,
                 (struct function){.name = pool_printf(matcher->pool, "%s", name),
                                   .category = heaviest.category,
                                   .module = heaviest.module,
                                   .is_waiting = heaviest.is_waiting,
                                   .is_unresolved = heaviest.is_unresolved});
    }
    VEC_EACH (function, functions->list) {
        const char *name =
            name_by_rules(&options->categories, function->name, function->module->name);
        if (name)
            function->category = pool_printf(matcher->pool, "%s", name);
    }
}

struct functions functions_match(struct pool *pool, const struct run_set *set,
                                 const ovdiff_options *options)
{
    struct pool *scratch = pool_child(pool);
    size_t count = set->symbols->list.count;
    uint32_t *of_symbol = POOL_ARRAY(pool, uint32_t, count);
    struct matcher matcher = {.pool = pool,
                              .scratch = scratch,
                              .set = set,
                              .rules = name_rules_new(scratch),
                              .symbols = set->symbols->list.at,
                              .member_of = POOL_ARRAY(scratch, struct member *, count),
                              .is_run_marked = POOL_ARRAY(scratch, bool, set->count),
                              .functions = {.of_symbol = of_symbol,
                                            .line_shifts = POOL_ARRAY(pool, uint32_t, count),
                                            .modules = match_modules(pool, set)}};
    list_members(&matcher);
    unify_synonyms(&matcher);
    make_functions(&matcher);
    apply_user_rules(&matcher, options);
    for (size_t i = 0; i < count; i++)
        of_symbol[i] = matcher.member_of[i] ? matcher.member_of[i]->function : NO_INDEX;
    locate_functions(&matcher);
    charge_places(&matcher);
    pool_free(scratch);
    return matcher.functions;
}

const char *function_signature(struct pool *pool, const struct function *function)
{
    if (!function->parameters.length)
        return function->name;
    struct span parameters = respell_types(pool, function->parameters);
    return pool_printf(pool, "%s%.*s", function->name, SPAN_ARGS(parameters));
}
