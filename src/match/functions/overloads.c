/* Splits a family into functions, by module and overload. A wrong merge is worse than none. */
#include "match/functions/matcher.h"

/* A name that is in more modules than this is just a common name. */
enum {
    MOST_MODULES_JOINED = 32
};

/* A symbol, and the module that it counts for. That differs from its own if the function moved. */
struct placed_member {
    uint32_t symbol;
    const struct module *module;
};

typedef VEC(struct placed_member) member_list;

struct module_members {
    const struct module *module;
    id_list symbols;
};

static int by_module(const void *a, const void *b)
{
    return text_order(((const struct placed_member *)a)->module->key,
                      ((const struct placed_member *)b)->module->key);
}

/* Intel's memset is linked into the program, and counts as libc's. */
static void move_into_libc(const struct matcher *matcher, member_list *members)
{
    const struct module *libc = NULL;
    VEC_EACH (member, *members)
        if (member->module->is_libc && (!libc || strcmp(member->module->key, libc->key) < 0))
            libc = member->module;
    VEC_EACH (member, *members)
        if (libc && !member->module->is_libc &&
            matcher->members[member->symbol].spelling.is_libc_variant)
            member->module = libc;
}

static bool is_program(const struct module *module)
{
    return module->kind == MODULE_EXECUTABLE && !strcmp(module->key, PROGRAM_MODULE);
}

static bool are_named_alike(const struct module *a, const struct module *b)
{
    return !strncmp(a->key, b->key, strlen("libxyz"));
}

/* A build may link a library statically, or use another of its kind in its place. */
static bool may_have_moved(struct matcher *matcher, const struct module_members *first,
                           const struct module_members *second)
{
    const struct module *a = first->module, *b = second->module;
    if ((!is_program(a) && a->kind != MODULE_LIBRARY) ||
        (!is_program(b) && b->kind != MODULE_LIBRARY))
        return false;
    if (is_program(a) || is_program(b) || (a->category && !text_order(a->category, b->category)))
        return !share_a_run(matcher, &first->symbols, &second->symbols);
    return are_named_alike(a, b) && !modules_share_a_run(matcher, a, b);
}

/* Returns one module for all, by preference a library, if they may be one function that moved. */
static const struct module *common_module(struct pool *pool, struct matcher *matcher,
                                          const member_list *members)
{
    VEC(struct module_members) groups = {0};
    VEC_EACH (member, *members) {
        if (member->module->kind == MODULE_NONE)
            continue;
        if (!groups.count || VEC_LAST(groups).module != member->module)
            VEC_PUSH(pool, groups, (struct module_members){.module = member->module});
        VEC_PUSH(pool, VEC_LAST(groups).symbols, member->symbol);
    }
    if (!groups.count || groups.count > MOST_MODULES_JOINED)
        return NULL;
    for (size_t a = 0; a < groups.count; a++)
        for (size_t b = 0; b < a; b++)
            if (!may_have_moved(matcher, &groups.at[a], &groups.at[b]))
                return NULL;
    return groups.at[groups.count > 1 && is_program(groups.at->module)].module;
}

/* Lists the family that starts at `first`, in order of the module that each symbol counts for. */
static member_list place_members(struct pool *pool, struct matcher *matcher, uint32_t first)
{
    member_list members = {0};
    for (uint32_t at = first; at != NO_INDEX; at = matcher->members[at].next)
        VEC_PUSH(pool, members, (struct placed_member){at, member_module(matcher, at)});
    move_into_libc(matcher, &members);
    VEC_SORT(members, by_module);
    /* Names such as [unknown] and [plt] stand for other code in each module. */
    bool names_a_function = span_first(matcher->members[first].spelling.stem) != '[';
    const struct module *module = names_a_function ? common_module(pool, matcher, &members) : NULL;
    VEC_EACH (member, members)
        member->module = module ? module : member->module;
    return members;
}

/* With more overloads of one name than this, find_starred would take too long. */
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

