/*
 * An orphan is an OpenMP region whose name does not say which function it is part of. It takes the
 * spelling of that function, or else a name of its own by its line.
 */
#include "match/functions/matcher.h"

static bool is_orphan(const struct matcher *matcher, uint32_t symbol)
{
    return matcher->members[symbol].spelling.is_orphan;
}

static void adopt(struct matcher *matcher, uint32_t orphan, uint32_t parent)
{
    struct spelling *spelling = &matcher->members[orphan].spelling;
    *spelling = matcher->members[parent].spelling;
    spelling->is_region = true;
}

/* Tells whether the call is to a function that starts before the region and runs on into it. */
static bool encloses(const struct matcher *matcher, const struct inlined_call *call,
                     const struct source *region_source)
{
    struct source_range start = source_start(matcher->symbols[call->symbol].source);
    struct source_range region = source_start(region_source), line = source_start(call->source);
    return start.first && span_equal(start.file, region.file) && start.first <= region.first &&
           (!line.first || (span_equal(line.file, region.file) && line.first >= region.first));
}

/* A reader that knows a region's function gives it as the first call of the region's places. */
static void adopt_by_chain(struct matcher *matcher)
{
    VEC_EACH (index, matcher->places) {
        const struct place *place = matcher->symbols[*index].place;
        if (place->call_count && is_orphan(matcher, place->whole) &&
            !is_orphan(matcher, place->calls->symbol) &&
            encloses(matcher, place->calls, matcher->symbols[place->whole].source))
            adopt(matcher, place->whole, place->calls->symbol);
    }
}

/* The body of a region, which Clang calls _debug__, starts on the line after its directive. */
static const char *directive_source(struct pool *pool, const struct symbol *region)
{
    struct source_range start = source_start(region->source);
    return strstr(region->name, "_debug__") && start.first > 1
               ? pool_printf(pool, "%.*s:%u", SPAN_ARGS(start.file), start.first - 1)
               : region->source->spelling;
}

/* Maps each source line to the symbol that starts on it, or to NO_INDEX if several do. */
static struct map index_by_source(const struct matcher *matcher)
{
    struct map by_source = {0};
    VEC_EACH (symbol, matcher->whole) {
        const struct spelling *spelling = &matcher->members[*symbol].spelling;
        if (!matcher->symbols[*symbol].source || spelling->is_orphan)
            continue;
        uint32_t *owner =
            map_insert(matcher->scratch, &by_source,
                       key_string(matcher->symbols[*symbol].source->spelling), *symbol);
        if (*owner != NO_INDEX && !spelling_is_same(&matcher->members[*owner].spelling, spelling))
            *owner = NO_INDEX;
    }
    return by_source;
}

/* Another build may have a region at the same line, and name it after its function. */
static void adopt_by_source(struct matcher *matcher, const id_list *orphans)
{
    struct map by_source = index_by_source(matcher);
    VEC_EACH (orphan, *orphans) {
        if (!is_orphan(matcher, *orphan) || !matcher->symbols[*orphan].source)
            continue;
        const char *source = directive_source(matcher->scratch, &matcher->symbols[*orphan]);
        uint32_t parent = map_get(&by_source, key_string(source));
        if (parent != NO_INDEX)
            adopt(matcher, *orphan, parent);
        else
            matcher->members[*orphan].spelling.stem =
                span_of(pool_printf(matcher->pool, "[OpenMP region at %s]", source));
    }
}

/* An orphan that is always inlined is the body of the frame around it. */
static void adopt_inlined(struct matcher *matcher)
{
    VEC_EACH (index, matcher->places) {
        const struct place *place = matcher->symbols[*index].place;
        for (size_t i = 0; i < place->call_count; i++) {
            uint32_t callee = place->calls[i].symbol;
            if (is_orphan(matcher, callee) && matcher->mentions[callee] == MENTION_INLINED)
                adopt(matcher, callee, place_frame(place, i).symbol);
        }
    }
}

void adopt_orphans(struct matcher *matcher)
{
    id_list orphans = {0};
    VEC_EACH (symbol, matcher->whole)
        if (is_orphan(matcher, *symbol))
            VEC_PUSH(matcher->scratch, orphans, *symbol);
    if (!orphans.count)
        return;
    adopt_by_chain(matcher);
    adopt_by_source(matcher, &orphans);
    adopt_inlined(matcher);
}
