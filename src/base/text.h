/* Builds strings in a pool. */
#pragma once

#include "base/span.h"
#include "base/utf8.h"
#include "base/vec.h"

/* A text is a growable string. Initialise it as {.pool = pool}. */
struct text {
    struct pool *pool;
    VEC(char) bytes;
};

void text_append(struct text *text, struct span more);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
/* A text's span or string is valid only until more is appended to the text. */
struct span text_span(const struct text *text);
const char *text_string(const struct text *text);

/* Returns a copy of the span that ends in a NUL and lives as long as the pool. */
static inline struct span span_copy(struct pool *pool, struct span span)
{
    return (struct span){pool_copy(pool, span.at, span.length), span.length};
}

/* Returns an escaped copy, or `text` itself if nothing in it needs escaping. */
struct span text_escape(struct pool *pool, struct span text, enum escape escape);
/* Returns a copy that is valid UTF-8, or NULL for an empty text. */
const char *text_keep(struct pool *pool, struct span text);
/* Escapes control characters and invalid bytes, so that the text is safe to print on a terminal. */
const char *text_printable(struct pool *pool, const char *text);

/* Joins items as "a, b and c", or as "a, b and 5 more" if there are more than `most`. */
const char *text_list(struct pool *pool, const string_list *items, size_t most);

/* Compares as strcmp does, but treats NULL as the empty string. */
int text_order(const char *a, const char *b);
