#include "match/functions/lambdas.h"

#include "base/text.h"

enum lambda_style {
    STYLE_GCC,
    STYLE_CLANG,
    STYLE_COUNT
};

/* A symbol that is a lambda, or a template's instance for one. */
struct lambda_user {
    uint32_t symbol;
    const char *numbers; /* of the lambdas in its name */
};

typedef VEC(struct lambda_user) user_list;

/* The symbols whose names differ only in their lambdas. */
struct look_alikes {
    user_list users[STYLE_COUNT];
};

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

static int by_numbers(const void *a, const void *b)
{
    return strverscmp(((const struct lambda_user *)a)->numbers,
                      ((const struct lambda_user *)b)->numbers);
}

/* The index of the next user with other numbers. Those between are clones of one function. */
static size_t skip_clones(const user_list *users, size_t at)
{
    size_t next = at + 1;
    while (next < users->count && !by_numbers(&users->at[at], &users->at[next]))
        next++;
    return next;
}

/* Sorts them, and returns how many functions they are; 0 if two have the same numbers. */
static size_t put_in_order(const struct matcher *matcher, user_list *users, id_list *symbols)
{
    VEC_SORT(*users, by_numbers);
    size_t count = 0;
    for (size_t at = 0; at < users->count; count++) {
        const struct spelling *first = &matcher->members[users->at[at].symbol].spelling;
        for (size_t end = skip_clones(users, at); at < end; at++) {
            if (!span_equal(first->stem, matcher->members[users->at[at].symbol].spelling.stem))
                return 0;
            VEC_PUSH(matcher->scratch, *symbols, users->at[at].symbol);
        }
    }
    return count;
}

static void pair_in_order(struct matcher *matcher, user_list *gcc, user_list *clang)
{
    id_list of_gcc = {0}, of_clang = {0};
    size_t count = put_in_order(matcher, gcc, &of_gcc);
    if (!count || put_in_order(matcher, clang, &of_clang) != count ||
        share_a_run(matcher->presence, &of_gcc, &of_clang))
        return;
    for (size_t model = 0, at = 0; at < clang->count; model = skip_clones(gcc, model)) {
        const struct spelling *spelling = &matcher->members[gcc->at[model].symbol].spelling;
        for (size_t end = skip_clones(clang, at); at < end; at++) {
            matcher->members[clang->at[at].symbol].spelling.stem = spelling->stem;
            matcher->members[clang->at[at].symbol].spelling.parameters = spelling->parameters;
        }
    }
}

/* STYLE_COUNT for a symbol that has no lambda, or no line to confirm a pair. */
static enum lambda_style style_of(const struct matcher *matcher, uint32_t symbol)
{
    struct span stem = matcher->members[symbol].spelling.stem;
    if (!matcher->symbols[symbol].source)
        return STYLE_COUNT;
    return span_find(stem, "$_")         ? STYLE_CLANG
           : span_find(stem, "{lambda(") ? STYLE_GCC
                                         : STYLE_COUNT;
}

void join_lambdas(struct matcher *matcher)
{
    struct pool *pool = matcher->scratch;
    VEC(struct look_alikes) groups = {0};
    struct map by_pattern = {0};
    struct text pattern = {.pool = pool};
    VEC_EACH (symbol, matcher->whole) {
        enum lambda_style style = style_of(matcher, *symbol);
        if (style == STYLE_COUNT)
            continue;
        struct text numbers = {.pool = pool};
        pattern.bytes.count = 0;
        blank_lambdas(matcher->members[*symbol].spelling.stem, &pattern, &numbers);
        blank_lambdas(matcher->members[*symbol].spelling.parameters, &pattern, &numbers);
        struct key key =
            key_numbered(text_span(&pattern), (uintptr_t)matcher->symbols[*symbol].source);
        uint32_t at = *map_insert(pool, &by_pattern, key, groups.count);
        VEC_EXTEND(pool, groups, (size_t)at + 1);
        VEC_PUSH(pool, groups.at[at].users[style],
                 (struct lambda_user){*symbol, text_string(&numbers)});
    }
    VEC_EACH (group, groups)
        pair_in_order(matcher, &group->users[STYLE_GCC], &group->users[STYLE_CLANG]);
}
