#include "base/text.h"

void text_append(struct text *text, struct span more)
{
    VEC_RESERVE(text->pool, text->bytes, text->bytes.count + more.length + 1);
    if (more.length)
        memcpy(text->bytes.at + text->bytes.count, more.at, more.length);
    text->bytes.count += more.length;
    text->bytes.at[text->bytes.count] = '\0';
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *more = pool_vprintf(text->pool, format, arguments);
    va_end(arguments);
    text_append(text, span_of(more));
}

const char *text_string(const struct text *text)
{
    return text->bytes.count ? text->bytes.at : "";
}

struct span text_span(const struct text *text)
{
    return (struct span){text_string(text), text->bytes.count};
}

struct span text_escape(struct pool *pool, struct span text, enum escape escape)
{
    if (!utf8_needs_escape(text, escape))
        return text;
    size_t size = 4 * text.length + 1;
    char *escaped = POOL_ARRAY(pool, char, size);
    return (struct span){escaped, utf8_escape(escaped, size, text, escape)};
}

const char *text_keep(struct pool *pool, struct span text)
{
    text = text_escape(pool, text, ESCAPE_INVALID);
    return text.length ? pool_copy(pool, text.at, text.length) : NULL;
}

const char *text_printable(struct pool *pool, const char *text)
{
    return text_escape(pool, span_of(text), ESCAPE_CONTROLS).at;
}

const char *text_list(struct pool *pool, const string_list *items, size_t most)
{
    struct text list = {.pool = pool};
    size_t shown = items->count < most ? items->count : most;
    for (size_t i = 0; i < shown; i++) {
        const char *joint = i + 1 == items->count ? " and " : ", ";
        text_printf(&list, "%s%s", i ? joint : "", items->at[i]);
    }
    if (shown < items->count)
        text_printf(&list, " and %zu more", items->count - shown);
    return text_string(&list);
}

int text_order(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}
