#include "match/functions/family.h"

#include "match/functions/homes.h"
#include "match/spelling/libc.h"
#include "match/spelling/types.h"

/* Past this many overloads of one name, lost stars are not searched for. */
enum {
    MOST_OVERLOADS_SEARCHED = 256
};

/* The symbols of one module with one parameter list and tag. */
struct variant {
    const struct spelling *spelling;
    id_list symbols;
    bool has_mangled;
    struct variant *joins;
    uint32_t function;
};

typedef VEC(struct variant) variant_list;

static const char *categorise(const struct matcher *matcher, const struct function *function,
                              uint32_t symbol)
{
    const struct spelling *spelling = &matcher->members[symbol].spelling;
    const struct module *module = function->module;
    if (module->category)
        return module->category;
    if (spelling->is_libc_variant && libc_is_math(spelling->stem))
        return CATEGORY_MATH;
    if (spelling->is_region && !module->is_system)
        return CATEGORY_APPLICATION;
    const char *category = category_of_symbol(matcher->rules, function->name);
    if (!category && matcher->symbols[symbol].name[0] == '_')
        category = category_of_symbol(matcher->rules, matcher->symbols[symbol].name);
    if (category)
        return category;
    if (module->is_system || spelling->is_libc_variant)
        return CATEGORY_SYSTEM;
    bool is_nowhere = module->kind == MODULE_NONE || module->kind == MODULE_OTHER;
    return spelling->is_unresolved && is_nowhere ? CATEGORY_UNKNOWN : CATEGORY_APPLICATION;
}

static uint32_t add_function(struct matcher *matcher, uint32_t symbol, const struct module *module,
                             bool has_overloads, bool shares_name)
{
    const struct spelling *spelling = &matcher->members[symbol].spelling;
    const struct symbol *raw = &matcher->symbols[symbol];
    struct span stem = spelling->stem;
    struct function function = {
        .name = span_equal(stem, symbol_name(raw)) ? raw->name
                                                   : pool_copy(matcher->pool, stem.at, stem.length),
        .module = module,
        .parameters = spelling->parameters.at,
        .parameters_length = has_overloads ? 0 : (uint32_t)spelling->parameters.length,
        .shares_name = shares_name || spelling->is_unresolved,
        .is_unresolved = spelling->is_unresolved,
        .is_orphan = spelling->is_orphan,
    };
    function.category = categorise(matcher, &function, symbol);
    function.is_waiting =
        spelling->is_spinning || (strcmp(function.category, CATEGORY_APPLICATION) != 0 &&
                                  symbol_is_waiting(matcher->rules, function.name));
    if (has_overloads)
        function.name = pool_printf(matcher->pool, "%s%.*s%s%.*s", function.name,
                                    SPAN_ARGS(spelling->parameters), spelling->tag_kind ? " #" : "",
                                    SPAN_ARGS(spelling->tag));
    VEC_PUSH(matcher->pool, matcher->functions->list, function);
    return (uint32_t)matcher->functions->list.count - 1;
}

/* A tag says nothing unless another of its kind differs from it. */
static void drop_lone_tags(struct matcher *matcher, const struct relative *relatives, size_t count)
{
    struct span first[TAG_KIND_COUNT] = {0};
    bool differs[TAG_KIND_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct spelling *spelling = &matcher->members[relatives[i].symbol].spelling;
        if (!first[spelling->tag_kind].at)
            first[spelling->tag_kind] = spelling->tag;
        differs[spelling->tag_kind] |= !span_equal(first[spelling->tag_kind], spelling->tag);
    }
    for (size_t i = 0; i < count; i++) {
        struct spelling *spelling = &matcher->members[relatives[i].symbol].spelling;
        if (!differs[spelling->tag_kind]) {
            spelling->tag = NO_SPAN;
            spelling->tag_kind = TAG_NONE;
        }
    }
}

static variant_list list_variants(const struct matcher *matcher, struct pool *pool,
                                  const struct relative *relatives, size_t count)
{
    variant_list variants = {0};
    VEC_RESERVE(pool, variants, count);
    struct map by_spelling = {0};
    for (size_t i = 0; i < count; i++) {
        const struct spelling *spelling = &matcher->members[relatives[i].symbol].spelling;
        struct key key = key_texts(spelling->parameters, spelling->tag);
        uint32_t at = *map_insert(pool, &by_spelling, key, variants.count);
        if (at == variants.count)
            VEC_PUSH(pool, variants, (struct variant){.spelling = spelling});
        VEC_PUSH(pool, variants.at[at].symbols, relatives[i].symbol);
        variants.at[at].has_mangled |= spelling->is_mangled;
    }
    return variants;
}

/* How many '*' must go from `whole` to leave `lossy`; 0 if that cannot be done. */
static size_t lost_stars(struct span lossy, struct span whole)
{
    size_t matched = 0;
    for (size_t i = 0; i < whole.length; i++) {
        if (matched < lossy.length && lossy.at[matched] == whole.at[i])
            matched++;
        else if (whole.at[i] != '*')
            return 0;
    }
    return matched == lossy.length ? whole.length - lossy.length : 0;
}

