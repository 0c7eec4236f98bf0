/* Builds strings in a pool. */
#pragma once

#include "base/span.h"
#include "base/utf8.h"
#include "base/vec.h"

/* Start one as {.pool = pool}. */
struct text {
    struct pool *pool;
    VEC(char) bytes;
};

void text_append(struct text *text, struct span more);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
/* Good until the text changes. */
struct span text_span(const struct text *text);
const char *text_string(const struct text *text);

/* `text` itself where it is safe already, else an escaped copy. */
struct span text_escape(struct pool *pool, struct span text, enum escape escape);
/* A copy that is valid UTF-8, or NULL for an empty text. */
const char *text_keep(struct pool *pool, struct span text);
/* A string that can go to a terminal. */
const char *text_printable(struct pool *pool, const char *text);

/* "a, b and c", or "a, b and 5 more" past `most` items. */
const char *text_list(struct pool *pool, const string_list *items, size_t most);

/* strcmp, with NULL as the empty string. */
int text_order(const char *a, const char *b);
