#include "record/files.h"

#include "base/limits.h"
#include "base/number.h"
#include "io/paths.h"
#include "read/saved/saved.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static void remove_file(void *path)
{
    unlink(path);
}

static void remove_directory(void *path)
{
    rmdir(path);
}

void file_remove_with_pool(struct pool *pool, const char *path)
{
    pool_defer(pool, remove_file, pool_printf(pool, "%s", path));
}

static char *temporary_pattern(struct pool *pool)
{
    const char *parent = getenv("TMPDIR");
    return pool_printf(pool, "%s/ovdiff-XXXXXX", parent && *parent ? parent : "/tmp");
}

static void require_temporary(struct pool *pool, const char *path, bool succeeded)
{
    if (!succeeded)
        pool_fail(pool, OVDIFF_ERROR_OUTPUT, "--record: cannot make %s: %s; set TMPDIR", path,
                  strerror(errno));
}

static void require_kept(struct pool *pool, const char *path, bool succeeded)
{
    if (!succeeded)
        pool_fail(pool, OVDIFF_ERROR_OUTPUT, "--keep: %s: %s", path, strerror(errno));
}

const char *directory_create(struct pool *pool, const char *keep)
{
    if (!keep) {
        char *path = temporary_pattern(pool);
        pool_defer(pool, remove_directory, path);
        require_temporary(pool, path, mkdtemp(path));
        return path;
    }
    for (const char *end = keep; *end;) {
        end = strchrnul(end + 1, '/');
        char *path = pool_copy(pool, keep, (size_t)(end - keep));
        if (access(path, F_OK)) {
            pool_defer(pool, remove_directory, path);
            require_kept(pool, path, !mkdir(path, ACCESSPERMS));
        }
    }
    require_kept(pool, keep, !access(pool_printf(pool, "%s/.", keep), W_OK));
    return keep;
}

bool is_kept_file_name(struct span name)
{
    if (span_is(name, KEPT_RESULT) || span_ends(name, ".stdout"))
        return true;
    return span_strip_suffix(&name, ".data") && span_strip_trailing(&name, is_digit) &&
           span_last(name) == '.';
}

bool is_kept_file(struct pool *pool, const char *directory, const char *path)
{
    struct stat own, other;
    return !stat(directory, &own) && !stat(path_parent(pool, path), &other) &&
           own.st_dev == other.st_dev && own.st_ino == other.st_ino &&
           is_kept_file_name(span_base_name(span_of(path)));
}

void file_keep_copy(struct pool *pool, int file, const char *path)
{
    int copy = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    require_kept(pool, path, copy >= 0);
    ssize_t sent;
    for (off_t offset = 0; (sent = sendfile(copy, file, &offset, MEBIBYTE)) > 0;)
        ;
    require_kept(pool, path, !close(copy) && !sent);
}

int file_open(struct pool *pool, const char *path)
{
    int *file = pool_descriptor(pool);
    return *file = open(path, O_RDONLY | O_CLOEXEC);
}

int file_open_temporary(struct pool *pool)
{
    char *path = temporary_pattern(pool);
    int *file = pool_descriptor(pool);
    *file = mkostemp(path, O_CLOEXEC | O_APPEND);
    require_temporary(pool, path, *file >= 0);
    unlink(path);
    return *file;
}

struct span file_read(struct pool *pool, int file, off_t offset, size_t most)
{
    struct stat status;
    off_t size = fstat(file, &status) ? 0 : status.st_size;
    if (offset < 0)
        offset = size + offset < 0 ? 0 : size + offset;
    size_t wanted = at_most((size_t)size, most);
    char *bytes = POOL_ARRAY(pool, char, wanted + 1);
    ssize_t length = pread(file, bytes, wanted, offset);
    return (struct span){bytes, length < 0 ? 0 : (size_t)length};
}

uint64_t file_hash(int file, off_t offset)
{
    uint64_t hash = 0;
    char piece[32 * KIBIBYTE];
    for (ssize_t length; (length = pread(file, piece, sizeof piece, offset)) > 0; offset += length)
        hash = XXH3_64bits_withSeed(piece, (size_t)length, hash);
    return hash;
}
