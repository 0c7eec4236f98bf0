/* Profilers spell C++ types in their own ways. This gives all the spelling of a demangler. */
#include "base/text.h"
#include "match/spelling/spelling.h"

static const struct {
    const char *from, *to;
} replacements[] = {
    {"(void)", "()"},
    {"(bool)0", "false"},
    {"(bool)1", "true"},
    {"<unnamed>::", "(anonymous namespace)::"},
    {"{anonymous}::", "(anonymous namespace)::"},
};

/* Some profilers write a number among a template's arguments with a cast, and not a suffix. */
static const struct {
    const char *cast, *suffix;
} literals[] = {
    {"(int)", ""},         {"(unsigned int)", "u"},
    {"(long)", "l"},       {"(unsigned long)", "ul"},
    {"(long long)", "ll"}, {"(unsigned long long)", "ull"},
};

/* These namespaces hold a version or a hash, which differs between builds, so they are dropped. */
static const struct {
    const char *prefix, *suffix;
} unstable_namespaces[] = {
    {"_INTERNAL", ""}, {"ROCPRIM_", "_NS"}, {"THRUST_", "_NS"}, {"CUB_", "_NS"}, {"HIPCUB_", "_NS"},
};

struct respeller {
    struct text out;
    struct span rest;
    unsigned depth;
    /* Each has a bit for every open bracket, and the lowest bit is that of the innermost. */
    uint64_t in_parentheses, owes_const;
};

static bool take_replacement(struct respeller *state)
{
    for (size_t i = 0; i < COUNT_OF(replacements); i++) {
        if (span_strip_prefix(&state->rest, replacements[i].from)) {
            text_append(&state->out, span_of(replacements[i].to));
            return true;
        }
    }
    return false;
}

static bool take_literal(struct respeller *state)
{
    for (size_t i = 0; i < COUNT_OF(literals); i++) {
        struct span rest = state->rest;
        if (!span_strip_prefix(&rest, literals[i].cast))
            continue;
        const char *number = rest.at;
        span_strip_prefix(&rest, "-");
        if (!span_strip_leading(&rest, is_digit))
            return false;
        text_append(&state->out, span_between(number, rest.at));
        text_append(&state->out, span_of(literals[i].suffix));
        state->rest = rest;
        return true;
    }
    return false;
}

static bool is_unstable_namespace(struct span word)
{
    for (size_t i = 0; i < COUNT_OF(unstable_namespaces); i++)
        if (span_starts(word, unstable_namespaces[i].prefix) &&
            span_ends(word, unstable_namespaces[i].suffix))
            return true;
    return false;
}

/* A demangler writes "T const*" for "const T*", and "T*" for the parameter "T* const". */
static void take_word(struct respeller *state)
{
    const char *start = state->rest.at;
    struct span word = {start, span_strip_leading(&state->rest, is_word)};
    struct span before = text_span(&state->out);
    char next = span_first(state->rest);
    bool starts_type =
        span_last(before) == '(' || span_last(before) == '<' || span_ends(before, ", ");
    bool qualifies_parameter = span_last(before) == '*' && (state->in_parentheses & 1) &&
                               (next == ',' || next == ')') &&
                               span_in(word, "const restrict __restrict __restrict__");
    if (starts_type && span_is(word, "const") && span_strip_prefix(&state->rest, " "))
        state->owes_const |= 1;
    else if (!qualifies_parameter &&
             !(is_unstable_namespace(word) && span_strip_prefix(&state->rest, "::")))
        text_append(&state->out, word);
}

static bool is_needless_space(const struct respeller *state)
{
    char last = span_last(text_span(&state->out)), next = span_first(state->rest);
    if (next == '>')
        return last == '>';
    /* Rust's "<T as &U>" and "(A, &B)" keep their spaces. */
    return state->depth && (next == '*' || next == '&') && last != ',' &&
           !span_ends(text_span(&state->out), " as");
}

static void take_mark(struct respeller *state)
{
    struct span mark = span_head(state->rest, 1);
    char c = mark.at[0];
    state->rest = span_from(state->rest, 1);
    if (c == ' ' && is_needless_space(state))
        return;
    if ((state->owes_const & 1) && strchr("*&,)>", c)) {
        if (c == '*' || c == '&' || !(state->in_parentheses & 1))
            text_append(&state->out, span_of(" const"));
        state->owes_const &= ~(uint64_t)1;
    }
    text_append(&state->out, mark);
    if (c == '(' || c == '<') {
        state->depth++;
        state->in_parentheses = state->in_parentheses << 1 | (c == '(');
        state->owes_const <<= 1;
    } else if ((c == ')' || c == '>') && state->depth) {
        state->depth--;
        state->in_parentheses >>= 1;
        state->owes_const >>= 1;
    }
}

/* Tells whether the text at this character is spelt in a way that no demangler uses. */
static bool differs_at(struct span name, const char *mark)
{
    struct span rest = span_between(mark + 1, span_end(name));
    char before = span_last(span_between(name.at, mark)), next = span_first(rest);
    switch (*mark) {
    case ' ':
        return next == '*' || next == '&' || next == '>' ||
               (before == ',' && (next == '(' || span_starts(rest, "const ")));
    case '(':
        return before == '<' || span_starts(rest, "void)") || span_starts(rest, "const ");
    case '<':
        return span_starts(rest, "unnamed>") || span_starts(rest, "const ");
    case '{':
        return span_starts(rest, "anonymous}");
    case '*':
        return is_word(next);
    default:
        return span_starts(rest, "S::") || span_starts(rest, "TERNAL");
    }
}

/* Most names need no change, and finding that out is ten times as quick as respelling them. */
static bool may_differ(struct span name)
{
    static const bool is_mark[256] = {
        [' '] = true, ['('] = true, ['<'] = true, ['{'] = true, ['*'] = true, ['N'] = true};
    for (const char *at = name.at; at < span_end(name); at++)
        if (is_mark[(unsigned char)*at] && differs_at(name, at))
            return true;
    return false;
}

struct span types_respell(struct pool *pool, struct span name)
{
    if (!may_differ(name))
        return name;
    struct pool *scratch = pool_child(pool);
    struct respeller state = {.out = {.pool = scratch}, .rest = name};
    while (state.rest.length) {
        if (is_word(state.rest.at[0]))
            take_word(&state);
        else if (!take_replacement(&state) && !take_literal(&state))
            take_mark(&state);
    }
    struct span out = text_span(&state.out);
    if (!span_equal(out, name))
        name = (struct span){pool_copy(pool, out.at, out.length), out.length};
    pool_free(scratch);
    return name;
}
