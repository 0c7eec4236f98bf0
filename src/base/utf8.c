#include "base/utf8.h"

#include <stdio.h>

size_t utf8_decode(struct span text, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.at;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    size_t length = 2 + (size_t)(*code >= 0xe0) + (size_t)(*code >= 0xf0);
    if (*code < 0xc0 || *code > 0xf4 || length > text.length)
        return 0;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!utf8_is_continuation(text.at[i]))
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

static bool is_control(uint32_t code)
{
    bool reorders_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || reorders_text;
}

/* Returns the length of the first character, or 0 if its first byte must be escaped. */
static size_t safe_length(struct span text, enum escape escape)
{
    uint32_t code;
    size_t length = utf8_decode(text, &code);
    return !code || (escape == ESCAPE_CONTROLS && is_control(code)) ? 0 : length;
}

static bool is_plain_ascii(struct span text, enum escape escape)
{
    unsigned char unusual = 0;
    unsigned char lowest = escape == ESCAPE_CONTROLS ? ' ' : 1,
                  range = (unsigned char)('~' - lowest);
    for (size_t i = 0; i < text.length; i++)
        unusual |= (unsigned char)(text.at[i] - lowest) > range;
    return !unusual;
}

bool utf8_needs_escape(struct span text, enum escape escape)
{
    while (text.length) {
        struct span block = span_head(text, 256);
        size_t length = is_plain_ascii(block, escape) ? block.length : 0;
        for (size_t step; length < block.length; length += step)
            if (!(step = safe_length(span_from(text, length), escape)))
                return true;
        text = span_from(text, length);
    }
    return false;
}

size_t utf8_escape(char *out, size_t size, struct span text, enum escape escape)
{
    size_t used = 0;
    while (text.length && used + sizeof "\\xff" <= size) {
        size_t length = safe_length(text, escape);
        if (length)
            memcpy(out + used, text.at, length);
        else
            snprintf(out + used, size - used, "\\x%02x", (unsigned char)text.at[0]);
        used += length ? length : strlen("\\xff");
        text = span_from(text, length ? length : 1);
    }
    out[used] = '\0';
    return used;
}
