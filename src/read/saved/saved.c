#include "read/saved/saved.h"

#include "base/text.h"
#include "read/common/event.h"
#include "read/saved/call_paths.h"
#include "read/saved/cells.h"
#include "read/saved/history.h"

/* A tool that sorts keys puts "functions" before "runs", so a run exists from its first mention. */
struct saved_run {
    size_t position; /* This is its position in "runs", from 1, or 0 until it is seen there. */
    size_t repeats;
};

struct saved {
    struct reading *reading;
    struct input *input;
    struct saved_cells *cells;
    struct saved_paths *paths;
    bool has_format, has_version, has_functions, has_places, complete;
    struct map runs_by_name;
    VEC(struct saved_run) runs;
    size_t listed;
    const char *baseline, *failed_baseline;
    saved_series_list series;
    const char *by, *scale; /* The first is a list with commas, as --by takes it. */
    /* The entry of "runs" that is being read. */
    const char *name, *campaign, *build;
    parameter_list parameters;
    VEC(struct profile *) measurements;
};

static size_t find_run(struct saved *saved, const char *name)
{
    struct reading *reading = saved->reading;
    if (!name || !*name)
        input_fail(saved->input, "a run has no name");
    uint32_t run =
        *map_insert(reading->scratch, &saved->runs_by_name, key_string(name), saved->runs.count);
    if (run == saved->runs.count) {
        reading_add_run(reading, span_of(name));
        VEC_LAST(reading->runs).naming = NAMED_BY_LABEL;
        VEC_PUSH(reading->scratch, saved->runs, (struct saved_run){0});
    }
    return run;
}

static void read_remark(const struct input *input, json_t *object, struct profile *profile)
{
    finding remark = {.kind = json_string_value(json_object_get(object, "kind")), .run = NO_INDEX};
    if (!remark.kind || !*remark.kind)
        input_fail(input, "a remark should be an object with a \"kind\"");
    size_t count = 0;
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        if (strcmp(key, "kind") != 0 && count < MOST_FINDING_VALUES)
            remark.values[count++] = json_is_number(value)
                                         ? number_value(key, json_number_value(value))
                                         : text_value(key, json_string_value(value));
    }
    findings_add(profile->pool, &profile->remarks, &remark);
}

static void read_measurement(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    struct saved *saved = context;
    const json_t *object = json_stream_value(stream);
    if (!json_is_object(object))
        input_fail(saved->input, "a measurement should be an object");
    struct profile *profile = profile_new(saved->reading->kept);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        profile->figures[figure] = saved_number_at(saved->input, object, figure_keys[figure]);
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        profile_set_fact(profile, fact, saved_text_at(saved->input, object, fact_keys[fact]));
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        profile->traits[trait] = json_is_true(json_object_get(object, trait_keys[trait]));
    const json_t *remarks = json_object_get(object, "remarks");
    for (size_t i = 0; i < json_array_size(remarks); i++)
        read_remark(saved->input, json_array_get(remarks, i), profile);
    const char *wanted = saved->reading->options->event, *event = profile->facts[FACT_EVENT];
    if (wanted && event && !event_matches(saved->input->pool, span_of(event), span_of(wanted)))
        input_fail(saved->input, "it was saved with the event %s, not %s", event, wanted);
    /* Release 1.0 saved the event alone. */
    if (event && !profile->facts[FACT_UNIT])
        event_describe(profile, span_of(event));
    VEC_PUSH(saved->input->pool, saved->measurements, profile);
}

static void read_parameter(struct json_stream *stream, const char *key, void *context)
{
    struct saved *saved = context;
    const char *name = pool_printf(saved->input->pool, "%s", key);
    parameters_set(saved->reading->kept, &saved->parameters, span_of(name),
                   saved_text(saved->input, json_stream_value(stream), name));
}

static void read_run_member(struct json_stream *stream, const char *key, void *context)
{
    struct saved *saved = context;
    const char **text = NULL;
    if (!strcmp(key, "name"))
        text = &saved->name;
    else if (!strcmp(key, "campaign"))
        text = &saved->campaign;
    else if (!strcmp(key, "build"))
        text = &saved->build;

    if (text)
        *text = text_keep(saved->reading->kept,
                          saved_text(saved->input, json_stream_value(stream), key));
    else if (!strcmp(key, "parameters"))
        json_stream_object(stream, read_parameter, saved);
    else if (!strcmp(key, "measurements"))
        json_stream_array(stream, read_measurement, saved);
    else
        json_stream_skip(stream);
}

static void read_run(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    struct saved *saved = context;
    saved->name = saved->campaign = saved->build = NULL;
    saved->parameters = (parameter_list){0};
    saved->measurements.count = 0;
    json_stream_object(stream, read_run_member, saved);
    size_t run = find_run(saved, saved->name);
    if (saved->runs.at[run].position || !saved->measurements.count)
        input_fail(saved->input, "the run %s is listed twice, or has no \"measurements\"",
                   saved->name);
    saved->runs.at[run] = (struct saved_run){++saved->listed, saved->measurements.count};
    saved->reading->runs.at[run].parameters = saved->parameters;
    if (saved->campaign && saved->build) {
        saved->reading->runs.at[run].campaign = saved->campaign;
        saved->reading->runs.at[run].build = saved->build;
    }
    for (size_t i = 0; i < saved->measurements.count; i++) {
        struct profile *profile = saved_repeat(saved->reading, run, i),
                       *read = saved->measurements.at[i];
        memcpy(profile->figures, read->figures, sizeof read->figures);
        memcpy(profile->facts, read->facts, sizeof read->facts);
        memcpy(profile->traits, read->traits, sizeof read->traits);
        profile->remarks = read->remarks;
    }
}

