/* Implements ovdiff_read, which parses each [NAME=]INPUT and expands patterns after a NAME=. */
#include "assemble/read.h"
#include "base/text.h"

#include <errno.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

struct request {
    const char *const *texts;
    size_t count;
    const ovdiff_options *options;
    ovdiff_profiles *profiles;
};

static void free_matches(void *matches)
{
    globfree(matches);
}

/* Makes glob fail if it lacks the memory to open a directory, which it would otherwise skip. */
static int stop_without_memory(const char *path, int cause)
{
    (void)path;
    return cause == ENOMEM;
}

/* Valgrind's --separate-threads leaves an empty FILE beside FILE-01, FILE-02 and so on. */
static bool is_placeholder(struct pool *pool, const char *path)
{
    struct stat status;
    return !stat(path, &status) && !status.st_size &&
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
        if (matches->gl_pathc == 1 || !is_placeholder(pool, matches->gl_pathv[i]))
            VEC_PUSH(pool, *arguments,
                     (struct argument){.name = pattern.name, .path = matches->gl_pathv[i]});
}

static void expand_and_read(struct pool *pool, void *context)
{
    struct request *request = context;
    argument_list arguments = {0};
    size_t standard_inputs = 0;
    for (size_t i = 0; i < request->count; i++) {
        const char *text = request->texts[i], *equals = strchr(text, '=');
        struct argument argument = {.path = text};
        if (equals && access(text, F_OK) != 0) {
            argument.name = text_keep(pool, span_between(text, equals));
            argument.path = equals + 1;
            if (!argument.name || !*argument.path)
                pool_fail(pool, OVDIFF_ERROR_OPTION, "expected NAME=INPUT, not '%s'", text);
        }
        bool is_standard_input = !strcmp(argument.path, "-");
        if ((standard_inputs += is_standard_input) > 1)
            pool_fail(pool, OVDIFF_ERROR_OPTION, "standard input can be read only once");
        if (argument.name && !is_standard_input && access(argument.path, F_OK) != 0)
            add_matches(pool, &arguments, argument);
        else
            VEC_PUSH(pool, arguments, argument);
    }
    ovdiff_error error;
    request->profiles = read_arguments(arguments.at, arguments.count, request->options, &error);
    if (!request->profiles)
        pool_raise(pool, &error);
}

ovdiff_profiles *ovdiff_read(const char *const *inputs, size_t count, const ovdiff_options *options,
                             ovdiff_error *error)
{
    struct request request = {inputs, count, options, NULL};
    pool_run(expand_and_read, &request, error);
    return request.profiles;
}
