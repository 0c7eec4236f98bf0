/*
 * Reads back the figures that write/json.c saved, and skips the results, which are worked out
 * again. A tool such as jq may have reordered the keys, so no member relies on an earlier one.
 */
#include "read/saved/saved.h"

#include "read/common/event.h"
#include "read/saved/document.h"

/*
 * Records where "runs" lists a run, and with how many repeats. The run itself is made at its first
 * mention, which may be earlier, in "functions".
 */
struct listed_run {
    size_t position; /* The position counts from 1, and is 0 until the run is found in the list. */
    size_t repeats;
};

struct series {
    const char *name;
    double noise_pct, points;
};

static struct span text_of(const struct saved *saved, const json_t *value, const char *key)
{
    if (value && !json_is_null(value) && !json_is_string(value))
        input_fail(saved->input, "\"%s\" should be a string", key);
    return span_of(json_string_value(value));
}

struct span saved_text(const struct saved *saved, const json_t *object, const char *key)
{
    return text_of(saved, json_object_get(object, key), key);
}

const char *saved_take_text(const struct saved *saved, const char *key)
{
    return text_keep(saved->reading->kept, text_of(saved, json_stream_value(saved->stream), key));
}

double saved_signed_number(const struct saved *saved, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!value || json_is_null(value))
        return ABSENT;
    double number = json_number_value(value);
    if (!json_is_number(value) || fabs(number) > LARGEST_NUMBER * LIMIT_SYMBOLS)
        input_fail(saved->input, "\"%s\" should be a number", key);
    return fabs(number) < SMALLEST_NUMBER ? 0 : number;
}

double saved_number(const struct saved *saved, const json_t *object, const char *key)
{
    double number = saved_signed_number(saved, object, key);
    if (number < 0)
        input_fail(saved->input, "\"%s\" should be a number from 0 up", key);
    return number;
}

void saved_read_array(struct saved *saved, void (*read_item)(struct saved *))
{
    while (json_stream_item(saved->stream))
        read_item(saved);
}

size_t saved_find_run(struct saved *saved, const char *name)
{
    if (!name || !*name)
        input_fail(saved->input, "a run has no name");
    uint32_t run =
        *map_insert(saved->pool, &saved->runs_by_name, key_string(name), saved->runs.count);
    if (run == saved->runs.count) {
        reading_add_run(saved->reading, span_of(name));
        VEC_LAST(saved->reading->runs).naming = NAMED_BY_LABEL;
        VEC_PUSH(saved->pool, saved->runs, (struct listed_run){0});
    }
    return run;
}

struct profile *saved_find_repeat(const struct saved *saved, size_t run, size_t repeat)
{
    struct run *own = &saved->reading->runs.at[run];
    while (own->repeats.count <= repeat)
        reading_add_repeat(saved->reading, own);
    return own->repeats.at[repeat];
}

