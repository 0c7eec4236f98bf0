/*
 * Declares the stream that a report is written to, and the output formats. A failed write jumps to
 * the public call, so writers check no results.
 */
#pragma once

#include "report/comparison.h"

struct output {
    struct pool *pool;
    FILE *stream;     /* Without a stream, the bytes are only counted in `written`. */
    const char *name; /* Error messages call the output by this name. */
    const ovdiff_options *options;
    size_t written;
};

void output_write(struct output *out, struct span text);
void output_text(struct output *out, const char *text);
void output_printf(struct output *out, const char *format, ...) PRINTF_LIKE(2, 3);
/* Fails with errno as the cause, unless the system call succeeded. */
void output_check(struct output *out, bool succeeded);

/* An escape table gives the replacement of each ASCII character, or NULL to keep the character. */
typedef const char *const escape_table[128];

/* Writes a user's text. Control characters become \xNN, and then the escape table applies. */
void output_escaped(struct output *out, const char *text, escape_table escapes);

/*
 * Lists the parameters that any run has. The value of each is a title such as "parameter_cc", which
 * is unique and valid both as a CSV column and as a Prometheus label.
 */
parameter_list parameter_titles(struct pool *pool, const struct plan *plan);

typedef void writer(struct output *out, const comparison *c);

writer write_text, write_json, write_csv, write_markdown, write_html, write_bencher,
    write_github_benchmark, write_prometheus;
