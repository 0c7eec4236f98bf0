/*
 * Some functions have unrelated names in different builds: lambdas, inlined static functions and
 * some OpenMP regions. This file finds such synonyms by their source lines, and spells them alike.
 */
#include "match/functions/matcher.h"

enum {
    /* To bound the time, a larger set of look-alike names is not matched. */
    MOST_LAMBDA_NAMES = 256
};

static void copy_name(struct member *member, const struct member *from)
{
    member->spelling.stem = from->spelling.stem;
    member->spelling.parameters = from->spelling.parameters;
}

void index_if_unique(const struct matcher *matcher, struct map *owners, struct key key,
                     const struct member *member)
{
    uint32_t *owner = map_insert(matcher->scratch, owners, key, member - matcher->members.at);
    if (*owner == NO_INDEX)
        return;
    const struct spelling *first = &matcher->members.at[*owner].spelling;
    if (!span_equal(first->stem, member->spelling.stem) ||
        !span_equal(first->parameters, member->spelling.parameters))
        *owner = NO_INDEX;
}

/*
 * A lambda_name is one compiler's name for a lambda, or for a template instantiated with lambdas.
 * GCC writes {lambda(int)#1} where Clang writes $_0, and Clang's numbers vary by version.
 */
struct lambda_name {
    struct group members;
    const char *numbers;
    bool is_clang;
    const struct source *line; /* `line` is the lambda's first line, or NULL if unknown. */
    id_list runs;
    /*
     * `lambdas_in_build` counts the look-alikes that share a run with this name, itself included.
     */
    size_t lambdas_in_build;
};

/* Names are look-alikes if their functions start on one line, and differ only in their lambdas. */
typedef VEC(struct lambda_name) look_alikes;

/* Returns, for each symbol, the first line of the earliest lambda that it is or has inlined. */
static const struct source **find_inlined_lambdas(const struct matcher *matcher)
{
    const struct source **lines =
        POOL_ARRAY(matcher->scratch, const struct source *, matcher->set->symbols->list.count);
    VEC_EACH (index, matcher->places) {
        const struct place *place = matcher->symbols[*index].place;
        const struct source *line = NULL;
        for (size_t depth = place->call_count + 1; depth--;) {
            uint32_t symbol = place_frame(place, depth).symbol;
            if (is_lambda_body(matcher->member_of[symbol]->spelling.stem))
                line = matcher->symbols[symbol].source;
            if (line &&
                (!lines[symbol] || source_start(line).first < source_start(lines[symbol]).first))
                lines[symbol] = line;
        }
    }
    return lines;
}

/* GCC's names come first, because they are the more readable and the others will adopt them. */
static int by_compiler_and_numbers(const void *first, const void *second)
{
    const struct lambda_name *a = first, *b = second;
    int order = ORDER(a->is_clang, b->is_clang);
    order = order ? order : strverscmp(a->numbers, b->numbers);
    return order ? order
                 : span_order(a->members.first->spelling.stem, b->members.first->spelling.stem);
}

/* Lambdas match by their lines. Without lines they match in order, if builds have equally many. */
static void join_look_alikes(struct matcher *matcher, look_alikes *names)
{
    VEC_SORT(*names, by_compiler_and_numbers);
    VEC_EACH (name, *names)
        name->runs = runs_of_group(matcher, name->members);
    VEC_EACH (name, *names)
        VEC_EACH (other, *names)
            name->lambdas_in_build += share_a_run(matcher, name->runs, other->runs);
    VEC_EACH (name, *names) {
        for (struct lambda_name *other = names->at; name->is_clang && other < name; other++) {
            bool fits = name->line && other->line
                            ? name->line == other->line
                            : name->lambdas_in_build == other->lambdas_in_build;
            if (!fits || !other->members.first || share_a_run(matcher, name->runs, other->runs))
                continue;
            for (struct member *member; (member = group_take(&name->members));)
                copy_name(member, other->members.first);
            VEC_APPEND(matcher->scratch, other->runs, name->runs);
            break;
        }
    }
}

static void unify_lambdas(struct matcher *matcher)
{
    struct pool *pool = matcher->scratch;
    VEC(look_alikes) sets = {0};
    struct map by_pattern = {0}, by_name = {0};
    const struct source **lines = NULL;
    VEC_EACH (member, matcher->members) {
        struct span stem = member->spelling.stem, parameters = member->spelling.parameters;
        if (!member->symbol->source || !(span_find(stem, "$_") || span_find(stem, "{lambda(")))
            continue;
        struct text pattern = {.pool = pool}, numbers = {.pool = pool};
        blank_lambdas(stem, &pattern, &numbers);
        blank_lambdas(parameters, &pattern, &numbers);
        struct key key = key_numbered(text_span(&pattern), (uintptr_t)member->symbol->source);
        uint32_t set = *map_insert(pool, &by_pattern, key, sets.count);
        VEC_EXTEND(pool, sets, (size_t)set + 1);
        /*
         * The compiler is part of the key, as two versions of Clang can give one name, such as $_0,
         * to different lambdas.
         */
        id_list runs = runs_of_member(matcher, member);
        const char *compiler =
            runs.count ? run_fact(&matcher->set->runs[VEC_LAST(runs)], FACT_COMPILER) : NULL;
        const char *name = pool_printf(pool, "%.*s%.*s", SPAN_ARGS(stem), SPAN_ARGS(parameters));
        key = (struct key){span_of(name), span_of(compiler), set};
        uint32_t at = *map_insert(pool, &by_name, key, sets.at[set].count);
        VEC_EXTEND(pool, sets.at[set], (size_t)at + 1);
        struct lambda_name *entry = &sets.at[set].at[at];
        group_add(&entry->members, member);
        entry->numbers = text_string(&numbers);
        entry->is_clang = span_find(stem, "$_");
        lines = lines ? lines : find_inlined_lambdas(matcher);
        entry->line = entry->line ? entry->line : lines[member->symbol - matcher->symbols];
    }
    VEC_EACH (names, sets)
        if (names->count <= MOST_LAMBDA_NAMES)
            join_look_alikes(matcher, names);
}