static void read_remark(const struct saved *saved, json_t *object, struct profile *profile)
{
    finding remark = {.kind = json_string_value(json_object_get(object, "kind")), .run = NO_INDEX};
    if (!remark.kind || !*remark.kind)
        input_fail(saved->input, "a remark should be an object with a \"kind\"");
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

static struct profile *read_measurement(const struct saved *saved, struct pool *pool)
{
    const json_t *object = json_stream_value(saved->stream);
    if (!json_is_object(object))
        input_fail(saved->input, "a measurement should be an object");
    struct profile *profile = profile_new(pool);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        profile->figures[figure] = saved_number(saved, object, figure_keys[figure]);
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        profile_set_fact(profile, fact, saved_text(saved, object, fact_keys[fact]));
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        profile->traits[trait] = json_is_true(json_object_get(object, trait_keys[trait]));
    const json_t *remarks = json_object_get(object, "remarks");
    for (size_t i = 0; i < json_array_size(remarks); i++)
        read_remark(saved, json_array_get(remarks, i), profile);
    const char *wanted = saved->reading->options->event, *event = profile->facts[FACT_EVENT];
    if (event && !event_matches(span_of(event), wanted))
        input_fail(saved->input, "it was saved with the event %s, not %s", event, wanted);
    /* Release 1.0 saved the event without its unit. */
    if (event && !profile->facts[FACT_UNIT])
        event_describe(profile, span_of(event));
    return profile;
}

/*
 * Reads one entry of "runs". Its profiles are allocated in `pool` and have no rows, since the rows
 * are saved under "functions".
 */
static struct run read_run_members(const struct saved *saved, struct pool *pool)
{
    struct json_stream *stream = saved->stream;
    struct run run = {0};
    for (const char *key = NULL; json_stream_key(stream, &key);) {
        if (!strcmp(key, "name"))
            run.label = saved_take_text(saved, key);
        else if (!strcmp(key, "campaign"))
            run.campaign = saved_take_text(saved, key);
        else if (!strcmp(key, "build"))
            run.build = saved_take_text(saved, key);
        else if (!strcmp(key, "parameters"))
            for (const char *name = NULL; json_stream_key(stream, &name);)
                parameters_set(saved->reading->kept, &run.parameters, span_of(name),
                               text_of(saved, json_stream_value(stream), name));
        else if (!strcmp(key, "measurements"))
            while (json_stream_item(stream))
                VEC_PUSH(pool, run.repeats, read_measurement(saved, pool));
    }
    return run;
}

static void read_run(struct saved *saved)
{
    struct pool *scratch = pool_child(saved->pool);
    struct run listed = read_run_members(saved, scratch);
    size_t index = saved_find_run(saved, listed.label);
    if (saved->runs.at[index].position || !listed.repeats.count)
        input_fail(saved->input, "the run %s is listed twice, or has no \"measurements\"",
                   listed.label);
    saved->runs.at[index] = (struct listed_run){++saved->listed_runs, listed.repeats.count};
    struct run *run = &saved->reading->runs.at[index];
    run->parameters = listed.parameters;
    if (listed.campaign && listed.build) {
        run->campaign = listed.campaign;
        run->build = listed.build;
    }
    for (size_t i = 0; i < listed.repeats.count; i++)
        profile_copy_totals(saved_find_repeat(saved, index, i), listed.repeats.at[i]);
    pool_free(scratch);
}

static void read_series(struct saved *saved)
{
    struct series series = {0};
    for (const char *key = NULL; json_stream_key(saved->stream, &key);) {
        if (!strcmp(key, "name"))
            series.name = saved_take_text(saved, key);
        else if (!strcmp(key, "noise_pct"))
            series.noise_pct = json_number_value(json_stream_value(saved->stream));
        else if (!strcmp(key, "totals"))
            while (json_stream_item(saved->stream))
                series.points += json_stream_value(saved->stream) != json_null();
    }
    if (series.name && series.noise_pct > 0)
        VEC_PUSH(saved->pool, saved->series, series);
}

/*
 * Copies a series' noise from "history", the only place where release 1.1 saved it, to the run
 * "SERIES before", which stands for the points before the newest. Without the noise, the newest
 * point would not get the verdict that it had when it was saved.
 */
static void attach_series_noise(const struct saved *saved, const struct series *series)
{
    uint32_t level = map_get(&saved->runs_by_name,
                             key_string(pool_printf(saved->pool, "%s before", series->name)));
    if (level == NO_INDEX)
        return;
    VEC_EACH (profile, saved->reading->runs.at[level].repeats) {
        double *figures = (*profile)->figures;
        if (is_known(figures[FIGURE_SERIES_NOISE]))
            return;
        figures[FIGURE_SERIES_NOISE] = fmin(series->noise_pct, LARGEST_NUMBER);
        /*
         * The noise has two degrees of freedom fewer than the series has points: the newest point
         * is not part of the estimate, and the median uses up one more.
         */
        figures[FIGURE_SERIES_FREEDOM] = fmax(1, series->points - 2);
    }
}

static void read_by(struct saved *saved)
{
    struct span name = text_of(saved, json_stream_value(saved->stream), "by");
    saved->by =
        pool_printf(saved->reading->kept, "%s,%.*s", saved->by ? saved->by : "", SPAN_ARGS(name));
}

static void read_version(struct saved *saved)
{
    double version = json_number_value(json_stream_value(saved->stream));
    if (version > SAVED_FORMAT_VERSION)
        input_fail(
            saved->input,
            "it is in format version %g, and ovdiff %s reads up to version %d; use a newer ovdiff",
            version, ovdiff_version(), SAVED_FORMAT_VERSION);
    if (version < 1)
        input_fail(saved->input, "\"version\" should be a number from 1 up");
    saved->has_version = true;
}

static void read_member(struct saved *saved, const char *key)
{
    struct json_stream *stream = saved->stream;
    if (!strcmp(key, "format"))
        saved->has_format = !text_order(json_string_value(json_stream_value(stream)), "ovdiff");
    else if (!strcmp(key, "version"))
        read_version(saved);
    else if (!strcmp(key, "baseline"))
        saved->baseline = saved_take_text(saved, key);
    else if (!strcmp(key, "failed_baseline"))
        saved->failed_baseline = saved_take_text(saved, key);
    else if (!strcmp(key, "scale"))
        saved->scale = saved_take_text(saved, key);
    else if (!strcmp(key, "complete"))
        saved->is_complete = json_stream_value(stream) == json_true();
    else if (!strcmp(key, "by"))
        saved_read_array(saved, read_by);
    else if (!strcmp(key, "runs"))
        saved_read_array(saved, read_run);
    else if (!strcmp(key, "loops"))
        saved_read_array(saved, saved_read_decoded_loop);
    else if (!strcmp(key, "functions"))
        saved_read_functions(saved);
    else if (!strcmp(key, "call_paths"))
        saved_read_call_paths(saved);
    else if (!strcmp(key, "history"))
        for (const char *member = NULL; json_stream_key(stream, &member);)
            if (!strcmp(member, "series"))
                saved_read_array(saved, read_series);
}

static void finish_run(const struct saved *saved, struct run *run)
{
    VEC_EACH (profile, run->repeats) {
        /*
         * An incomplete result, as from --filter, may lack functions of any cost, so there is no
         * threshold that all the missing ones are known to lie under.
         */
        if (!saved->is_complete) {
            (*profile)->traits[TRAIT_TRUNCATED] = true;
            (*profile)->figures[FIGURE_TRUNCATED_BELOW] = ABSENT;
        }
        /* Release 1.0, which had no places, did not save whether threads slept. */
        if (!saved->has_places)
            profile_check_sleep(*profile);
    }
    /*
     * A single saved run was the baseline only for lack of others, which is no reason to keep it.
     */
    const char *baseline = saved->failed_baseline ? saved->failed_baseline : saved->baseline;
    if (saved->listed_runs > 1 && !text_order(run->label, baseline))
        run->baseline_claim = CLAIM_SAVED;
    run->saved_by = saved->by;
    run->saved_scale = saved->scale;
}

/* Puts the runs in the order of the "runs" list. */
static void finish_runs(const struct saved *saved)
{
    struct run *runs = saved->reading->runs.at;
    struct run *ordered = POOL_ARRAY(saved->pool, struct run, saved->runs.count);
    for (size_t i = 0; i < saved->runs.count; i++) {
        if (saved->runs.at[i].repeats != runs[i].repeats.count)
            input_fail(saved->input, "the functions of the run %s do not agree with \"runs\"",
                       runs[i].label);
        finish_run(saved, &runs[i]);
        ordered[saved->runs.at[i].position - 1] = runs[i];
    }
    memcpy(runs, ordered, saved->runs.count * sizeof *ordered);
}

static void release(void *resource)
{
    struct saved *saved = resource;
    json_decref(saved->symbols);
    json_decref(saved->places);
}

static void read_saved(struct reading *reading, struct input *input)
{
    struct saved *saved = POOL_NEW(input->pool, struct saved);
    *saved = (struct saved){reading, input, json_stream_open(input), .pool = input->pool};
    pool_defer(input->pool, release, saved);
    if (!(saved->symbols = json_array()) || !(saved->places = json_array()))
        pool_fail_memory(input->pool);
    for (const char *key = NULL; json_stream_key(saved->stream, &key);)
        read_member(saved, key);
    if (!saved->has_format || !saved->has_version || !saved->has_functions || !saved->listed_runs)
        input_fail(input, "this JSON is not ovdiff's: expected \"format\": \"ovdiff\", with a "
                          "\"version\", \"runs\" and \"functions\"");
    json_stream_end(saved->stream);
    if (saved->loops.count > saved->loops_read)
        input_fail(input, "a place's \"in_loop\" should be an index into \"loops\"");
    saved_attach_trees(saved);
    VEC_EACH (series, saved->series)
        attach_series_noise(saved, series);
    finish_runs(saved);
}

/*
 * Any JSON object may be a saved result, unless its head has hyperfine's "results" and no "ovdiff".
 */
static bool recognises(struct span head)
{
    head = span_trim(head);
    bool is_object =
        span_strip_prefix(&head, "{") && (span_first(span_trim(head)) == '"' || head.length < 2);
    return is_object && (span_find(head, "\"ovdiff\"") || !span_find(head, "\"results\""));
}

const struct reader saved_reader = {.name = "json", .recognises = recognises, .read = read_saved};
