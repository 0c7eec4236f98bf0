#include "io/paths.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>

static bool has_type(const char *path, mode_t type)
{
    struct stat status;
    return !stat(path, &status) && (status.st_mode & S_IFMT) == type;
}

static bool is_slash(char c)
{
    return c == '/';
}

static struct span without_last_slash(const char *path)
{
    struct span text = span_of(path);
    span_strip_trailing(&text, is_slash);
    return text;
}

bool path_is_directory(const char *path)
{
    return has_type(path, S_IFDIR);
}

const char *path_join(struct pool *pool, const char *directory, const char *name)
{
    struct span start = without_last_slash(directory);
    return pool_printf(pool, "%.*s/%s", SPAN_ARGS(start), name);
}

const char *path_find(struct pool *pool, const char *directory, const char *name)
{
    if (!directory)
        return NULL;
    const char *plain = path_join(pool, directory, name);
    if (has_type(plain, S_IFREG))
        return plain;
    const char *zipped = pool_printf(pool, "%s.gz", plain);
    return has_type(zipped, S_IFREG) ? zipped : NULL;
}

const char *path_resolve_dots(struct pool *pool, const char *path)
{
    struct span text = without_last_slash(path);
    char resolved[PATH_MAX];
    if (span_in(span_base_name(text), ". ..") && realpath(path, resolved))
        text = span_of(resolved);
    return text.length ? pool_copy(pool, text.at, text.length) : "/";
}

const char *path_parent(struct pool *pool, const char *path)
{
    return dirname(pool_printf(pool, "%s", path_resolve_dots(pool, path)));
}

const char *path_directory_of_file(struct pool *pool, const char *path)
{
    bool is_file = strcmp(path, STANDARD_INPUT) != 0 && has_type(path, S_IFREG);
    return is_file ? path_parent(pool, path) : NULL;
}

static int naturally(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static void close_directory(void *resource)
{
    DIR **directory = resource;
    if (*directory)
        closedir(*directory);
    *directory = NULL;
}

string_list path_list(struct pool *pool, const char *directory)
{
    string_list names = {0};
    DIR **listing = POOL_NEW(pool, DIR *);
    pool_defer(pool, close_directory, listing);
    if (!(*listing = opendir(directory)))
        pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: %s", directory, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(*listing));)
        if (entry->d_name[0] != '.')
            VEC_PUSH(pool, names, pool_printf(pool, "%s", entry->d_name));
    close_directory(listing);
    VEC_SORT(names, naturally);
    return names;
}
