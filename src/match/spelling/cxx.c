/* Parses demangled C++ names, and removes the differences between the tools that print them. */
#include "base/map.h"
#include "match/spelling/layers.h"

/* Returns the opening parenthesis that matches the one at the end of the text, or NULL. */
static const char *find_opening(struct span text)
{
    /* Most parameter lists have no inner parentheses, and need no scan. */
    const char *last = span_find_last(text, '(');
    if (!last || !span_find_char(span_between(last, span_end(text) - 1), ')'))
        return last;
    size_t depth = 0;
    for (size_t i = text.length; i--;) {
        depth += text.at[i] == ')';
        if (text.at[i] == '(' && !--depth)
            return &text.at[i];
    }
    return NULL;
}

static bool is_operator_symbol(char c)
{
    return c == '<' || c == '>' || c == '-' || c == '=';
}

/* In "f() const::{lambda()#1}", the space before the qualifier is part of the name. */
static bool starts_qualifier(struct span rest)
{
    while (span_strip_prefix(&rest, " const") || span_strip_prefix(&rest, " volatile") ||
           span_strip_prefix(&rest, " &&") || span_strip_prefix(&rest, " &"))
        if (span_starts(rest, "::"))
            return true;
    return false;
}

/*
 * Skips a return type. The name starts after the last space that is outside all brackets, not
 * counting spaces after the keyword "operator", as in "operator new".
 */
static struct span find_name(struct span text)
{
    struct span name = text;
    for (int angles = 0, brackets = 0; text.length;) {
        struct span word = span_take_while(&text, is_word);
        if (!brackets && span_is(word, "operator")) {
            if (!angles)
                break;
            span_strip_leading(&text, is_operator_symbol);
        }
        char c = span_first(text);
        brackets += (c == '(' || c == '{') - (c == ')' || c == '}');
        angles += brackets ? 0 : (c == '<') - (c == '>');
        if (c == ' ' && !angles && !brackets && !starts_qualifier(text))
            name = span_from(text, 1);
        text = span_from(text, 1);
    }
    return name;
}

static bool is_pointer_mark(char c)
{
    return c == '*' || c == '&';
}

/*
 * Removes a return type, as tools disagree on printing one: demanglers do so only for templates,
 * perf report never does, and TAU always does.
 */
static struct span without_return_type(struct span stem)
{
    if (!span_find_char(stem, ' '))
        return stem;
    struct span name = find_name(stem), type = span_trim(span_between(stem.at, name.at));
    span_strip_leading(&name, is_pointer_mark);
    bool is_java = span_find_char(name, '.') && !span_find_char(name, '<');
    bool is_prose = span_last(type) == ':' || span_in(span_take_last_word(&type), "for in to");
    bool is_name = is_word(span_first(name)) || span_starts(name, "(anonymous");
    return is_name && !is_java && !is_prose ? name : stem;
}

static bool strip_qualifier(struct span *text)
{
    return span_strip_suffix(text, " const") || span_strip_suffix(text, " volatile") ||
           span_strip_suffix(text, " &") || span_strip_suffix(text, " &&");
}

void split_signature(struct pool *pool, struct spelling *spelling)
{
    struct span whole = spelling->stem, text = whole;
    while (span_last(text) != ')' && strip_qualifier(&text))
        continue;
    const char *open = span_last(text) == ')' ? find_opening(text) : NULL;
    struct span stem = open ? span_between(whole.at, open) : NO_SPAN, before = stem;
    bool is_call_operator = span_strip_suffix(&before, "operator") && !is_word(span_last(before));
    if (!stem.length || span_last(stem) == ' ' || is_call_operator) {
        /* A truncated name has no parameter list, but may still start with a return type. */
        span_strip_prefix(&spelling->stem, "void ");
    } else {
        spelling->parameters = span_between(open, span_end(whole));
        spelling->stem = without_return_type(stem);
    }
    if (span_find_char(spelling->stem, ':') || span_find_char(spelling->stem, '<'))
        spelling->stem = respell_types(pool, spelling->stem);
}

struct span unqualified_name(struct span stem)
{
    const char *start = stem.at, *end = NULL;
    size_t depth = 0;
    for (const char *at = stem.at; at < span_end(stem); at++) {
        if (!depth && *at == ':') {
            start = at + 1;
            end = NULL;
        } else if ((*at == '<' || *at == '[') && !depth++) {
            end = end ? end : at;
        } else if ((*at == '>' || *at == ']') && depth) {
            depth--;
        }
    }
    return span_between(start, end ? end : span_end(stem));
}

