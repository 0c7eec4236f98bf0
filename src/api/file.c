#include "api/file.h"

#include "base/number.h"
#include "base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40 /* Linux follows at most this many links too. */
};

/* What a path leads to, once its links are followed. */
struct target {
    const char *path, *directory; /* The directory ends in '/'. */
    int descriptor;               /* It is -1 unless the path names one, like /dev/stdout. */
    bool exists, is_replaceable;  /* Only a regular file can be replaced by a rename. */
    mode_t mode;
};

struct file {
    struct output *out;
    struct target target;
    const char *temporary; /* It is NULL unless that file exists. */
    int descriptor;
    const sigset_t *held;
};

static bool is_in_proc(const char *directory)
{
    struct statfs system;
    return !statfs(directory, &system) && system.f_type == PROC_SUPER_MAGIC;
}

static int own_descriptor(const struct target *target)
{
    char theirs[PATH_MAX], ours[PATH_MAX];
    struct span name = span_base_name(span_of(target->path));
    bool is_ours = target->exists && span_all(name, is_digit) &&
                   realpath(target->directory, theirs) && realpath("/proc/self/fd", ours) &&
                   !strcmp(theirs, ours);
    return is_ours ? (int)number_parse(name) : -1;
}

/* Follows links one at a time, since realpath would go through a descriptor to its file. */
static struct target find_target(struct output *out)
{
    struct stat status;
    struct target target = {.path = out->name, .descriptor = -1};
    target.exists = !stat(out->name, &status);
    output_check(out, target.exists || (errno == ENOENT && *out->name));
    target.mode = target.exists ? status.st_mode : 0;
    target.is_replaceable = !target.exists || S_ISREG(target.mode);
    for (int links = 0; links <= MOST_LINKS; links++) {
        const char *slash = strrchr(target.path, '/');
        target.directory =
            slash ? pool_copy(out->pool, target.path, (size_t)(slash + 1 - target.path)) : "./";
        if (is_in_proc(target.directory)) {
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

const char *file_check(struct output *out)
{
    struct target target = find_target(out);
    errno = EISDIR;
    output_check(out, !S_ISDIR(target.mode));
    output_check(out, target.descriptor >= 0 ||
                          !access(target.is_replaceable ? target.directory : target.path, W_OK));
    return target.path;
}

static void abandon(void *resource)
{
    struct file *file = resource;
    if (file->out->stream)
        fclose(file->out->stream);
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary)
        unlink(file->temporary);
}

/* This gives up once a signal is pending, so Ctrl-C need not wait for the end of a long report. */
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

/* It goes in the target's directory, because a rename cannot cross file systems. */
static void open_temporary(struct file *file)
{
    for (unsigned attempt = 0; !file->temporary; attempt++) {
        const char *name = pool_printf(file->out->pool, "%s.ovdiff-%ld-%u.tmp",
                                       file->target.directory, (long)getpid(), attempt);
        file->descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
        output_check(file->out, file->descriptor >= 0 || errno == EEXIST);
        file->temporary = file->descriptor >= 0 ? name : NULL;
    }
    output_check(file->out, !file->target.exists ||
                                !fchmod(file->descriptor, file->target.mode & ACCESSPERMS));
}

struct file *file_open(struct output *out)
{
    struct file *file = POOL_NEW(out->pool, struct file);
    *file = (struct file){.out = out, .target = find_target(out), .descriptor = -1};
    if (file->target.is_replaceable)
        file->held = signals_hold(out->pool);
    pool_defer(out->pool, abandon, file);
    if (file->target.is_replaceable)
        open_temporary(file);
    else if (file->target.descriptor >= 0)
        file->descriptor = fcntl(file->target.descriptor, F_DUPFD_CLOEXEC, 0);
    else
        file->descriptor = open(out->name, O_WRONLY | O_APPEND | O_CLOEXEC);
    output_check(out, file->descriptor >= 0);
    out->stream = fopencookie(file, "w", (cookie_io_functions_t){.write = write_bytes});
    output_check(out, out->stream);
    return file;
}

void file_close(struct file *file)
{
    output_check(file->out, !fflush(file->out->stream));
    int descriptor = file->descriptor;
    file->descriptor = -1;
    output_check(file->out, !close(descriptor) &&
                                (!file->temporary || !rename(file->temporary, file->target.path)));
    file->temporary = NULL;
}
