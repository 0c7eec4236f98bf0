/*
 * Implements the public calls that write a report to a path. A regular file is replaced whole or
 * not at all, and an input is never destroyed.
 */
#include "api/write.h"
#include "base/signals.h"
#include "io/opened_files.h"
#include "read/saved/saved.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The target is the file that a path leads to, once its links are followed. */
struct target {
    const char *path, *directory; /* The directory ends in '/'. */
    struct stat status;           /* A file that does not exist has a mode of 0. */
    /* A path such as /dev/stdout or /dev/fd/3 names a descriptor. Any other path has -1 here. */
    int descriptor;
    bool is_replaceable; /* Only a regular file, or a new one, can be replaced by a rename. */
};

static int own_descriptor(const struct target *target)
{
    char theirs[PATH_MAX], ours[PATH_MAX];
    struct span name = span_base_name(span_of(target->path));
    bool is_ours = target->status.st_mode && span_all(name, is_digit) &&
                   realpath(target->directory, theirs) && realpath("/proc/self/fd", ours) &&
                   !strcmp(theirs, ours);
    return is_ours ? (int)number_parse(name) : -1;
}

/* Follows links one by one, since realpath would go through /dev/stdout to the file behind it. */
static struct target find_target(struct output *out)
{
    const int most_links = 40; /* Linux also gives up after 40 symbolic links. */
    struct target target = {.path = out->name, .descriptor = -1};
    output_check(out, !stat(out->name, &target.status) || (errno == ENOENT && *out->name));
    target.is_replaceable = !target.status.st_mode || S_ISREG(target.status.st_mode);
    for (int links = 0; links <= most_links; links++) {
        const char *slash = strrchr(target.path, '/');
        target.directory =
            slash ? span_copy(out->pool, span_between(target.path, slash + 1)).at : "./";
        struct statfs system;
        if (!statfs(target.directory, &system) && system.f_type == PROC_SUPER_MAGIC) {
            target.descriptor = own_descriptor(&target);
            target.is_replaceable = false;
            break;
        }
        char link[PATH_MAX];
        ssize_t length = readlink(target.path, link, sizeof link);
        if (length <= 0)
            break;
        target.path = pool_printf(out->pool, "%s%.*s", link[0] == '/' ? "" : target.directory,
                                  (int)length, link);
    }
    return target;
}

const char *check_output_path(struct pool *pool, const char *path)
{
    struct output *out = &(struct output){.pool = pool, .name = path};
    struct target target = find_target(out);
    errno = EISDIR;
    output_check(out, !S_ISDIR(target.status.st_mode));
    output_check(out, target.descriptor >= 0 ||
                          !access(target.is_replaceable ? target.directory : target.path, W_OK));
    return target.path;
}

static void check_file(struct pool *pool, void *path)
{
    check_output_path(pool, path);
}

bool ovdiff_check_file(const char *path, ovdiff_error *error)
{
    return pool_run(check_file, (void *)path, error);
}

/*
 * Tells whether the file was read into `owner`, which is the pool of the profiles, or that of the
 * options for a --rules file.
 */
static bool was_read(struct pool *owner, const struct stat *file)
{
    if (!owner)
        return false;
    VEC_EACH (id, opened_files_of(owner)->ids)
        if (id->device == file->st_dev && id->inode == file->st_ino)
            return true;
    return false;
}

/* The only input that may be replaced is a saved result, by JSON that holds all of it. */
static void protect_inputs(const struct write_job *job, const struct stat *file)
{
    struct pool *pool = job->out.pool;
    const char *path = job->out.name;
    if (!S_ISREG(file->st_mode) ||
        (!was_read(job->c->profiles->pool, file) && !was_read(job->out.options->pool, file)))
        return;
    if (job->format->write != write_json ||
        !saved_reader.recognises(input_head(input_open(pool, path))))
        pool_fail(pool, OVDIFF_ERROR_OUTPUT, "%s: it is an input, and the output would destroy it",
                  path);
    if (!job->c->is_whole)
        pool_fail(pool, OVDIFF_ERROR_OUTPUT,
                  "%s: it is an input, and with these options the JSON would hold only part of it",
                  path);
}

struct file {
    FILE *stream;
    int descriptor;
    /* The name is NULL before the temporary file is created and after it is renamed. */
    const char *temporary;
    const sigset_t *held; /* Signals are held back only while a file is being replaced. */
};

static void abandon(void *resource)
{
    struct file *file = resource;
    if (file->stream)
        fclose(file->stream);
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary)
        unlink(file->temporary);
}

/* Fails once a signal is pending, so that Ctrl-C need not wait for the end of a long report. */
static ssize_t write_bytes(void *cookie, const char *bytes, size_t size)
{
    const struct file *file = cookie;
    if (file->held && signals_arrived(file->held)) {
        errno = EINTR;
        return 0;
    }
    size_t done = 0;
    while (done < size) {
        ssize_t written = write(file->descriptor, bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            break;
        done += written < 0 ? 0 : (size_t)written;
    }
    return (ssize_t)done;
}

/* The temporary file goes in the target's directory, because a rename cannot cross file systems. */
static void open_temporary(struct output *out, const struct target *target, struct file *file)
{
    for (unsigned attempt = 0; !file->temporary; attempt++) {
        const char *name = pool_printf(out->pool, "%s.ovdiff-%ld-%u.tmp", target->directory,
                                       (long)getpid(), attempt);
        file->descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
        output_check(out, file->descriptor >= 0 || errno == EEXIST);
        file->temporary = file->descriptor >= 0 ? name : NULL;
    }
    if (target->status.st_mode)
        output_check(out, !fchmod(file->descriptor, target->status.st_mode & ACCESSPERMS));
}

static void write_file(struct pool *pool, void *context)
{
    struct write_job *job = context;
    struct output *out = &job->out;
    out->pool = pool;
    struct target target = find_target(out);
    protect_inputs(job, &target.status);

    struct file *file = POOL_NEW(pool, struct file);
    *file =
        (struct file){.descriptor = -1, .held = target.is_replaceable ? signals_hold(pool) : NULL};
    pool_defer(pool, abandon, file);
    if (target.is_replaceable)
        open_temporary(out, &target, file);
    else if (target.descriptor >= 0)
        file->descriptor = fcntl(target.descriptor, F_DUPFD_CLOEXEC, 0);
    else
        file->descriptor = open(out->name, O_WRONLY | O_APPEND | O_CLOEXEC);
    output_check(out, file->descriptor >= 0);
    out->stream = file->stream =
        fopencookie(file, "w", (cookie_io_functions_t){.write = write_bytes});
    output_check(out, out->stream);

    write_report(pool, job);
    int descriptor = file->descriptor;
    file->descriptor = -1;
    output_check(out,
                 !close(descriptor) && (!file->temporary || !rename(file->temporary, target.path)));
    file->temporary = NULL;
}

bool ovdiff_write_file(const ovdiff_comparison *c, const ovdiff_format *format, const char *path,
                       const ovdiff_options *options, ovdiff_error *error)
{
    struct write_job job = {c, format, {.name = path, .options = options_or_defaults(options)}};
    return pool_run(write_file, &job, error);
}
