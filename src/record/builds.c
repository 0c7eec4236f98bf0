/* Turns the commands, -L and --names into a list of builds. */
#include "assemble/run_names.h"
#include "base/limits.h"
#include "base/secrets.h"
#include "base/text.h"
#include "io/paths.h"
#include "read/saved/saved.h"
#include "record/session.h"

enum {
    LONGEST_FILE_STEM = 100
};

/* Replaces each {NAME} by its value. Other braces stay, and a value is not searched again. */
static const char *substitute(struct pool *pool, const char *pattern, const parameter_list *values)
{
    struct text result = {.pool = pool};
    for (struct span rest = span_of(pattern); rest.length;) {
        struct span piece = span_head(rest, 1), after = span_from(rest, 1);
        VEC_EACH (parameter, *values) {
            struct span tail = rest;
            if (span_strip_prefix(&tail, "{") && span_strip_prefix(&tail, parameter->name) &&
                span_strip_prefix(&tail, "}")) {
                piece = span_of(parameter->value);
                after = tail;
            }
        }
        text_append(&result, piece);
        rest = after;
    }
    return pattern ? text_string(&result) : NULL;
}

static void check_parameter(struct pool *pool, const struct record_request *request,
                            const char *name)
{
    const char *placeholder = pool_printf(pool, "{%s}", name);
    bool is_used = span_find(span_of(request->options->setup), placeholder) ||
                   span_find(span_of(request->options->check), placeholder);
    for (size_t i = 0; i < request->count; i++)
        is_used |= strstr(request->commands[i], placeholder) != NULL;
    /* A parameter that nothing uses is a typing mistake, and would compare a build with itself. */
    if (!is_used)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "-L %s: no command has %s in it", name, placeholder);
    if (request->count > 1 && !strcmp(name, COMMAND_PARAMETER))
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "-L %s: that parameter tells the commands apart; choose another name", name);
}

/* Makes the build for one of the `count` combinations of -L values. The last -L varies fastest. */
static struct build make_build(struct pool *pool, const ovdiff_options *options,
                               const char *command, size_t combination, size_t count)
{
    parameter_list values = {0}, shown = {0};
    VEC_EACH (list, options->parameter_lists) {
        count /= list->values.count;
        const char *value = list->values.at[combination / count % list->values.count];
        VEC_PUSH(pool, values, (struct parameter){list->name, value});
        const char *placeholder = pool_printf(pool, "{%s}", list->name);
        bool is_secret = name_suggests_secret(span_of(list->name)) ||
                         occurs_only_in_secrets(pool, span_of(command), placeholder) ||
                         occurs_only_in_secrets(pool, span_of(options->setup), placeholder) ||
                         occurs_only_in_secrets(pool, span_of(options->check), placeholder);
        parameters_set(pool, &shown, span_of(list->name),
                       span_of(is_secret ? SECRET_MASK : secrets_mask(pool, span_of(value))));
    }
    return (struct build){.command = substitute(pool, command, &values),
                          .setup = substitute(pool, options->setup, &values),
                          .check = substitute(pool, options->check, &values),
                          .shown_command =
                              secrets_mask(pool, span_of(substitute(pool, command, &shown))),
                          .parameters = shown};
}

static void check_command(struct pool *pool, const struct build *build, size_t number)
{
    if (command_only_assigns(pool, build->command))
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--record: '%s' sets a shell variable and runs nothing; to name the builds, use "
                  "--names",
                  build->shown_command);
    if (!span_trim(span_of(build->command)).length)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--record: command %zu is empty", number);
}

static string_list split_names(struct pool *pool, const char *list)
{
    string_list names = {0};
    struct map seen = {0};
    for (char *rest = list ? pool_printf(pool, "%s", list) : NULL; rest;) {
        const char *name = text_keep(pool, span_trim(span_of(strsep(&rest, ","))));
        if (!name)
            pool_fail(pool, OVDIFF_ERROR_OPTION, "--names: a name in '%s' is empty", list);
        if (!map_add(pool, &seen, key_string(name)))
            pool_fail(pool, OVDIFF_ERROR_OPTION, "--names: '%s' is there twice", name);
        VEC_PUSH(pool, names, name);
    }
    return names;
}

