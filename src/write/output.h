/* Where a writer writes. A write that fails ends the whole job. */
#pragma once

#include "report/comparison.h"

struct output {
    struct pool *pool;
    FILE *stream;     /* Without a stream, the bytes are only counted. */
    const char *name; /* Errors name the output by this. */
    const ovdiff_options *options;
    size_t written;
};

void output_write(struct output *out, struct span text);
void output_text(struct output *out, const char *text);
void output_printf(struct output *out, const char *format, ...) PRINTF_LIKE(2, 3);
void output_number(struct output *out, double value);
/* Fails, with errno as the cause, unless the step succeeded. */
void output_check(struct output *out, bool succeeded);

/* What to write in place of each ASCII character; NULL keeps it. */
typedef const char *const escape_table[128];

/* Writes users' text. Control characters become \xNN, and then the table applies. */
void output_escaped(struct output *out, const char *text, escape_table escapes);

typedef void writer(struct output *out, const comparison *c);

writer write_text, write_json, write_csv, write_markdown, write_html, write_bencher,
    write_github_benchmark, write_prometheus;
