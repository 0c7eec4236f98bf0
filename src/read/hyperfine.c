/* Reads the JSON of hyperfine --export-json. Each command is a run, and each time a repeat. */
#include "base/secrets.h"
#include "io/json_stream.h"
#include "read/readers.h"

static void read_parameters(struct reading *reading, const struct input *input, json_t *object,
                            struct span command)
{
    struct run *run = &VEC_LAST(reading->runs);
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value)
    {
        if (!json_is_string(value))
            input_fail(input, "the parameter '%.80s' should be a string", name);
        const char *text = json_string_value(value);
        bool is_secret = occurs_only_in_secrets(reading->scratch, command, text);
        parameters_set(reading->kept, &run->parameters, span_of(name),
                       span_of(is_secret ? SECRET_MASK : text));
        run->naming = NAMED_BY_PARAMETERS;
    }
}

/* Masks the values of parameters with names such as `token`, wherever they stand in the command. */
static struct span without_secret_values(struct pool *pool, struct span command, json_t *parameters)
{
    const char *name;
    const json_t *value;
    json_object_foreach(parameters, name, value)
    {
        if (!span_of(json_string_value(value)).length || !name_suggests_secret(span_of(name)))
            continue;
        struct text masked = {.pool = pool};
        for (const char *at; (at = span_find(command, json_string_value(value)));) {
            text_append(&masked, span_between(command.at, at));
            text_append(&masked, span_of(SECRET_MASK));
            command = span_between(at + strlen(json_string_value(value)), span_end(command));
        }
        text_append(&masked, command);
        command = text_span(&masked);
    }
    return command;
}

static void read_result(struct reading *reading, const struct input *input, const json_t *result)
{
    const json_t *times = json_object_get(result, "times");
    const json_t *exit_codes = json_object_get(result, "exit_codes");
    struct span command = span_of(json_string_value(json_object_get(result, "command")));
    if (!command.length || !json_array_size(times))
        input_fail(input, "a result lacks its \"command\" or its \"times\"");
    json_t *parameters = json_object_get(result, "parameters");
    command = without_secret_values(reading->scratch, command, parameters);
    for (size_t i = 0; i < json_array_size(times); i++) {
        const json_t *time = json_array_get(times, i), *exit_code = json_array_get(exit_codes, i);
        double seconds = json_number_value(time);
        if (!json_is_number(time) || seconds < 0 || seconds > LARGEST_NUMBER)
            input_fail(input, "a time of '%.*s' is not a number of seconds", SPAN_BRIEF(command));
        struct profile *profile =
            reading_add_timing(reading, i ? &VEC_LAST(reading->runs) : NULL, command, seconds);
        /* The exit code is null for a command that a signal ended. */
        profile->traits[TRAIT_FAILED] =
            exit_code && (!json_is_number(exit_code) || json_number_value(exit_code) != 0);
    }
    read_parameters(reading, input, parameters, command);
}

/* Undoes hyperfine's substitution of parameters: "./app -n 4" becomes "./app -n {threads}". */
static const char *template_of(struct pool *pool, const struct run *run)
{
    struct text template = {.pool = pool};
    for (struct span rest = span_of(run->label); rest.length;) {
        const struct parameter *found = NULL;
        VEC_EACH (parameter, run->parameters)
            if (!found && *parameter->value && span_strip_prefix(&rest, parameter->value))
                found = parameter;
        if (found) {
            text_printf(&template, "{%s}", found->name);
        } else {
            text_append(&template, span_head(rest, 1));
            rest = span_from(rest, 1);
        }
    }
    return text_string(&template);
}

/*
 * When hyperfine runs several commands with -L or -P, runs with equal parameters differ only in
 * their command, so the command is added as a parameter. hyperfine runs all commands in order for
 * each set of values, so the nth result with a given set belongs to the nth command.
 */
static void add_command_parameters(struct reading *reading)
{
    struct pool *pool = reading->scratch;
    struct map uses = {0};
    id_list commands = {0};
    VEC(const struct run *) last_runs = {0};
    VEC_EACH (run, reading->runs) {
        if (!run->parameters.count || parameters_get(&run->parameters, COMMAND_PARAMETER))
            return;
        struct text values = {.pool = pool};
        VEC_EACH (parameter, run->parameters)
            text_printf(&values, "%s\n", parameter->value);
        uint32_t command = (*map_insert(pool, &uses, key_text(text_span(&values)), 0))++;
        VEC_PUSH(pool, commands, command);
        VEC_EXTEND(pool, last_runs, (size_t)command + 1);
        last_runs.at[command] = run;
    }
    if (last_runs.count < 2)
        return;
    /*
     * A template such as "./app -n {threads}" is made from the last run of each command. The first
     * value of a scan is often 1, and any other 1 in the command would be taken for the parameter.
     */
    string_list templates = {0};
    VEC_EACH (run, last_runs)
        VEC_PUSH(pool, templates, template_of(pool, *run));
    for (size_t i = 0; i < commands.count; i++) {
        struct run *run = &reading->runs.at[i];
        parameter_list own = run->parameters;
        run->parameters = (parameter_list){0};
        parameters_set(reading->kept, &run->parameters, span_of(COMMAND_PARAMETER),
                       span_of(templates.at[commands.at[i]]));
        parameters_copy(reading->kept, &run->parameters, &own);
    }
}

static void read_hyperfine(struct reading *reading, struct input *input)
{
    struct json_stream *stream = json_stream_open(input);
    for (const char *key = NULL; json_stream_key(stream, &key);)
        if (!strcmp(key, "results"))
            while (json_stream_item(stream))
                read_result(reading, input, json_stream_value(stream));
    json_stream_end(stream);
    if (!reading->runs.count)
        input_fail(input, "it has no \"results\"");
    add_command_parameters(reading);
}

static bool recognises(struct span head)
{
    return span_starts(span_trim(head), "{") && span_find(head, "\"results\"") &&
           span_find(head, "\"command\"") &&
           (span_find(head, "\"stddev\"") || span_find(head, "\"times\"")) &&
           !span_find(head, "\"explained_by\"");
}

const struct reader hyperfine_reader = {
    .name = "hyperfine", .recognises = recognises, .read = read_hyperfine};