static void read_cell(struct json_stream *stream, const char *run_name, void *context)
{
    struct saved *saved = context;
    saved->has_places |= saved_cells_read(saved->cells, stream, find_run(saved, run_name));
}

static void read_function_member(struct json_stream *stream, const char *key, void *saved)
{
    if (!strcmp(key, "runs"))
        json_stream_object(stream, read_cell, saved);
    else
        json_stream_skip(stream);
}

static void read_function(struct json_stream *stream, const char *key, void *saved)
{
    (void)key;
    json_stream_object(stream, read_function_member, saved);
}

static void read_by(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    struct saved *saved = context;
    struct span name = saved_text(saved->input, json_stream_value(stream), "by");
    saved->by =
        pool_printf(saved->reading->kept, "%s,%.*s", saved->by ? saved->by : "", SPAN_ARGS(name));
}

static void check_version(const struct saved *saved, const json_t *value)
{
    double version = json_number_value(value);
    if (version > SAVED_FORMAT_VERSION)
        input_fail(
            saved->input,
            "it is in format version %g, and ovdiff %s reads up to version %d; use a newer ovdiff",
            version, ovdiff_version(), SAVED_FORMAT_VERSION);
    if (version < 1)
        input_fail(saved->input, "\"version\" should be a number from 1 up");
}

static void read_member(struct json_stream *stream, const char *key, void *context)
{
    struct saved *saved = context;
    if (!strcmp(key, "format")) {
        saved->has_format =
            span_is(span_of(json_string_value(json_stream_value(stream))), "ovdiff");
    } else if (!strcmp(key, "version")) {
        check_version(saved, json_stream_value(stream));
        saved->has_version = true;
    } else if (!strcmp(key, "baseline")) {
        saved->baseline =
            text_keep(saved->input->pool, saved_text(saved->input, json_stream_value(stream), key));
    } else if (!strcmp(key, "failed_baseline")) {
        saved->failed_baseline =
            text_keep(saved->input->pool, saved_text(saved->input, json_stream_value(stream), key));
    } else if (!strcmp(key, "complete")) {
        saved->complete = json_stream_value(stream) == json_true();
    } else if (!strcmp(key, "runs")) {
        json_stream_array(stream, read_run, saved);
    } else if (!strcmp(key, "loops")) {
        json_stream_array(stream, saved_loop_read, saved->cells);
    } else if (!strcmp(key, "by")) {
        json_stream_array(stream, read_by, saved);
    } else if (!strcmp(key, "scale")) {
        saved->scale = text_keep(saved->reading->kept,
                                 saved_text(saved->input, json_stream_value(stream), key));
    } else if (!strcmp(key, "history")) {
        saved->series = saved_history_read(saved->input, stream);
    } else if (!strcmp(key, "call_paths")) {
        saved->paths = saved_paths_read(saved->reading, saved->input, saved->cells, stream);
    } else if (!strcmp(key, "functions")) {
        json_stream_array(stream, read_function, saved);
        saved->has_functions = true;
    } else {
        json_stream_skip(stream);
    }
}

static void finish_profile(const struct saved *saved, struct profile *profile)
{
    if (!saved->complete) {
        /* A filter leaves out functions of any size. */
        profile->traits[TRAIT_TRUNCATED] = true;
        profile->figures[FIGURE_TRUNCATED_BELOW] = ABSENT;
    }
    /* Release 1.0 did not save this trait, and had no places. */
    if (!saved->has_places)
        profile_check_sleep(profile);
}

static void read_saved(struct reading *reading, struct input *input)
{
    struct saved saved = {
        .reading = reading, .input = input, .cells = saved_cells_new(reading, input)};
    struct json_stream *stream = json_stream_open(input);
    json_stream_object(stream, read_member, &saved);
    if (!saved.has_format || !saved.has_version || !saved.has_functions || !saved.listed)
        input_fail(input, "this JSON is not ovdiff's: expected \"format\": \"ovdiff\", with a "
                          "\"version\", \"runs\" and \"functions\"");
    json_stream_end(stream);
    saved_loops_check(saved.cells);
    saved_paths_attach(saved.paths, &saved.runs_by_name);
    saved_history_attach(&saved.series, &saved.runs_by_name, reading);
    struct run *ordered = POOL_ARRAY(input->pool, struct run, saved.runs.count);
    for (size_t i = 0; i < saved.runs.count; i++) {
        struct run *run = &reading->runs.at[i];
        if (saved.runs.at[i].repeats != run->repeats.count)
            input_fail(input, "the functions of the run %s do not agree with \"runs\"", run->label);
        VEC_EACH (profile, run->repeats)
            finish_profile(&saved, *profile);
        /* A run that was saved alone was not chosen over any other. */
        if (saved.listed > 1 &&
            !text_order(run->label, saved.failed_baseline ? saved.failed_baseline : saved.baseline))
            run->baseline_claim = CLAIM_SAVED;
        run->saved_by = saved.by;
        run->saved_scale = saved.scale;
        ordered[saved.runs.at[i].position - 1] = *run;
    }
    memcpy(reading->runs.at, ordered, saved.runs.count * sizeof *ordered);
}

static bool recognises(struct span head)
{
    head = span_trim(head);
    bool is_object =
        span_strip_prefix(&head, "{") && (span_first(span_trim(head)) == '"' || head.length < 2);
    /* Keys can come in any order, so only reading proves it ours. "results" is hyperfine's. */
    return is_object && (span_find(head, "\"ovdiff\"") || !span_find(head, "\"results\""));
}

const struct reader saved_reader = {.name = "json", .recognises = recognises, .read = read_saved};
