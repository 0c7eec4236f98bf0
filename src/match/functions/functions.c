#include "match/functions/functions.h"

#include "match/functions/callees.h"
#include "match/functions/family.h"
#include "match/functions/inlining.h"
#include "match/functions/lambdas.h"
#include "match/functions/links.h"
#include "match/functions/orphans.h"
#include "match/functions/tags.h"
#include "match/functions/user_rules.h"
#include "match/spelling/peel.h"

static void spell(struct matcher *matcher)
{
    VEC_EACH (symbol, matcher->whole)
        matcher->members[*symbol].spelling =
            peel_name(matcher->pool, symbol_name(&matcher->symbols[*symbol]),
                      member_module(matcher, *symbol)->is_libc);
}

/* A function waits or works as a whole, so the spinning of one that works is a function apart. */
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

static void gather_families(struct matcher *matcher)
{
    struct map *by_stem = &matcher->families_by_stem;
    map_reserve(matcher->scratch, by_stem, matcher->whole.count);
    VEC_EACH (symbol, matcher->whole) {
        struct member *member = &matcher->members[*symbol];
        uint32_t family = *map_insert(matcher->scratch, by_stem, key_text(member->spelling.stem),
                                      matcher->families.count);
        if (family == matcher->families.count)
            VEC_PUSH(matcher->scratch, matcher->families, NO_INDEX);
        member->next = matcher->families.at[family];
        matcher->families.at[family] = *symbol;
    }
}

static void make_functions(struct matcher *matcher)
{
    gather_families(matcher);
    link_fortran_families(matcher);
    VEC_RESERVE(matcher->pool, matcher->functions->list, matcher->families.count);
    VEC_EACH (first, matcher->families) {
        if (*first != NO_INDEX) {
            settle_tags(matcher, *first);
            resolve_family(matcher, *first);
        }
    }
}

/* A frame of a chain has the line that the function starts on, and a region only its own. */
static bool locates_better(const struct matcher *matcher, uint32_t symbol, uint32_t other)
{
    bool is_frame = matcher->mentions[symbol] == MENTION_INLINED;
    bool other_is_frame = matcher->mentions[other] == MENTION_INLINED;
    bool is_region = matcher->members[symbol].spelling.is_region;
    if (is_region != matcher->members[other].spelling.is_region &&
        (is_region ? other_is_frame : is_frame))
        return !is_region;
    return member_outweighs(matcher, symbol, other);
}

static void locate(struct matcher *matcher)
{
    struct functions *functions = matcher->functions;
    uint32_t *best = POOL_ARRAY(matcher->scratch, uint32_t, functions->list.count);
    VEC_EACH (symbol, matcher->whole) {
        uint32_t at = functions->of_symbol[*symbol];
        const struct source *source = matcher->symbols[*symbol].source;
        if (source &&
            (!functions->list.at[at].source || locates_better(matcher, *symbol, best[at]))) {
            functions->list.at[at].source = source->spelling;
            functions->list.at[at].start = source;
            best[at] = *symbol;
        }
    }
}

struct functions functions_match(struct pool *pool, const struct run_set *set,
                                 const ovdiff_options *options)
{
    size_t count = set->symbols->list.count;
    struct functions functions = {.of_symbol = POOL_ARRAY(pool, uint32_t, count),
                                  .modules =
                                      modules_match(pool, set->symbols, set->runs, set->count)};
    memset(functions.of_symbol, 0xff, count * sizeof *functions.of_symbol);
    struct matcher matcher = matcher_start(pool, set, &functions);
    spell(&matcher);
    join_lambdas(&matcher);
    complete_callee_names(&matcher);
    adopt_orphans(&matcher);
    set_spinning_apart(&matcher);
    make_functions(&matcher);
    apply_user_rules(&matcher, options);
    locate(&matcher);
    charge_places(&matcher);
    pool_free(matcher.scratch);
    return functions;
}