static void name_builds(struct pool *pool, build_list *builds, const struct record_request *request)
{
    bool is_sweep = request->options->parameter_lists.count;
    bool sweeps_commands = is_sweep && request->count > 1;
    string_list given = split_names(pool, request->options->names);
    /* With -L and several commands, --names may give one name per command, not one per build. */
    const char *const *labels = request->commands;
    if (sweeps_commands && given.count == request->count) {
        labels = given.at;
        given.count = 0;
    }
    if (given.count && given.count != builds->count)
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--names: expected a name for each command, %zu in all, not %zu", builds->count,
                  given.count);
    string_list commands = {0};
    parameter_list *lists = POOL_ARRAY(pool, parameter_list, builds->count);
    for (size_t i = 0; i < builds->count; i++) {
        if (sweeps_commands)
            parameters_set(pool, &lists[i], span_of(COMMAND_PARAMETER),
                           span_of(secrets_mask(pool, span_of(labels[i % request->count]))));
        parameters_copy(pool, &lists[i], &builds->at[i].parameters);
        VEC_PUSH(pool, commands, builds->at[i].shown_command);
    }
    const char **names = given.at;
    if (!given.count)
        names = is_sweep ? run_names_of_parameters(pool, lists, builds->count)
                         : run_names_of_commands(pool, &commands);
    /* Names that differ only in a secret, such as token=a and token=b, are equal once masked. */
    struct map uses = {0};
    for (size_t i = 0; i < builds->count; i++) {
        builds->at[i].name =
            map_unique_name(pool, &uses, secrets_mask(pool, span_of(names[i])), " #");
        builds->at[i].parameters = lists[i];
    }
}

/*
 * Refuses two builds that have different set-ups but the same command. All set-ups run before any
 * timing, so both builds would time the program that the later set-up made.
 */
static void check_setups(struct pool *pool, const build_list *builds)
{
    struct map by_command = {0};
    for (size_t i = 0; i < builds->count; i++) {
        const struct build *build = &builds->at[i];
        const struct build *first =
            &builds->at[*map_insert(pool, &by_command, key_string(build->command), i)];
        if (text_order(first->setup, build->setup))
            pool_fail(pool, OVDIFF_ERROR_OPTION,
                      "--setup: %s and %s both run '%s', so one build would overwrite the other; "
                      "all are built before any is timed, so put the parameters in the program's "
                      "name, as in app_{%s}",
                      first->name, build->name, build->shown_command,
                      VEC_LAST(build->parameters).name);
    }
}

build_list builds_list(struct pool *pool, const struct record_request *request)
{
    size_t commands = request->count;
    if (!commands)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--record: no command was given");
    double runs = (double)commands;
    VEC_EACH (list, request->options->parameter_lists) {
        check_parameter(pool, request, list->name);
        runs *= (double)list->values.count;
    }
    if (runs > LIMIT_RECORDED_RUNS)
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--record: that makes %.0f runs, and the limit is %d; give fewer values", runs,
                  LIMIT_RECORDED_RUNS);
    build_list builds = {0};
    for (size_t i = 0; i < (size_t)runs; i++) {
        VEC_PUSH(pool, builds,
                 make_build(pool, request->options, request->commands[i % commands], i / commands,
                            (size_t)runs / commands));
        check_command(pool, &VEC_LAST(builds), i % commands + 1);
    }
    name_builds(pool, &builds, request);
    check_setups(pool, &builds);
    return builds;
}

void builds_name_files(struct pool *pool, build_list *builds, const char *directory)
{
    struct map stems = {0};
    VEC_EACH (build, *builds) {
        /* A file name should need no quoting, and must not start like an option. */
        char *stem = pool_printf(pool, "%.*s", LONGEST_FILE_STEM, build->name);
        for (char *at = stem; *at; at++)
            if (!is_word(*at) && (at == stem || !strchr("+-", *at)))
                *at = '_';
        build->file_stem = path_join(pool, directory, map_unique_name(pool, &stems, stem, "_"));
    }
    string_list files = path_list(pool, directory);
    VEC_EACH (file, files) {
        struct span name = span_of(*file), rest = name, stem = span_take(&rest, '.');
        bool is_ours = span_is(name, KEPT_RESULT) || map_get(&stems, key_text(stem)) != NO_INDEX;
        if (is_ours && is_kept_file_name(name))
            pool_fail(pool, OVDIFF_ERROR_OUTPUT,
                      "--keep: %s exists; remove the old recordings, or name another directory",
                      path_join(pool, directory, *file));
    }
}