/*
 * Some profilers print the text `from` where a demangler prints `to`. A cast comes before a number,
 * but its replacement comes after: "(long)4" becomes "4l".
 */
static const struct replacement {
    const char *from, *to;
    bool is_cast;
} replacements[] = {
    {"(void)", "()", false},
    {"(bool)0", "false", false},
    {"(bool)1", "true", false},
    {"<unnamed>::", "(anonymous namespace)::", false},
    {"{anonymous}::", "(anonymous namespace)::", false},
    {"(int)", "", true},
    {"(unsigned int)", "u", true},
    {"(long)", "l", true},
    {"(unsigned long)", "ul", true},
    {"(long long)", "ll", true},
    {"(unsigned long long)", "ull", true},
};

struct respeller {
    struct text out;
    struct span rest;
    unsigned depth;
    /* Two bit stacks describe the open brackets, with the innermost bracket in the lowest bit. */
    uint64_t in_parentheses, has_pending_const;
};

static bool is_signed_digit(char c)
{
    return is_digit(c) || c == '-';
}

static bool apply_replacement(struct respeller *state)
{
    for (size_t i = 0; strchr("(<{", state->rest.at[0]) && i < COUNT_OF(replacements); i++) {
        struct span rest = state->rest;
        if (!span_strip_prefix(&rest, replacements[i].from) ||
            (replacements[i].is_cast && !is_signed_digit(span_first(rest))))
            continue;
        if (replacements[i].is_cast)
            text_append(&state->out, span_take_while(&rest, is_signed_digit));
        text_append(&state->out, span_of(replacements[i].to));
        state->rest = rest;
        return true;
    }
    return false;
}

/* Namespaces such as THRUST_200500_NS hold a version or a hash, which differs between builds. */
static bool is_versioned_namespace(struct span word)
{
    return span_starts(word, "_INTERNAL") ||
           (span_ends(word, "_NS") && span_starts_in(word, "ROCPRIM_ THRUST_ CUB_ HIPCUB_"));
}

/* A demangler writes "T const*" for "const T*", and "T*" for the parameter "T* const". */
static void respell_word(struct respeller *state)
{
    struct span word = span_take_while(&state->rest, is_word), before = text_span(&state->out);
    char next = span_first(state->rest);
    bool starts_type =
        span_last(before) == '(' || span_last(before) == '<' || span_ends(before, ", ");
    bool qualifies_parameter = span_last(before) == '*' && (state->in_parentheses & 1) &&
                               (next == ',' || next == ')') &&
                               span_in(word, "const restrict __restrict __restrict__");
    if (starts_type && span_is(word, "const") && span_strip_prefix(&state->rest, " "))
        state->has_pending_const |= 1;
    else if (!qualifies_parameter &&
             !(is_versioned_namespace(word) && span_strip_prefix(&state->rest, "::")))
        text_append(&state->out, word);
}

static bool is_needless_space(const struct respeller *state)
{
    char last = span_last(text_span(&state->out)), next = span_first(state->rest);
    if (next == '>')
        return last == '>';
    /* Rust's "<T as &U>" and "(A, &B)" keep their spaces. */
    return state->depth && is_pointer_mark(next) && last != ',' &&
           !span_ends(text_span(&state->out), " as");
}

static void respell_punctuation(struct respeller *state)
{
    char c = state->rest.at[0];
    state->rest = span_from(state->rest, 1);
    if (c == ' ' && is_needless_space(state))
        return;
    if ((state->has_pending_const & 1) && strchr("*&,)>", c)) {
        if (is_pointer_mark(c) || !(state->in_parentheses & 1))
            text_append(&state->out, span_of(" const"));
        state->has_pending_const ^= 1;
    }
    text_append(&state->out, (struct span){&c, 1});
    if (c == '(' || c == '<') {
        state->depth++;
        state->in_parentheses = state->in_parentheses << 1 | (c == '(');
        state->has_pending_const <<= 1;
    } else if ((c == ')' || c == '>') && state->depth) {
        state->depth--;
        state->in_parentheses >>= 1;
        state->has_pending_const >>= 1;
    }
}

/*
 * Tells quickly whether respell_types could change a name. Skipping one such as
 * "Mesh<double>::solve" saves 40% of the time to match it. The test for 'N' catches versioned
 * namespaces, since both _NS and _INTERNAL contain that letter.
 */
