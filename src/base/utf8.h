/* Decodes UTF-8, and escapes the bytes of users' text that would be unsafe in an output. */
#pragma once

#include "base/span.h"

#include <stdint.h>

enum escape {
    ESCAPE_INVALID, /* Only NUL and bytes that are not valid UTF-8 are escaped. */
    ESCAPE_CONTROLS /* Control characters, which a terminal would obey, are escaped too. */
};

/* Decodes the first character of a non-empty text. Returns its length, or 0 if it is not UTF-8. */
size_t utf8_decode(struct span text, uint32_t *code);

bool utf8_needs_escape(struct span text, enum escape escape);

/* Writes unsafe bytes as \xNN, so that different names stay different. Truncates to `size`. */
size_t utf8_escape(char *out, size_t size, struct span text, enum escape escape);

static inline bool utf8_is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Returns the longest start of the text that has at most `length` bytes and whole characters. */
static inline struct span utf8_head(struct span text, size_t length)
{
    while (length && length < text.length && utf8_is_continuation(text.at[length]))
        length--;
    return span_head(text, length);
}
