#include "write/output.h"

#include "base/text.h"

#include <errno.h>

void output_check(struct output *out, bool succeeded)
{
    if (!succeeded)
        pool_fail(out->pool, errno == EPIPE ? OVDIFF_ERROR_CLOSED_PIPE : OVDIFF_ERROR_OUTPUT,
                  "%s: cannot write: %s", out->name, strerror(errno));
}

void output_write(struct output *out, struct span text)
{
    out->written += text.length;
    if (out->stream)
        output_check(out, fwrite_unlocked(text.at, 1, text.length, out->stream) == text.length);
}

void output_text(struct output *out, const char *text)
{
    output_write(out, span_of(text));
}

void output_printf(struct output *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int written = out->stream ? vfprintf(out->stream, format, arguments)
                              : vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    output_check(out, written >= 0);
    out->written += (size_t)written;
}

void output_escaped(struct output *out, const char *text, escape_table escapes)
{
    const char *start = text = text_printable(out->pool, text);
    for (; *text; text++) {
        unsigned char code = (unsigned char)*text;
        if (code < 128 && escapes[code]) {
            output_write(out, span_between(start, text));
            output_text(out, escapes[code]);
            start = text + 1;
        }
    }
    output_text(out, start);
}

parameter_list parameter_titles(struct pool *pool, const struct plan *plan)
{
    parameter_list list = {0};
    struct map names = {0}, titles = {0};
    for (size_t run = 0; run < plan->count; run++) {
        VEC_EACH (parameter, plan->runs[run].parameters) {
            if (!map_add(pool, &names, key_string(parameter->name)))
                continue;
            char *title = pool_printf(pool, "parameter_%s", parameter->name);
            for (char *letter = title; *letter; letter++)
                if (!is_word(*letter))
                    *letter = '_';
            VEC_PUSH(
                pool, list,
                (struct parameter){parameter->name, map_unique_name(pool, &titles, title, "_")});
        }
    }
    return list;
}
