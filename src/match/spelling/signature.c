/* Finds the return type, the name and the parameters in a C++ signature. */
#include "match/spelling/layers.h"

/* Returns the opening parenthesis that matches the one at the end of the text, or NULL. */
static const char *find_opening(struct span text)
{
    const char *open = span_find_last(text, '(');
    if (!open || span_find_char(span_between(open, span_end(text)), ')') == span_end(text) - 1)
        return open;
    size_t depth = 0;
    for (const char *at = span_end(text); at > text.at;) {
        at--;
        depth += *at == ')';
        if (*at == '(' && !--depth)
            return at;
    }
    return NULL;
}

static bool is_operator_symbol(char c)
{
    return c == '<' || c == '>' || c == '-' || c == '=';
}

static bool starts_operator(struct span text, const char *at)
{
    struct span rest = span_between(at, span_end(text));
    return (at == text.at || !is_word(at[-1])) && span_strip_prefix(&rest, "operator") &&
           !is_word(span_first(rest));
}

/* In "f() const::{lambda()#1}", the space is part of the name. */
static bool starts_qualifier(struct span rest)
{
    while (span_strip_prefix(&rest, " const") || span_strip_prefix(&rest, " volatile") ||
           span_strip_prefix(&rest, " &&") || span_strip_prefix(&rest, " &"))
        if (span_starts(rest, "::"))
            return true;
    return false;
}

/* The name starts after the last space that is outside all brackets and before any operator. */
static const char *find_name(struct span text)
{
    const char *name = text.at;
    int angles = 0, brackets = 0;
    for (const char *at = text.at; at < span_end(text); at++) {
        struct span rest = span_between(at, span_end(text));
        if (!brackets && starts_operator(text, at)) {
            if (!angles)
                break;
            rest = span_from(rest, strlen("operator"));
            span_strip_leading(&rest, is_operator_symbol);
            at = rest.at - 1;
            continue;
        }
        brackets += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        angles += brackets ? 0 : (*at == '<') - (*at == '>');
        if (*at == ' ' && !angles && !brackets && !starts_qualifier(rest))
            name = at + 1;
    }
    return name;
}

static bool is_pointer_mark(char c)
{
    return c == '*' || c == '&';
}

/* Demanglers print a return type only for templates, perf report never does, and TAU always. */
static struct span without_return_type(struct span stem)
{
    if (!span_find_char(stem, ' '))
        return stem;
    struct span name = span_between(find_name(stem), span_end(stem));
    struct span type = span_trim(span_between(stem.at, name.at));
    span_strip_leading(&name, is_pointer_mark);
    bool is_java = span_find_char(name, '.') && !span_find_char(name, '<');
    bool is_prose = span_last(type) == ':' || span_in(span_take_last_word(&type), "for in to");
    bool is_name = is_word(span_first(name)) || span_starts(name, "(anonymous");
    return is_name && !is_java && !is_prose ? name : stem;
}

static struct span without_qualifiers(struct span text)
{
    while (span_last(text) != ')' &&
           (span_strip_suffix(&text, " const") || span_strip_suffix(&text, " volatile") ||
            span_strip_suffix(&text, " &") || span_strip_suffix(&text, " &&")))
        ;
    return text;
}

void peel_signature(struct pool *pool, struct spelling *spelling)
{
    struct span whole = spelling->stem, text = without_qualifiers(whole);
    const char *open = span_last(text) == ')' ? find_opening(text) : NULL;
    struct span stem = open ? span_between(whole.at, open) : NO_SPAN, before = stem;
    bool is_call_operator = span_strip_suffix(&before, "operator") && !is_word(span_last(before));
    if (!stem.length || span_last(stem) == ' ' || is_call_operator) {
        span_strip_prefix(&spelling->stem, "void "); /* A truncated name has lost its parameters. */
    } else {
        spelling->parameters = span_between(open, span_end(whole));
        spelling->stem = without_return_type(stem);
    }
    if (span_find_char(spelling->stem, ':') || span_find_char(spelling->stem, '<'))
        spelling->stem = types_respell(pool, spelling->stem);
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