/*
 * A table that was pasted through Markdown loses pairs of '*', which are taken for emphasis. This
 * finds the one variant that `lossy` could have been. One run has both only if that one is mangled.
 */
static struct variant *find_starred(struct matcher *matcher, const variant_list *variants,
                                    const struct variant *lossy)
{
    struct variant *found = NULL;
    size_t lost = 0;
    VEC_EACH (other, *variants) {
        size_t stars = lost_stars(lossy->spelling->parameters, other->spelling->parameters);
        if (!stars || !span_equal(lossy->spelling->tag, other->spelling->tag))
            continue;
        if (found)
            return NULL;
        found = other;
        lost = stars;
    }
    if (!found || (found->has_mangled && lost % 2 == 0))
        return found;
    return share_a_run(matcher->presence, &lossy->symbols, &found->symbols) ? NULL : found;
}

/* Returns how many functions are left. */
static size_t join_variants(struct matcher *matcher, variant_list *variants)
{
    struct variant *bare = NULL, *candidate = NULL;
    size_t candidates = 0;
    VEC_EACH (variant, *variants) {
        bool is_printed = variant->spelling->parameters.length && !variant->has_mangled;
        if (is_printed && variants->count <= MOST_OVERLOADS_SEARCHED)
            variant->joins = find_starred(matcher, variants, variant);
        if (!variant->spelling->parameters.length && !variant->spelling->tag_kind) {
            bare = variant;
        } else if (!variant->joins) {
            candidate = variant;
            candidates++;
        }
    }
    if (bare && candidates == 1)
        bare->joins = candidate;
    return candidates + (bare && !bare->joins);
}

static uint32_t heaviest(const struct matcher *matcher, const id_list *symbols)
{
    uint32_t best = symbols->at[0];
    VEC_EACH (symbol, *symbols)
        best = member_outweighs(matcher, *symbol, best) ? *symbol : best;
    return best;
}

/* An overload that only one module has stays in that module. */
static const struct module *home_of(const struct matcher *matcher, const struct variant *variant,
                                    const struct module *home)
{
    const struct module *own = member_module(matcher, variant->symbols.at[0]);
    VEC_EACH (symbol, variant->symbols)
        if (member_module(matcher, *symbol) != own)
            return home;
    return own->kind == MODULE_NONE || variant->spelling->is_libc_variant ? home : own;
}

static void resolve_module(struct matcher *matcher, struct pool *pool,
                           const struct relative *relatives, size_t count, bool shares_name)
{
    drop_lone_tags(matcher, relatives, count);
    variant_list variants = list_variants(matcher, pool, relatives, count);
    bool has_overloads = join_variants(matcher, &variants) > 1;
    VEC_EACH (variant, variants)
        if (!variant->joins)
            variant->function = add_function(
                matcher, heaviest(matcher, &variant->symbols),
                has_overloads ? home_of(matcher, variant, relatives->home) : relatives->home,
                has_overloads, shares_name);
    VEC_EACH (variant, variants) {
        const struct variant *owner = variant;
        while (owner->joins)
            owner = owner->joins;
        VEC_EACH (symbol, variant->symbols)
            matcher->functions->of_symbol[*symbol] = owner->function;
    }
}

static void resolve_mixed_family(struct matcher *matcher, uint32_t first)
{
    struct pool *pool = pool_child(matcher->scratch);
    relative_list relatives = find_homes(pool, matcher, first);
    VEC_EACH (relative, relatives) {
        struct span *parameters = &matcher->members[relative->symbol].spelling.parameters;
        *parameters = types_respell(matcher->pool, *parameters);
    }
    for (size_t start = 0, end; start < relatives.count; start = end) {
        for (end = start + 1;
             end < relatives.count && relatives.at[end].home == relatives.at[start].home;)
            end++;
        resolve_module(matcher, pool, relatives.at + start, end - start,
                       end - start < relatives.count);
    }
    pool_free(pool);
}

void resolve_family(struct matcher *matcher, uint32_t first)
{
    const struct member *members = matcher->members;
    uint32_t best = first;
    for (uint32_t at = members[first].next; at != NO_INDEX; at = members[at].next) {
        if (member_module(matcher, at) != member_module(matcher, first) ||
            !span_equal(members[at].spelling.parameters, members[first].spelling.parameters) ||
            !span_equal(members[at].spelling.tag, members[first].spelling.tag)) {
            resolve_mixed_family(matcher, first);
            return;
        }
        best = member_outweighs(matcher, at, best) ? at : best;
    }
    uint32_t function = add_function(matcher, best, member_module(matcher, first), false, false);
    for (uint32_t at = first; at != NO_INDEX; at = members[at].next)
        matcher->functions->of_symbol[at] = function;
}
