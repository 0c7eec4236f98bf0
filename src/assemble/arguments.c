#include "assemble/arguments.h"

#include "base/text.h"

#include <errno.h>
#include <glob.h>
#include <unistd.h>

static void free_matches(void *matches)
{
    globfree(matches);
}

/* Otherwise glob takes a directory that it has no memory to open for an empty one. */
static int stop_without_memory(const char *path, int cause)
{
    (void)path;
    return cause == ENOMEM;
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