static bool may_need_respelling(struct span name)
{
    return span_find_char(name, ' ') || span_find_char(name, '(') || span_find_char(name, '{') ||
           span_find_char(name, 'N') || span_find(name, "<unnamed>");
}

struct span respell_types(struct pool *pool, struct span name)
{
    if (!may_need_respelling(name))
        return name;
    struct respeller state = {.out = {.pool = pool}, .rest = name};
    VEC_RESERVE(pool, state.out.bytes, name.length + 1);
    while (state.rest.length) {
        if (is_word(state.rest.at[0]))
            respell_word(&state);
        else if (!apply_replacement(&state))
            respell_punctuation(&state);
    }
    if (!span_equal(text_span(&state.out), name))
        name = span_copy(pool, text_span(&state.out));
    pool_resize(pool, state.out.bytes.at, 0, 0);
    return name;
}

/* Skips a text in parentheses or square brackets, the number of a lambda, or else one character. */
static void skip_punctuation(struct span *rest)
{
    if (span_strip_prefix(rest, "$_") || span_strip_prefix(rest, "#")) {
        span_strip_leading(rest, is_digit);
        return;
    }
    int depth = 0;
    do {
        char c = rest->at[0];
        depth += (c == '(' || c == '[') - (c == ')' || c == ']');
        *rest = span_from(*rest, 1);
    } while (depth > 0 && rest->length);
}

/* Returns the same text for "unsigned long" as for "long unsigned int", and for "4" as "4ul". */
static struct span take_type_word(struct pool *pool, struct span *rest)
{
    struct span word = span_take_while(rest, is_word), base = NO_SPAN;
    if (is_digit(word.at[0]))
        return span_take_while(&word, is_digit);
    if (!span_in(word, "long short unsigned"))
        return word;
    unsigned longs = 0, shorts = 0, unsigneds = 0;
    while (word.length) {
        longs += span_is(word, "long");
        shorts += span_is(word, "short");
        unsigneds += span_is(word, "unsigned");
        base = span_in(word, "char double __int128") ? word : base;
        word = span_strip_prefix(rest, " ") ? span_take_while(rest, is_word) : NO_SPAN;
    }
    return span_of(pool_printf(pool, "%u-%u-%u%.*s", longs, shorts, unsigneds, SPAN_ARGS(base)));
}

struct span template_instance_key(struct pool *pool, struct span name)
{
    /* Debug info omits the default arguments of templates, and has its own words for a lambda. */
    static const char ignored[] = "std __cxx11 allocator char_traits less equal_to hash pair "
                                  "default_delete const lambda unnamed type";
    struct text key = {.pool = pool};
    struct map seen = {0};
    while (name.length) {
        struct span word = span_head(name, is_pointer_mark(name.at[0]));
        if (is_word(name.at[0]))
            word = take_type_word(pool, &name);
        else
            skip_punctuation(&name);
        if (word.length && !span_in(word, ignored) && map_add(pool, &seen, key_text(word)))
            text_printf(&key, "%.*s ", SPAN_ARGS(word));
    }
    map_clear(pool, &seen);
    return text_span(&key);
}

bool is_lambda_body(struct span stem)
{
    struct span name = unqualified_name(stem), scope = span_between(stem.at, name.at);
    if (!span_is(name, "operator()") || !span_strip_suffix(&scope, "::"))
        return false;
    return span_ends(scope, "}") ||
           (span_strip_trailing(&scope, is_digit) && span_ends(scope, "$_"));
}

/* Skips the "{lambda(int)#" that precedes a lambda's number in GCC's spelling. */
static bool strip_gcc_lambda(struct span *rest)
{
    if (!span_strip_prefix(rest, "{lambda("))
        return false;
    for (int depth = 0; rest->length && (depth || !span_strip_prefix(rest, "#"));) {
        depth += (rest->at[0] == '{') - (rest->at[0] == '}');
        *rest = span_from(*rest, 1);
    }
    return true;
}

void blank_lambdas(struct span name, struct text *pattern, struct text *numbers)
{
    while (name.length) {
        if (span_strip_prefix(&name, "$_") || strip_gcc_lambda(&name)) {
            struct span number = span_take_while(&name, is_digit);
            span_strip_prefix(&name, "}");
            text_printf(numbers, "%.*s ", SPAN_ARGS(number));
            text_append(pattern, span_of("{}"));
        } else {
            text_append(pattern, span_head(name, 1));
            name = span_from(name, 1);
        }
    }
}
