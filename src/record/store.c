#include "record/store.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "io/paths.h"
#include "read/saved/saved.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_STEM = 100
};

struct store {
    struct pool *pool;
    const char *directory;
    bool is_temporary;
    string_list created;  /* These directories were made for it, outermost first. */
    string_list stems;    /* Each build's file names start with its stem. */
    string_list unwanted; /* These files are removed in the end. */
};

static void release(void *resource)
{
    struct store *store = resource;
    VEC_EACH (path, store->unwanted)
        unlink(*path);
    if (store->is_temporary)
        rmdir(store->directory);
    for (size_t i = store->created.count; i--;)
        rmdir(store->created.at[i]);
}

static char *temporary_pattern(struct pool *pool)
{
    const char *parent = getenv("TMPDIR");
    return pool_printf(pool, "%s/ovdiff-XXXXXX", parent && *parent ? parent : "/tmp");
}

static noreturn void refuse_temporary(struct pool *pool, const char *path)
{
    pool_fail(pool, OVDIFF_ERROR_OUTPUT, "--record: cannot make %s: %s; set TMPDIR", path,
              strerror(errno));
}

int open_scratch_file(struct pool *pool)
{
    char *path = temporary_pattern(pool);
    int file = mkostemp(path, O_CLOEXEC | O_APPEND);
    if (file < 0)
        refuse_temporary(pool, path);
    unlink(path);
    return file;
}

static void check_kept(const struct store *store, const char *path, bool succeeded)
{
    if (!succeeded)
        pool_fail(store->pool, OVDIFF_ERROR_OUTPUT, "--keep: %s: %s", path, strerror(errno));
}

static void make_with_parents(struct store *store, const char *keep)
{
    for (const char *end = keep; *end;) {
        end = strchrnul(end + 1, '/');
        const char *path = pool_copy(store->pool, keep, (size_t)(end - keep));
        if (access(path, F_OK)) {
            VEC_PUSH(store->pool, store->created, path);
            check_kept(store, path, !mkdir(path, ACCESSPERMS));
        }
    }
    check_kept(store, keep, !access(pool_printf(store->pool, "%s/.", keep), W_OK));
}

struct store *store_open(struct pool *pool, const char *keep)
{
    struct store *store = POOL_NEW(pool, struct store);
    *store = (struct store){.pool = pool, .directory = keep};
    pool_defer(pool, release, store);
    if (keep) {
        make_with_parents(store, keep);
        return store;
    }
    char *path = temporary_pattern(pool);
    if (!(store->directory = mkdtemp(path)))
        refuse_temporary(pool, path);
    store->is_temporary = true;
    return store;
}

/* Turns a name into a file name that needs no quoting, and that no other build has. */
static const char *stem_of(struct pool *pool, struct map *taken, const char *name)
{
    char *stem = pool_printf(pool, "%.*s", LONGEST_STEM, name);
    for (char *at = stem; *at; at++)
        if (!is_word(*at) && (at == stem || !strchr("+-", *at)))
            *at = '_';
    return map_unique_name(pool, taken, stem, "_");
}

/* The store's files are the result, STEM.NUMBER.data and STEM.stdout, whatever the stem. */
static bool is_own_name(struct span name)
{
    if (span_is(name, KEPT_RESULT) || span_ends(name, ".stdout"))
        return true;
    return span_strip_suffix(&name, ".data") && span_strip_trailing(&name, is_digit) &&
           span_last(name) == '.';
}

void store_name_builds(struct store *store, const string_list *names)
{
    struct map taken = {0};
    VEC_EACH (name, *names)
        VEC_PUSH(store->pool, store->stems, stem_of(store->pool, &taken, *name));
    string_list files = path_list(store->pool, store->directory);
    VEC_EACH (file, files) {
        struct span name = span_of(*file), rest = name, stem = span_take(&rest, '.');
        bool is_ours = span_is(name, KEPT_RESULT) || map_get(&taken, key_text(stem)) != NO_INDEX;
        if (is_ours && is_own_name(name))
            pool_fail(store->pool, OVDIFF_ERROR_OUTPUT,
                      "--keep: %s exists; remove the old recordings, or name another directory",
                      path_join(store->pool, store->directory, *file));
    }
}

bool store_claims(const struct store *store, const char *directory, const char *name)
{
    struct stat own, other;
    return !stat(store->directory, &own) && !stat(directory, &other) &&
           own.st_dev == other.st_dev && own.st_ino == other.st_ino && is_own_name(span_of(name));
}

const char *store_begin(struct store *store, size_t build, size_t repeat)
{
    const char *path = pool_printf(store->pool, "%s/%s.%zu.data", store->directory,
                                   store->stems.at[build], repeat);
    VEC_PUSH(store->pool, store->unwanted, path);
    return path;
}

void store_accept(struct store *store, const char *path)
{
    string_list *unwanted = &store->unwanted;
    for (size_t i = unwanted->count; !store->is_temporary && i--;)
        if (!strcmp(unwanted->at[i], path))
            unwanted->at[i] = unwanted->at[--unwanted->count];
}

void store_keep_output(struct store *store, size_t build, int file)
{
    if (store->is_temporary)
        return;
    const char *path =
        pool_printf(store->pool, "%s/%s.stdout", store->directory, store->stems.at[build]);
    int copy = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    check_kept(store, path, copy >= 0);
    ssize_t sent;
    for (off_t offset = 0; (sent = sendfile(copy, file, &offset, MEBIBYTE)) > 0;)
        ;
    check_kept(store, path, !close(copy) && !sent);
}
