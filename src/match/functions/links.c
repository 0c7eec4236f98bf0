#include "match/functions/links.h"

#include "match/spelling/fortran.h"

struct linker {
    struct matcher *matcher;
    struct map procedures; /* the family of module::procedure, by each doubtful spelling of it */
    id_list own, others;
};

static void list_procedures(struct linker *linker)
{
    struct matcher *matcher = linker->matcher;
    for (uint32_t family = 0; family < matcher->families.count; family++) {
        uint32_t symbol = matcher->families.at[family];
        while (symbol != NO_INDEX && !matcher->members[symbol].spelling.is_module_procedure)
            symbol = matcher->members[symbol].next;
        for (size_t i = 0; symbol != NO_INDEX && i < COUNT_OF(fortran_joiners); i++) {
            struct span procedure = matcher->members[symbol].spelling.stem;
            struct span module = span_take(&procedure, ':');
            span_strip_prefix(&procedure, ":");
            const char *flat = pool_printf(matcher->scratch, "%.*s%s%.*s", SPAN_ARGS(module),
                                           fortran_joiners[i], SPAN_ARGS(procedure));
            uint32_t *owner =
                map_insert(matcher->scratch, &linker->procedures, key_string(flat), family);
            *owner = *owner == family ? family : NO_INDEX;
        }
    }
}

/* MAQAO shows a routine without its underscore but its regions with one, so regions prove nothing.
 */
static bool conflicts(struct linker *linker, uint32_t family, uint32_t target)
{
    struct matcher *matcher = linker->matcher;
    const struct member *members = matcher->members;
    linker->own.count = linker->others.count = 0;
    for (uint32_t at = matcher->families.at[family]; at != NO_INDEX; at = members[at].next)
        if (!members[at].spelling.is_region)
            VEC_PUSH(matcher->scratch, linker->own, at);
    for (uint32_t at = matcher->families.at[target]; at != NO_INDEX; at = members[at].next)
        VEC_PUSH(matcher->scratch, linker->others, at);
    return share_a_run(matcher->presence, &linker->own, &linker->others);
}

static void join(struct linker *linker, uint32_t family, uint32_t target, struct span stem)
{
    struct matcher *matcher = linker->matcher;
    uint32_t *families = matcher->families.at, last = families[family];
    if (target != family && (families[target] == NO_INDEX || conflicts(linker, family, target)))
        return;
    stem = target == family ? stem : matcher->members[families[target]].spelling.stem;
    for (uint32_t at = last; at != NO_INDEX; at = matcher->members[at].next) {
        matcher->members[at].spelling.stem = stem;
        last = at;
    }
    if (target != family) {
        matcher->members[last].next = families[target];
        families[target] = families[family];
        families[family] = NO_INDEX;
    }
}

void link_fortran_families(struct matcher *matcher)
{
    struct linker linker = {.matcher = matcher};
    bool *was_underscored = POOL_ARRAY(matcher->scratch, bool, matcher->families.count);
    for (uint32_t family = 0; family < matcher->families.count; family++) {
        if (matcher->families.at[family] == NO_INDEX)
            continue;
        const struct spelling *spelling = &matcher->members[matcher->families.at[family]].spelling;
        struct span stem = fortran_without_underscore(spelling->stem);
        if (!stem.length || spelling->parameters.length)
            continue;
        uint32_t target =
            *map_insert(matcher->scratch, &matcher->families_by_stem, key_text(stem), family);
        join(&linker, family, target, stem);
        was_underscored[target] = true;
    }
    list_procedures(&linker);
    for (uint32_t family = 0; linker.procedures.count && family < matcher->families.count;
         family++) {
        if (matcher->families.at[family] == NO_INDEX)
            continue;
        struct span stem = matcher->members[matcher->families.at[family]].spelling.stem;
        uint32_t target = map_get(&linker.procedures, key_text(stem));
        if (target != NO_INDEX && (was_underscored[family] || span_find(stem, fortran_joiners[0])))
            join(&linker, family, target, stem);
    }
}
