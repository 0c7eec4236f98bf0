/* Groups the symbols by their stems, and decides what tells the members of a family apart. */
#include "match/functions/matcher.h"

/* Past this many symbols of one name, their pairs are not searched. */
enum {
    MOST_SYMBOLS_SEARCHED = 256
};

typedef bool pair_test(const struct matcher *matcher, uint32_t a, uint32_t b);

static bool some_run_has_pair(struct matcher *matcher, uint32_t first, pair_test *test)
{
    const struct member *members = matcher->members;
    for (uint32_t a = first; a != NO_INDEX; a = members[a].next)
        for (uint32_t b = members[a].next; b != NO_INDEX; b = members[b].next)
            if (test(matcher, a, b) &&
                share_a_run(matcher, &(id_list){&a, 1, 1}, &(id_list){&b, 1, 1}))
                return true;
    return false;
}

static struct span file_of(const struct symbol *symbol)
{
    struct span source = span_of(source_spelling(symbol->source));
    return span_base_name(span_take(&source, ':'));
}

static bool are_in_two_files(const struct matcher *matcher, uint32_t a, uint32_t b)
{
    const struct symbol *symbols = matcher->symbols;
    return symbols[a].module == symbols[b].module && !strcmp(symbols[a].name, symbols[b].name) &&
           !span_equal(file_of(&symbols[a]), file_of(&symbols[b]));
}

/* One name in two files of one run is two static functions, told apart by file in every run. */
static void tag_statics(struct matcher *matcher, uint32_t first)
{
    struct member *members = matcher->members;
    for (uint32_t at = first; at != NO_INDEX; at = members[at].next)
        if (!matcher->symbols[at].source)
            return;
    if (!some_run_has_pair(matcher, first, are_in_two_files))
        return;
    for (uint32_t at = first; at != NO_INDEX; at = members[at].next) {
        members[at].spelling.tag = file_of(&matcher->symbols[at]);
        members[at].spelling.tag_kind = TAG_FILE;
    }
}

static bool is_position_character(char c)
{
    return is_digit(c) || c == ':';
}

static struct span without_position(struct span tag)
{
    span_strip_trailing(&tag, is_position_character);
    return tag;
}

static bool differ_in_position(const struct matcher *matcher, uint32_t a, uint32_t b)
{
    const struct spelling *first = &matcher->members[a].spelling;
    const struct spelling *second = &matcher->members[b].spelling;
    return first->tag_kind == TAG_POSITION && second->tag_kind == TAG_POSITION &&
           !span_equal(first->tag, second->tag) &&
           span_equal(without_position(first->tag), without_position(second->tag));
}

/* A function at two positions has moved, unless one run has both or it has no name. */
static void drop_positions(struct matcher *matcher, uint32_t first)
{
    struct member *members = matcher->members;
    if (span_is(members[first].spelling.stem, ANONYMOUS_NAME) ||
        some_run_has_pair(matcher, first, differ_in_position))
        return;
    for (uint32_t at = first; at != NO_INDEX; at = members[at].next)
        if (members[at].spelling.tag_kind == TAG_POSITION)
            members[at].spelling.tag = without_position(members[at].spelling.tag);
}

static void settle_tags(struct matcher *matcher, uint32_t first)
{
    size_t count = 0;
    bool has_positions = false;
    for (uint32_t at = first; at != NO_INDEX; at = matcher->members[at].next) {
        count++;
        has_positions |= matcher->members[at].spelling.tag_kind == TAG_POSITION;
    }
    if (count < 2 || count > MOST_SYMBOLS_SEARCHED)
        return;
    if (has_positions)
        drop_positions(matcher, first);
    else
        tag_statics(matcher, first);
}

/* These ways of writing "module::procedure" could as well be plain names. */
static const char *const fortran_joiners[] = {"_mp_" /* Intel */, "_" /* PGI, classic flang */};

struct linker {
    struct matcher *matcher;
    /* This maps each doubtful spelling of module::procedure to its family. */
    struct map procedures;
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

/* MAQAO shows a routine without its underscore but its regions with one, so regions are ignored. */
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
    return share_a_run(matcher, &linker->own, &linker->others);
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

/*
 * solve_ may be Fortran's solve or a C function of its own, and set_mp_limit_ may be set::limit.
 * Such a name joins the other spelling unless one run has both.
 */
static void link_fortran_families(struct matcher *matcher, struct map *by_stem)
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
        uint32_t target = *map_insert(matcher->scratch, by_stem, key_text(stem), family);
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

void gather_families(struct matcher *matcher)
{
    struct map by_stem = {0};
    map_reserve(matcher->scratch, &by_stem, matcher->whole.count);
    VEC_EACH (symbol, matcher->whole) {
        struct member *member = &matcher->members[*symbol];
        uint32_t family = *map_insert(matcher->scratch, &by_stem, key_text(member->spelling.stem),
                                      matcher->families.count);
        if (family == matcher->families.count)
            VEC_PUSH(matcher->scratch, matcher->families, NO_INDEX);
        member->next = matcher->families.at[family];
        matcher->families.at[family] = *symbol;
    }
    link_fortran_families(matcher, &by_stem);
    VEC_EACH (first, matcher->families)
        settle_tags(matcher, *first);
}
