/*
 * GCC calls a lambda {lambda(int)#1} where Clang calls it $_0, and Clang's numbers differ between
 * its versions. So a lambda is known by its source line, or else by its order in its function.
 */
#include "base/text.h"
#include "match/functions/matcher.h"

enum {
    MOST_SPELLINGS = 256 /* A group with more spellings than this is left as it is. */
};

/* One spelling of a lambda, or of a template's instance for one, and the symbols that have it. */
struct lambda_name {
    struct spelling spelling;
    const char *numbers; /* These are the numbers of the lambdas in the spelling. */
    bool is_clang;
    const struct source *line; /* This is the lambda's line, or NULL. */
    id_list symbols;           /* These include the symbols of spellings that have joined it. */
    size_t siblings;           /* This many spellings of its group occur in the same runs. */
};

/* The spellings that start on one line and differ only in their lambdas. */
typedef VEC(struct lambda_name) look_alikes;

bool is_lambda_body(const struct matcher *matcher, uint32_t symbol)
{
    struct span scope = matcher->members[symbol].spelling.stem, name = unqualified_name(scope);
    scope = span_between(scope.at, name.at);
    if (!span_is(name, "operator()") || !span_strip_suffix(&scope, "::"))
        return false;
    return span_ends(scope, "}") ||
           (span_strip_trailing(&scope, is_digit) && span_ends(scope, "$_"));
}

static bool take_gcc_lambda(struct span *rest)
{
    if (!span_starts(*rest, "{lambda("))
        return false;
    size_t depth = 0;
    for (const char *at = rest->at; at < span_end(*rest); at++) {
        depth += *at == '{';
        depth -= *at == '}';
        if (*at == '#' && depth == 1) {
            *rest = span_between(at + 1, span_end(*rest));
            return true;
        }
    }
    *rest = NO_SPAN;
    return false;
}

/* Appends the text to `pattern` with "{}" for each lambda, and their numbers to `numbers`. */
static void blank_lambdas(struct span text, struct text *pattern, struct text *numbers)
{
    while (text.length) {
        if (!span_strip_prefix(&text, "$_") && !take_gcc_lambda(&text)) {
            text_append(pattern, span_head(text, 1));
            text = span_from(text, 1);
            continue;
        }
        const char *number = text.at;
        text_append(numbers, (struct span){number, span_strip_leading(&text, is_digit)});
        text_append(numbers, span_of(" "));
        span_strip_prefix(&text, "}");
        text_append(pattern, span_of("{}"));
    }
}

/* Returns, by symbol, the first line of the earliest lambda that is inlined in it. */
static const struct source **find_inlined_lambdas(const struct matcher *matcher)
{
    const struct source **lines =
        POOL_ARRAY(matcher->scratch, const struct source *, matcher->symbol_count);
    VEC_EACH (index, matcher->places) {
        const struct place *place = matcher->symbols[*index].place;
        const struct source *line = NULL;
        for (size_t depth = place->call_count + 1; depth--;) {
            uint32_t symbol = place_frame(place, depth).symbol;
            if (is_lambda_body(matcher, symbol))
                line = matcher->symbols[symbol].source;
            if (line &&
                (!lines[symbol] || source_start(line).first < source_start(lines[symbol]).first))
                lines[symbol] = line;
        }
    }
    return lines;
}

/* GCC's spelling comes first, because it is the more readable and names the function. */
static int by_compiler_and_numbers(const void *first, const void *second)
{
    const struct lambda_name *a = first, *b = second;
    int order = ORDER(a->is_clang, b->is_clang);
    order = order ? order : strverscmp(a->numbers, b->numbers);
    return order ? order : span_order(a->spelling.stem, b->spelling.stem);
}

/* Without lines, the order pairs lambdas only if both builds have equally many. */
static bool is_same_lambda(struct matcher *matcher, const struct lambda_name *a,
                           const struct lambda_name *b)
{
    bool fits = a->line && b->line ? a->line == b->line : a->siblings == b->siblings;
    return fits && !share_a_run(matcher, &a->symbols, &b->symbols);
}

static void join_group(struct matcher *matcher, look_alikes *names)
{
    VEC_SORT(*names, by_compiler_and_numbers);
    VEC_EACH (name, *names)
        VEC_EACH (other, *names)
            name->siblings += share_a_run(matcher, &name->symbols, &other->symbols);
    VEC_EACH (name, *names) {
        for (struct lambda_name *model = names->at; name->is_clang && model < name; model++) {
            if (!model->symbols.count || !is_same_lambda(matcher, model, name))
                continue;
            VEC_EACH (symbol, name->symbols) {
                matcher->members[*symbol].spelling.stem = model->spelling.stem;
                matcher->members[*symbol].spelling.parameters = model->spelling.parameters;
                VEC_PUSH(matcher->scratch, model->symbols, *symbol);
            }
            name->symbols.count = 0;
            break;
        }
    }
}

void join_lambdas(struct matcher *matcher)
{
    struct pool *pool = matcher->scratch;
    VEC(look_alikes) groups = {0};
    struct map by_pattern = {0}, by_spelling = {0};
    struct text pattern = {.pool = pool};
    const struct source **lines = NULL;
    VEC_EACH (symbol, matcher->whole) {
        const struct spelling *spelling = &matcher->members[*symbol].spelling;
        const struct source *source = matcher->symbols[*symbol].source;
        if (!source || !(span_find(spelling->stem, "$_") || span_find(spelling->stem, "{lambda(")))
            continue;
        lines = lines ? lines : find_inlined_lambdas(matcher);
        struct text numbers = {.pool = pool};
        pattern.bytes.count = 0;
        blank_lambdas(spelling->stem, &pattern, &numbers);
        blank_lambdas(spelling->parameters, &pattern, &numbers);
        uint32_t group = *map_insert(
            pool, &by_pattern, key_numbered(text_span(&pattern), (uintptr_t)source), groups.count);
        VEC_EXTEND(pool, groups, (size_t)group + 1);
        look_alikes *names = &groups.at[group];
        /* Two versions of Clang can give one number to different lambdas. */
        id_list runs = runs_of_symbol(matcher, *symbol);
        pattern.bytes.count = 0;
        text_append(&pattern, spelling->parameters);
        text_append(
            &pattern,
            span_of(runs.count ? run_fact(&matcher->set.runs[runs.at[0]], FACT_COMPILER) : NULL));
        struct key key = {spelling->stem, text_span(&pattern), group};
        uint32_t at = *map_insert(pool, &by_spelling, key, names->count);
        if (at == names->count)
            VEC_PUSH(pool, *names,
                     (struct lambda_name){*spelling, text_string(&numbers),
                                          .is_clang = span_find(spelling->stem, "$_")});
        VEC_PUSH(pool, names->at[at].symbols, *symbol);
        names->at[at].line = names->at[at].line ? names->at[at].line : lines[*symbol];
    }
    VEC_EACH (names, groups)
        if (names->count > 1 && names->count <= MOST_SPELLINGS)
            join_group(matcher, names);
}
