#include "record/builds.h"

#include "assemble/run_names.h"
#include "base/limits.h"
#include "base/secrets.h"
#include "base/text.h"
#include "record/shell.h"

/* Replaces each {NAME} by its value. Other braces stay, and a value is not searched again. */
static const char *fill_in(struct pool *pool, const char *pattern, const parameter_list *values)
{
    if (!pattern)
        return NULL;
    struct text filled = {.pool = pool};
    for (struct span rest = span_of(pattern); rest.length;) {
        struct span piece = span_head(rest, 1);
        size_t used = 1;
        VEC_EACH (parameter, *values) {
            struct span after = rest;
            if (span_strip_prefix(&after, "{") && span_strip_prefix(&after, parameter->name) &&
                span_strip_prefix(&after, "}")) {
                piece = span_of(parameter->value);
                used = rest.length - after.length;
            }
        }
        text_append(&filled, piece);
        rest = span_from(rest, used);
    }
    return pool_copy(pool, text_span(&filled).at, filled.bytes.count);
}

static size_t count_combinations(struct pool *pool, size_t commands, const ovdiff_options *options)
{
    double runs = (double)commands;
    VEC_EACH (list, options->parameter_lists)
        runs *= (double)list->values.count;
    if (runs > LIMIT_RECORDED_RUNS)
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--record: that makes %.0f runs, and the limit is %d; give fewer values", runs,
                  LIMIT_RECORDED_RUNS);
    return (size_t)runs / commands;
}

/* A parameter that nothing uses is a typing mistake, and would compare a build with itself. */
static void check_use(struct pool *pool, const char *name, const char *const *commands,
                      size_t count, const ovdiff_options *options)
{
    const char *blank = pool_printf(pool, "{%s}", name);
    bool is_used =
        span_find(span_of(options->setup), blank) || span_find(span_of(options->check), blank);
    for (size_t i = 0; i < count; i++)
        is_used |= strstr(commands[i], blank) != NULL;
    if (!is_used)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "-L %s: no command has %s in it", name, blank);
}

/* The last list varies fastest, as in nested loops. */
static parameter_list values_of(struct pool *pool, const ovdiff_options *options,
                                size_t combination, size_t combinations)
{
    parameter_list values = {0};
    VEC_EACH (list, options->parameter_lists) {
        combinations /= list->values.count;
        const char *value = list->values.at[combination / combinations % list->values.count];
        VEC_PUSH(pool, values, (struct parameter){list->name, value});
    }
    return values;
}

static struct build build_of(struct pool *pool, const char *command, const parameter_list *values,
                             const ovdiff_options *options)
{
    struct build build = {.command = fill_in(pool, command, values),
                          .setup = fill_in(pool, options->setup, values),
                          .check = fill_in(pool, options->check, values),
                          .seconds = ABSENT};
    VEC_EACH (given, *values) {
        const char *blank = pool_printf(pool, "{%s}", given->name);
        bool is_secret = secret_is_named(span_of(given->name)) ||
                         secret_is_held(pool, span_of(command), blank) ||
                         secret_is_held(pool, span_of(options->setup), blank) ||
                         secret_is_held(pool, span_of(options->check), blank);
        const char *shown = is_secret ? SECRET_MASK : secrets_mask(pool, span_of(given->value));
        parameters_set(pool, &build.parameters, span_of(given->name), span_of(shown));
    }
    build.shown_command = secrets_mask(pool, span_of(fill_in(pool, command, &build.parameters)));
    return build;
}

static void check_command(struct pool *pool, const struct build *build, size_t number)
{
    struct shell_syntax syntax = shell_scan(pool, build->command);
    if (syntax.only_assigns)
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--record: '%s' sets a shell variable and runs nothing; to name the builds, use "
                  "--names",
                  build->shown_command);
    if (!span_trim(span_of(build->command)).length)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--record: command %zu is empty", number);
}

static size_t count_names(const char *names)
{
    size_t count = names != NULL;
    for (; names && *names; names++)
        count += *names == ',';
    return count;
}

/* In a sweep of several commands, --names may name the commands in place of all the builds. */
static void name_builds(struct pool *pool, build_list *builds, const char *const *commands,
                        size_t count, const ovdiff_options *options)
{
    bool is_sweep = options->parameter_lists.count;
    bool names_commands = is_sweep && count > 1 && count_names(options->names) == count;
    const char *const *labels =
        names_commands ? run_names_of_commands(pool, commands, count, options->names) : commands;
    const char **shown = POOL_ARRAY(pool, const char *, builds->count);
    parameter_list *lists = POOL_ARRAY(pool, parameter_list, builds->count);
    for (size_t i = 0; i < builds->count; i++) {
        struct build *build = &builds->at[i];
        if (is_sweep && count > 1)
            parameters_set(pool, &lists[i], span_of(COMMAND_PARAMETER),
                           span_of(secrets_mask(pool, span_of(labels[i % count]))));
        VEC_EACH (parameter, build->parameters)
            VEC_PUSH(pool, lists[i], *parameter);
        build->parameters = lists[i];
        shown[i] = build->shown_command;
    }
    const char **names = is_sweep && (names_commands || !options->names)
                             ? run_names_of_parameters(pool, lists, builds->count)
                             : run_names_of_commands(pool, shown, builds->count, options->names);
    for (size_t i = 0; i < builds->count; i++)
        builds->at[i].name = secrets_mask(pool, span_of(names[i]));
}

/* All set-ups run before any timing, so the last of those that share a command would win. */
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

build_list builds_list(struct pool *pool, const char *const *commands, size_t count,
                       const ovdiff_options *options)
{
    if (!count)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--record: no command was given");
    size_t combinations = count_combinations(pool, count, options);
    VEC_EACH (list, options->parameter_lists)
        check_use(pool, list->name, commands, count, options);
    build_list builds = {0};
    for (size_t combination = 0; combination < combinations; combination++) {
        parameter_list values = values_of(pool, options, combination, combinations);
        for (size_t i = 0; i < count; i++) {
            VEC_PUSH(pool, builds, build_of(pool, commands[i], &values, options));
            check_command(pool, &VEC_LAST(builds), i + 1);
        }
    }
    name_builds(pool, &builds, commands, count, options);
    check_setups(pool, &builds);
    return builds;
}