static struct key definition_key(const struct member *member)
{
    return key_numbered(unqualified_name(member->spelling.stem), (uintptr_t)member->symbol->source);
}

/*
 * Returns a key that includes the template arguments, since sum<int> and sum<long> have the same
 * unqualified name and the same line.
 */
static struct key instance_key(struct pool *pool, const struct member *member)
{
    return (struct key){NO_SPAN, template_instance_key(pool, member->spelling.stem),
                        (uintptr_t)member->symbol->source};
}

static bool has_only_plain_name(const struct member *member)
{
    return member->mention == MENTION_INLINED && member->symbol->source &&
           !member->spelling.parameters.length;
}

/*
 * GCC's debug info has no mangled name for an inlined function that is local to its file, only one
 * such as "sum<long int>". Such a function takes the name of the one symbol that has its line.
 */
static void complete_inlined_names(struct matcher *matcher)
{
    struct pool *pool = matcher->scratch;
    struct map wanted = {0}, owners = {0};
    VEC_EACH (member, matcher->members)
        if (has_only_plain_name(member))
            map_add(pool, &wanted, definition_key(member));
    VEC_EACH (member, matcher->members) {
        if (wanted.count && member->spelling.parameters.length &&
            map_get(&wanted, definition_key(member)) != NO_INDEX) {
            index_if_unique(matcher, &owners, definition_key(member), member);
            index_if_unique(matcher, &owners, instance_key(pool, member), member);
        }
    }
    VEC_EACH (member, matcher->members) {
        if (!owners.count || !has_only_plain_name(member))
            continue;
        bool is_instance = span_find_char(member->spelling.stem, '<');
        uint32_t owner =
            map_get(&owners, is_instance ? instance_key(pool, member) : definition_key(member));
        if (owner != NO_INDEX)
            copy_name(member, &matcher->members.at[owner]);
    }
}

static void name_region_after(struct member *unnamed, const struct member *parent)
{
    unnamed->spelling = parent->spelling;
    unnamed->spelling.is_region = true;
}

/*
 * Names an unnamed OpenMP region after the function that contains it. Where the debug info shows
 * that function, the region's places have it as their outermost inlined call.
 */
static void name_region_by_first_call(const struct matcher *matcher, const struct place *place)
{
    struct member *unnamed = matcher->member_of[place->whole];
    if (!unnamed->spelling.is_unnamed_region || !place->call_count)
        return;
    const struct member *parent = matcher->member_of[place->calls->symbol];
    struct source_range start = source_start(parent->symbol->source);
    struct source_range region = source_start(unnamed->symbol->source);
    struct source_range line = source_start(place->calls->source);
    /*
     * The outermost call could also be an ordinary inlined callee. Only the containing function
     * starts at or above the region in the same file, and yet has code at or below the region's
     * start.
     */
    if (!parent->spelling.is_unnamed_region && start.first && span_equal(start.file, region.file) &&
        start.first <= region.first &&
        (!line.first || (span_equal(line.file, region.file) && line.first >= region.first)))
        name_region_after(unnamed, parent);
}

/*
 * Names an unnamed region after the named symbol on its line, such as f._omp_fn.0 of a GCC build.
 * If there is no single such name, the region is called "[OpenMP region at a.c:5]".
 */
static void name_region_by_line(struct matcher *matcher, struct map *owners, struct member *unnamed)
{
    if (!owners->count)
        VEC_EACH (member, matcher->members)
            if (member->symbol->source && !member->spelling.is_unnamed_region)
                index_if_unique(matcher, owners, key_string(member->symbol->source->spelling),
                                member);
    const char *line = unnamed->symbol->source->spelling;
    struct source_range start = source_start(unnamed->symbol->source);
    /* The body of a region, which Clang calls _debug__, starts on the line after its directive. */
    if (strstr(unnamed->symbol->name, "_debug__") && start.first > 1)
        line = pool_printf(matcher->scratch, "%.*s:%u", SPAN_ARGS(start.file), start.first - 1);
    uint32_t parent = map_get(owners, key_string(line));
    if (parent != NO_INDEX)
        name_region_after(unnamed, &matcher->members.at[parent]);
    else
        unnamed->spelling.stem = span_of(pool_printf(matcher->pool, "[OpenMP region at %s]", line));
}

/* Clang before version 17 calls every OpenMP region .omp_outlined., without its function's name. */
static void name_regions(struct matcher *matcher)
{
    VEC_EACH (index, matcher->places)
        name_region_by_first_call(matcher, matcher->symbols[*index].place);
    struct map owners = {0};
    VEC_EACH (member, matcher->members)
        if (member->spelling.is_unnamed_region && member->symbol->source)
            name_region_by_line(matcher, &owners, member);
}

void unify_synonyms(struct matcher *matcher)
{
    unify_lambdas(matcher);
    complete_inlined_names(matcher);
    name_regions(matcher);
}
