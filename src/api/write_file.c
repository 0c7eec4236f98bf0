/* Writes a report to a stream, or to a path. It never destroys an input. */
#include "api/file.h"
#include "api/page_extras.h"
#include "io/opened_files.h"
#include "read/saved/saved.h"
#include "write/write.h"

#include <sys/stat.h>

struct job {
    const ovdiff_comparison *c;
    const ovdiff_format *format;
    struct output out;
};

static void write_report(struct job *job)
{
    comparison c = *job->c;
    if (job->format->is_page) {
        diff_add_lines(job->out.pool, &c.diff);
        c.extras = page_extras_make(job->out.pool, &c);
    }
    job->format->write(&job->out, &c);
}

static void write_stream(struct pool *pool, void *context)
{
    struct job *job = context;
    job->out.pool = pool;
    write_report(job);
    output_check(&job->out, !fflush(job->out.stream));
}

bool ovdiff_write(const ovdiff_comparison *c, const ovdiff_format *format, FILE *stream,
                  const ovdiff_options *options, ovdiff_error *error)
{
    const char *name = stream == stdout ? "standard output" : "output";
    struct job job = {
        c, format, {.stream = stream, .name = name, .options = options_or_defaults(options)}};
    flockfile(stream);
    bool written = pool_run(write_stream, &job, error);
    funlockfile(stream);
    return written;
}

/* Tells whether the pool's tree has read the file. `owner` is NULL for the default options. */
static bool was_read(struct pool *owner, const struct stat *file)
{
    if (!owner)
        return false;
    VEC_EACH (id, opened_files_of(owner)->ids)
        if (id->device == file->st_dev && id->inode == file->st_ino)
            return true;
    return false;
}

static void refuse_input(const struct job *job)
{
    struct pool *pool = job->out.pool;
    const char *path = job->out.name;
    struct stat target;
    if (stat(path, &target) || !S_ISREG(target.st_mode))
        return;
    if (!was_read(job->c->profiles->pool, &target) && !was_read(job->out.options->pool, &target))
        return;
    if (job->format != ovdiff_format_find("json", NULL, NULL) ||
        !saved_reader.recognises(input_head(input_open(pool, path))))
        pool_fail(pool, OVDIFF_ERROR_OUTPUT, "%s: it is an input, and the output would destroy it",
                  path);
    if (!job->c->is_whole)
        pool_fail(pool, OVDIFF_ERROR_OUTPUT,
                  "%s: it is an input, and with these options the JSON would hold only part of it",
                  path);
}

static void write_file(struct pool *pool, void *context)
{
    struct job *job = context;
    job->out.pool = pool;
    refuse_input(job);
    struct file *file = file_open(&job->out);
    write_report(job);
    file_close(file);
}

bool ovdiff_write_file(const ovdiff_comparison *c, const ovdiff_format *format, const char *path,
                       const ovdiff_options *options, ovdiff_error *error)
{
    struct job job = {c, format, {.name = path, .options = options_or_defaults(options)}};
    return pool_run(write_file, &job, error);
}

static void check_file(struct pool *pool, void *context)
{
    struct output *out = context;
    out->pool = pool;
    file_check(out);
}

bool ovdiff_check_file(const char *path, ovdiff_error *error)
{
    struct output out = {.name = path};
    return pool_run(check_file, &out, error);
}
