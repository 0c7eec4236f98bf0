/* Declares the layers of rules that spelling_parse applies to a name, and their shared helpers. */
#pragma once

#include "match/spelling/spelling.h"

/* Returns true if the name is from Python, Ruby, JavaScript or Java, and has been stripped. */
bool strip_runtime_marks(struct pool *pool, struct spelling *spelling);
/* Returns true if the name was that of an outlined region or a vector variant of a function. */
bool strip_wrapper(struct span *name);
void strip_clone_suffixes(struct spelling *spelling);
/* Demangles a C++ or Rust name. Returns NULL for other names, and for one that is past a limit. */
const char *demangle(struct pool *pool, struct span name);
/* Removes a return type from the stem, and moves its parameter list to `parameters`. */
void split_signature(struct pool *pool, struct spelling *spelling);
void strip_fortran_mangling(struct pool *pool, struct spelling *spelling);
void strip_libc_variant(struct spelling *spelling, bool in_libc);

/*
 * Removes the start of a text if it matches a pattern. In a pattern, '#' stands for a decimal
 * number, '%' for a hexadecimal one, and '*' for any text up to the pattern's next character.
 */
static inline bool strip_pattern(struct span *text, const char *pattern)
{
    struct span rest = *text;
    for (; *pattern; pattern++) {
        if (*pattern == '*') {
            const char *next = pattern[1] ? span_find_char(rest, pattern[1]) : NULL;
            rest = span_between(next ? next : span_end(rest), span_end(rest));
        } else if (*pattern == '#' || *pattern == '%') {
            if (!span_strip_leading(&rest, *pattern == '#' ? is_digit : is_hex))
                return false;
        } else if (span_first(rest) == *pattern) {
            rest = span_from(rest, 1);
        } else {
            return false;
        }
    }
    *text = rest;
    return true;
}

static inline void set_tag(struct spelling *spelling, enum tag_kind kind, struct span tag)
{
    spelling->tag_kind = kind;
    spelling->tag = tag;
}
