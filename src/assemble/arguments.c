#include "assemble/arguments.h"

#include "base/text.h"

#include <errno.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

static void free_matches(void *matches)
{
    globfree(matches);
}

/* Without this, glob takes a directory that it has no memory to open for an empty one. */
static int stop_without_memory(const char *path, int cause)
{
    (void)path;
    return cause == ENOMEM;
}

/* Valgrind's --separate-threads leaves an empty file next to those that end in -01, -02, ... */
static bool is_placeholder(struct pool *pool, const glob_t *matches, size_t at)
{
    const char *path = matches->gl_pathv[at];
    struct stat status;
    return matches->gl_pathc > 1 && !stat(path, &status) && !status.st_size &&
           !access(pool_printf(pool, "%s-01", path), F_OK);
}

static void add_matches(struct pool *pool, argument_list *arguments, struct argument pattern)
{
    glob_t *matches = POOL_NEW(pool, glob_t);
    pool_defer(pool, free_matches, matches);
    int status = glob(pattern.path, GLOB_TILDE, stop_without_memory, matches);
    if (status == GLOB_NOSPACE || status == GLOB_ABORTED)
        pool_fail_memory(pool);
    if (status)
        pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: no such file, and none matches it as a pattern",
                  pattern.path);
    for (size_t i = 0; i < matches->gl_pathc; i++)
        if (!is_placeholder(pool, matches, i))
            VEC_PUSH(pool, *arguments,
                     (struct argument){.name = pattern.name, .path = matches->gl_pathv[i]});
}

argument_list arguments_expand(struct pool *pool, const char *const *texts, size_t count)
{
    argument_list arguments = {0};
    size_t standard_inputs = 0;
    for (size_t i = 0; i < count; i++) {
        struct argument argument = {.path = texts[i]};
        const char *equals = strchr(texts[i], '=');
        if (equals && access(texts[i], F_OK) != 0) {
            argument = (struct argument){.name = text_keep(pool, span_between(texts[i], equals)),
                                         .path = equals + 1};
            if (!argument.name || !*argument.path)
                pool_fail(pool, OVDIFF_ERROR_OPTION, "expected NAME=INPUT, not '%s'", texts[i]);
        }
        bool is_standard_input = !strcmp(argument.path, "-");
        if ((standard_inputs += is_standard_input) > 1)
            pool_fail(pool, OVDIFF_ERROR_OPTION, "standard input can be read only once");
        if (argument.name && !is_standard_input && access(argument.path, F_OK) != 0)
            add_matches(pool, &arguments, argument);
        else
            VEC_PUSH(pool, arguments, argument);
    }
    return arguments;
}