/* A tag is needed only if another symbol has a different tag of the same kind. */
static void drop_lone_tags(struct matcher *matcher, const struct placed_member *members,
                           size_t count)
{
    struct span first[TAG_KIND_COUNT] = {0};
    bool differs[TAG_KIND_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct spelling *spelling = &matcher->members[members[i].symbol].spelling;
        if (!first[spelling->tag_kind].at)
            first[spelling->tag_kind] = spelling->tag;
        differs[spelling->tag_kind] |= !span_equal(first[spelling->tag_kind], spelling->tag);
    }
    for (size_t i = 0; i < count; i++) {
        struct spelling *spelling = &matcher->members[members[i].symbol].spelling;
        if (!differs[spelling->tag_kind]) {
            spelling->tag = NO_SPAN;
            spelling->tag_kind = TAG_NONE;
        }
    }
}

static variant_list list_variants(const struct matcher *matcher, struct pool *pool,
                                  const struct placed_member *members, size_t count)
{
    variant_list variants = {0};
    VEC_RESERVE(pool, variants, count);
    struct map by_spelling = {0};
    for (size_t i = 0; i < count; i++) {
        const struct spelling *spelling = &matcher->members[members[i].symbol].spelling;
        struct key key = key_texts(spelling->parameters, spelling->tag);
        uint32_t at = *map_insert(pool, &by_spelling, key, variants.count);
        if (at == variants.count)
            VEC_PUSH(pool, variants, (struct variant){.spelling = spelling});
        VEC_PUSH(pool, variants.at[at].symbols, members[i].symbol);
        variants.at[at].has_mangled |= spelling->is_mangled;
    }
    return variants;
}

/* Returns how many '*' must be removed from `whole` to leave `lossy`, or 0 if no number does. */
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
 * finds the one variant that `lossy` could have been. They may share a run only if that
 * variant is mangled, since a mangled name has no stars to lose.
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
    return share_a_run(matcher, &lossy->symbols, &found->symbols) ? NULL : found;
}

/* Joins the variants that lack stars or parameters to the full one. Returns how many are left. */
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
static const struct module *module_of(const struct matcher *matcher, const struct variant *variant,
                                      const struct module *module)
{
    const struct module *own = member_module(matcher, variant->symbols.at[0]);
    VEC_EACH (symbol, variant->symbols)
        if (member_module(matcher, *symbol) != own)
            return module;
    return own->kind == MODULE_NONE || variant->spelling->is_libc_variant ? module : own;
}

static void split_module(struct matcher *matcher, struct pool *pool,
                         const struct placed_member *members, size_t count, bool shares_name)
{
    drop_lone_tags(matcher, members, count);
    variant_list variants = list_variants(matcher, pool, members, count);
    bool has_overloads = join_variants(matcher, &variants) > 1;
    VEC_EACH (variant, variants)
        if (!variant->joins)
            variant->function = add_function(
                matcher, heaviest(matcher, &variant->symbols),
                has_overloads ? module_of(matcher, variant, members->module) : members->module,
                has_overloads, shares_name);
    VEC_EACH (variant, variants) {
        const struct variant *owner = variant;
        while (owner->joins)
            owner = owner->joins;
        VEC_EACH (symbol, variant->symbols)
            matcher->functions->of_symbol[*symbol] = owner->function;
    }
}

static void split_mixed_family(struct matcher *matcher, uint32_t first)
{
    struct pool *pool = pool_child(matcher->scratch);
    member_list members = place_members(pool, matcher, first);
    VEC_EACH (member, members) {
        struct span *parameters = &matcher->members[member->symbol].spelling.parameters;
        *parameters = types_respell(matcher->pool, *parameters);
    }
    for (size_t start = 0, end; start < members.count; start = end) {
        for (end = start + 1;
             end < members.count && members.at[end].module == members.at[start].module;)
            end++;
        split_module(matcher, pool, members.at + start, end - start, end - start < members.count);
    }
    pool_free(pool);
}

void split_family(struct matcher *matcher, uint32_t first)
{
    const struct member *members = matcher->members;
    uint32_t best = first;
    for (uint32_t at = members[first].next; at != NO_INDEX; at = members[at].next) {
        if (member_module(matcher, at) != member_module(matcher, first) ||
            !span_equal(members[at].spelling.parameters, members[first].spelling.parameters) ||
            !span_equal(members[at].spelling.tag, members[first].spelling.tag)) {
            split_mixed_family(matcher, first);
            return;
        }
        best = member_outweighs(matcher, at, best) ? at : best;
    }
    uint32_t function = add_function(matcher, best, member_module(matcher, first), false, false);
    for (uint32_t at = first; at != NO_INDEX; at = members[at].next)
        matcher->functions->of_symbol[at] = function;
}
