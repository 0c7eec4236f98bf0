/* The table of output formats, and writing one to a stream or, whole or not at all, to a file. */
#include "base/text.h"
#include "write/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

struct ovdiff_format {
    const char *name, *extensions;
    writer *write;
};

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

struct lookup {
    const char *name, *path;
    const ovdiff_format *found;
};

static void look_up(struct pool *pool, void *context)
{
    struct lookup *lookup = context;
    const char *dot = lookup->path ? strrchr(lookup->path, '.') : NULL;
    string_list names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        VEC_PUSH(pool, names, formats[i].name);
        bool found = lookup->name && !strcasecmp(lookup->name, formats[i].name);
        for (struct span rest = span_of(formats[i].extensions);
             !lookup->name && dot && rest.length;)
            found |= span_is_like(span_take(&rest, ' '), dot + 1);
        lookup->found = found ? &formats[i] : lookup->found;
    }
    if (!lookup->found)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--format: '%s' is not one of %s", lookup->name,
                  text_list(pool, &names, names.count));
}

static bool run_once(pool_work *work, void *context, ovdiff_error *error)
{
    struct pool *pool = pool_build(work, context, error);
    bool done = pool;
    pool_free(pool);
    return done;
}

const ovdiff_format *ovdiff_format_find(const char *name, const char *path, ovdiff_error *error)
{
    struct lookup lookup = {name, path, name ? NULL : &formats[0]};
    return run_once(look_up, &lookup, error) ? lookup.found : NULL;
}

struct job {
    const comparison *c;
    const ovdiff_format *format;
    struct output out;
    const char *temporary; /* while it exists */
};

static void write_stream(struct pool *pool, void *context)
{
    struct job *job = context;
    job->out.pool = pool;
    job->format->write(&job->out, job->c);
    output_check(&job->out, !fflush(job->out.stream));
}

bool ovdiff_write(const ovdiff_comparison *c, const ovdiff_format *format, FILE *stream,
                  const ovdiff_options *options, ovdiff_error *error)
{
    const char *name = stream == stdout ? "standard output" : "output";
    struct job job = {c, format, {NULL, stream, name, options_or_defaults(options)}, NULL};
    flockfile(stream);
    bool written = run_once(write_stream, &job, error);
    funlockfile(stream);
    return written;
}

static void abandon_file(void *context)
{
    struct job *job = context;
    if (job->out.stream)
        fclose(job->out.stream);
    if (job->temporary)
        unlink(job->temporary);
}

/* Beside the target, as a rename cannot leave its file system. */
static void open_temporary(struct job *job, const char *target)
{
    struct span path = span_of(target),
                directory = span_head(path, path.length - span_base_name(path).length);
    for (unsigned attempt = 0; !job->out.stream; attempt++) {
        const char *name = pool_printf(job->out.pool, "%.*s.ovdiff-%ld-%u.tmp",
                                       SPAN_ARGS(directory), (long)getpid(), attempt);
        job->out.stream = fopen(name, "wxe");
        output_check(&job->out, job->out.stream || errno == EEXIST);
        job->temporary = job->out.stream ? name : NULL;
    }
}

static void write_file(struct pool *pool, void *context)
{
    struct job *job = context;
    struct output *out = &job->out;
    out->pool = pool;
    pool_defer(pool, abandon_file, job);
    struct stat status;
    char resolved[PATH_MAX];
    bool exists = !stat(out->name, &status);
    const char *target = exists && realpath(out->name, resolved) ? resolved : out->name;
    /* A device or a pipe cannot be replaced, and /dev/stdout must not be. */
    if (exists &&
        (!S_ISREG(status.st_mode) || span_in(span_of(out->name), "/dev/stdout /dev/stderr"))) {
        out->stream = fopen(out->name, "ae");
        output_check(out, out->stream);
    } else {
        open_temporary(job, target);
        output_check(out, !exists || !fchmod(fileno(out->stream), status.st_mode & ACCESSPERMS));
    }
    write_stream(pool, job);
    FILE *stream = out->stream;
    out->stream = NULL;
    output_check(out, !fclose(stream) && (!job->temporary || !rename(job->temporary, target)));
    job->temporary = NULL;
}

bool ovdiff_write_file(const ovdiff_comparison *c, const ovdiff_format *format, const char *path,
                       const ovdiff_options *options, ovdiff_error *error)
{
    struct job job = {c, format, {NULL, NULL, path, options_or_defaults(options)}, NULL};
    return run_once(write_file, &job, error);
}
