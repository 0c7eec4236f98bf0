/* Lists the output formats, and has the public call that writes a report to a stream. */
#include "api/write.h"

static const ovdiff_format formats[] = {
    {"text", "txt", write_text},
    {"json", "json", write_json},
    {"csv", "csv", write_csv},
    {"markdown", "md markdown", write_markdown},
    {"html", "html htm", write_html},
    {"bencher", "", write_bencher},
    {"github-benchmark", "", write_github_benchmark},
    {"prometheus", "prom", write_prometheus},
};

static void refuse_format(struct pool *pool, void *name)
{
    string_list names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        VEC_PUSH(pool, names, formats[i].name);
    pool_fail(pool, OVDIFF_ERROR_OPTION, "--format: '%s' is not one of %s", (const char *)name,
              text_list(pool, &names, names.count));
}

const ovdiff_format *ovdiff_format_find(const char *name, const char *path, ovdiff_error *error)
{
    const char *dot = path && !name ? strrchr(path, '.') : NULL;
    for (const ovdiff_format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (name && span_is_like(span_of(name), format->name))
            return format;
        for (struct span rest = span_of(format->extensions); dot && rest.length;)
            if (span_is_like(span_take(&rest, ' '), dot + 1))
                return format;
    }
    if (!name)
        return &formats[0];
    pool_run(refuse_format, (void *)name, error);
    return NULL;
}

void write_report(struct pool *pool, void *context)
{
    struct write_job *job = context;
    comparison c = *job->c;
    job->out.pool = pool;
    add_extras(pool, &c, job->format->write);
    job->format->write(&job->out, &c);
    output_check(&job->out, !fflush(job->out.stream));
}

bool ovdiff_write(const ovdiff_comparison *c, const ovdiff_format *format, FILE *stream,
                  const ovdiff_options *options, ovdiff_error *error)
{
    const char *name = stream == stdout ? "standard output" : "output";
    struct write_job job = {
        c, format, {.stream = stream, .name = name, .options = options_or_defaults(options)}};
    flockfile(stream);
    bool written = pool_run(write_report, &job, error);
    funlockfile(stream);
    return written;
}
