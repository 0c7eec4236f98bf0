/* A span is a pointer and a length into text that it does not own. Parsers work on spans. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

struct span {
    const char *at;
    size_t length;
};

#define NO_SPAN ((struct span){"", 0})
/* SPAN_ARGS expands to the two arguments of "%.*s". SPAN_BRIEF also cuts the span to 80 bytes. */
#define SPAN_ARGS(span) (int)(span).length, (span).at
#define SPAN_BRIEF(span) (int)((span).length < 80 ? (span).length : 80), (span).at

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

static inline bool is_lower(char c)
{
    return (unsigned char)(c - 'a') < 26;
}

static inline bool is_upper(char c)
{
    return (unsigned char)(c - 'A') < 26;
}

static inline bool is_letter(char c)
{
    return is_lower(c) || is_upper(c);
}

static inline bool is_hex(char c)
{
    return is_digit(c) | ((unsigned char)(c - 'a') < 6);
}

static inline bool is_word(char c)
{
    return is_digit(c) || is_lower(c) || is_upper(c) || c == '_';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline struct span span_of(const char *text)
{
    return text ? (struct span){text, strlen(text)} : NO_SPAN;
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static inline const char *span_end(struct span span)
{
    return span.at + span.length;
}

static inline struct span span_from(struct span span, size_t offset)
{
    offset = offset < span.length ? offset : span.length;
    return (struct span){span.at + offset, span.length - offset};
}

static inline struct span span_head(struct span span, size_t length)
{
    return (struct span){span.at, length < span.length ? length : span.length};
}

static inline char span_first(struct span span)
{
    return (char)(span.length ? span.at[0] : 0);
}

static inline char span_last(struct span span)
{
    return (char)(span.length ? span.at[span.length - 1] : 0);
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.length == b.length &&
           (!a.length || (a.at[0] == b.at[0] && !memcmp(a.at, b.at, a.length)));
}

/* Compares as strcmp does. */
static inline int span_order(struct span a, struct span b)
{
    size_t shorter = a.length < b.length ? a.length : b.length;
    int order = shorter ? memcmp(a.at, b.at, shorter) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static inline bool span_is(struct span span, const char *text)
{
    return span_equal(span, span_of(text));
}

static inline bool span_starts(struct span span, const char *prefix)
{
    return !prefix[0] ||
           (span_first(span) == prefix[0] && span_is(span_head(span, strlen(prefix)), prefix));
}

/* Span functions whose names end in _like ignore letter case. */
static inline bool span_starts_like(struct span span, const char *prefix)
{
    size_t length = strlen(prefix);
    return span.length >= length && !strncasecmp(span.at, prefix, length);
}

static inline bool span_is_like(struct span span, const char *text)
{
    return span.length == strlen(text) && span_starts_like(span, text);
}

static inline const char *span_find(struct span span, const char *text)
{
    return memmem(span.at, span.length, text, strlen(text));
}

static inline const char *span_find_char(struct span span, char c)
{
    return memchr(span.at, c, span.length);
}

static inline const char *span_find_last(struct span span, char c)
{
    return memrchr(span.at, c, span.length);
}

/* The strip functions remove what they name, and tell whether it was there. */
static inline bool span_strip_prefix(struct span *span, const char *prefix)
{
    if (!span_starts(*span, prefix))
        return false;
    *span = span_from(*span, strlen(prefix));
    return true;
}

static inline bool span_strip_tail(struct span *span, struct span tail)
{
    if (span->length < tail.length ||
        !span_equal(span_from(*span, span->length - tail.length), tail))
        return false;
    span->length -= tail.length;
    return true;
}

static inline bool span_strip_suffix(struct span *span, const char *suffix)
{
    return span_strip_tail(span, span_of(suffix));
}

static inline bool span_ends(struct span span, const char *suffix)
{
    return span_strip_suffix(&span, suffix);
}

static inline size_t span_strip_leading(struct span *span, bool (*matches)(char))
{
    size_t count = 0;
    while (count < span->length && matches(span->at[count]))
        count++;
    *span = span_from(*span, count);
    return count;
}

static inline struct span span_take_while(struct span *rest, bool (*matches)(char))
{
    const char *start = rest->at;
    return (struct span){start, span_strip_leading(rest, matches)};
}

static inline size_t span_strip_trailing(struct span *span, bool (*matches)(char))
{
    size_t length = span->length;
    while (span->length && matches(span->at[span->length - 1]))
        span->length--;
    return length - span->length;
}

static inline bool span_all(struct span span, bool (*matches)(char))
{
    return span_strip_leading(&span, matches) && !span.length;
}

static inline struct span span_trim(struct span span)
{
    span_strip_leading(&span, is_blank);
    span_strip_trailing(&span, is_blank);
    return span;
}

/* Takes the text up to the next separator off the front, and drops that separator. */
static inline struct span span_take(struct span *rest, char separator)
{
    const char *end = span_find_char(*rest, separator);
    struct span piece = end ? span_between(rest->at, end) : *rest;
    *rest = span_from(*rest, piece.length + 1);
    return piece;
}

/* Works like span_take, with a separator of several characters. */
static inline struct span span_take_until(struct span *rest, const char *separator)
{
    const char *end = span_find(*rest, separator);
    struct span piece = end ? span_between(rest->at, end) : *rest;
    *rest = span_from(*rest, piece.length + strlen(separator));
    return piece;
}

/* Returns the text after the first occurrence of a marker, or an empty span if it is missing. */
static inline struct span span_after(struct span span, const char *marker)
{
    span_take_until(&span, marker);
    return span;
}

static inline bool is_not_blank(char c)
{
    return !is_blank(c);
}

static inline struct span span_take_word(struct span *rest)
{
    span_strip_leading(rest, is_blank);
    return span_take_while(rest, is_not_blank);
}

static inline struct span span_take_last_word(struct span *rest)
{
    span_strip_trailing(rest, is_blank);
    size_t length = span_strip_trailing(rest, is_not_blank);
    return (struct span){span_end(*rest), length};
}

static inline struct span span_base_name(struct span path)
{
    const char *slash = span_find_last(path, '/');
    return slash ? span_between(slash + 1, span_end(path)) : path;
}

/* Tells whether a list such as "one two three" holds the word. */
static inline bool span_in(struct span word, const char *list)
{
    if (!word.length || !word.at[0])
        return false;
    for (const char *at = list; (at = strchr(at, word.at[0])); at++) {
        size_t same = 1;
        while (same < word.length && (unsigned char)at[same] > ' ' && at[same] == word.at[same])
            same++;
        if (same == word.length && (at == list || at[-1] == ' ') && (!at[same] || at[same] == ' '))
            return true;
    }
    return false;
}

/* Tells whether the text starts with any word of a list such as "avx sse". */
static inline bool span_starts_in(struct span text, const char *prefixes)
{
    for (struct span rest = span_of(prefixes); rest.length;) {
        struct span prefix = span_take(&rest, ' ');
        if (span_equal(span_head(text, prefix.length), prefix))
            return true;
    }
    return false;
}
