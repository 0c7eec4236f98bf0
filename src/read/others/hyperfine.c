/* hyperfine --export-json: a run per command, and a repeat per time. */
#include "assemble/timings.h"
#include "io/json_stream.h"
#include "read/others/others.h"

struct hyperfine {
    struct reading *reading;
    struct input *input;
};

static void read_result(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    const struct hyperfine *hyperfine = context;
    struct reading *reading = hyperfine->reading;
    const json_t *result = json_stream_value(stream);
    const json_t *times = json_object_get(result, "times");
    const json_t *exit_codes = json_object_get(result, "exit_codes");
    struct span command = span_of(json_string_value(json_object_get(result, "command")));
    if (!command.length || !json_array_size(times))
        input_fail(hyperfine->input, "a result lacks its \"command\" or its \"times\"");
    for (size_t i = 0; i < json_array_size(times); i++) {
        const json_t *time = json_array_get(times, i), *exit_code = json_array_get(exit_codes, i);
        double seconds = json_number_value(time);
        if (!json_is_number(time) || seconds < 0 || seconds > LARGEST_NUMBER)
            input_fail(hyperfine->input, "a time of '%.*s' is not a number of seconds",
                       SPAN_BRIEF(command));
        struct profile *profile =
            timing_add(reading, i ? &VEC_LAST(reading->runs) : NULL, command, seconds);
        /* The code is null for a command that a signal ended. */
        profile->traits[TRAIT_FAILED] =
            exit_code && (!json_is_number(exit_code) || json_number_value(exit_code) != 0);
    }
}

static void read_member(struct json_stream *stream, const char *key, void *context)
{
    if (!strcmp(key, "results"))
        json_stream_array(stream, read_result, context);
    else
        json_stream_skip(stream);
}

static void read_hyperfine(struct reading *reading, struct input *input)
{
    struct json_stream *stream = json_stream_open(input);
    json_stream_object(stream, read_member, &(struct hyperfine){reading, input});
    json_stream_end(stream);
    if (!reading->runs.count)
        input_fail(input, "it has no \"results\"");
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
