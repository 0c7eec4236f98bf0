/*
 * Reads back the figures that write/json.c saved, and skips the results, which are worked out
 * again. A tool such as jq may have reordered the keys, so no member relies on an earlier one.
 */
#include "read/saved/saved.h"

#include "base/limits.h"
#include "io/json_stream.h"
#include "read/common/event.h"

/*
 * Records where "runs" lists a run, and with how many repeats. The run itself is made at its first
 * mention, which may be earlier, in "functions".
 */
struct listed_run {
    size_t position; /* The position counts from 1, and is 0 until the run is found in the list. */
    size_t repeats;
};

struct listed_symbol {
    uint32_t id;
    bool has_places; /* A symbol that has places takes its figures from them. */
};

struct series {
    const char *name;
    double noise_pct, points;
};

struct tree_node {
    uint32_t parent; /* The parent is an index in `nodes`, or NO_INDEX for an outermost frame. */
    uint32_t frame;  /* A node with NO_INDEX here is the sum of its parent's pruned callees. */
    double weight, wall_time;
};

struct tree {
    const char *run;
    double repeat;
    VEC(struct tree_node) nodes;
};

struct saved {
    struct reading *reading;
    struct input *input;
    struct json_stream *stream;
    struct pool *pool;
    bool has_format, has_version, has_functions, has_places, is_complete;
    const char *baseline, *failed_baseline, *scale;
    const char *by; /* The parameters of --by are joined by commas, as that option takes them. */

    struct map runs_by_name;
    VEC(struct listed_run) runs;
    size_t listed_runs;
    VEC(struct loop *) loops; /* A loop is allocated when it is first named, and filled in later. */
    size_t loops_read;
    VEC(struct series) series;
    VEC(struct tree) trees;
    id_list frames; /* This list gives the symbol of each frame that the trees name. */

    /* The remaining members describe the cell that is being read. */
    json_t *symbols, *places;
    VEC(struct listed_symbol) listed_symbols;
    VEC(struct inlined_call) calls;
};

/* The next functions check a value's type. A missing key and null both mean that it is absent. */

static struct span text_of(const struct saved *saved, const json_t *value, const char *key)
{
    if (value && !json_is_null(value) && !json_is_string(value))
        input_fail(saved->input, "\"%s\" should be a string", key);
    return span_of(json_string_value(value));
}

static struct span text_at(const struct saved *saved, const json_t *object, const char *key)
{
    return text_of(saved, json_object_get(object, key), key);
}

static const char *take_text(const struct saved *saved, const char *key)
{
    return text_keep(saved->reading->kept, text_of(saved, json_stream_value(saved->stream), key));
}

static double signed_number_at(const struct saved *saved, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!value || json_is_null(value))
        return ABSENT;
    double number = json_number_value(value);
    if (!json_is_number(value) || fabs(number) > LARGEST_NUMBER * LIMIT_SYMBOLS)
        input_fail(saved->input, "\"%s\" should be a number", key);
    return fabs(number) < SMALLEST_NUMBER ? 0 : number;
}

static double number_at(const struct saved *saved, const json_t *object, const char *key)
{
    double number = signed_number_at(saved, object, key);
    if (number < 0)
        input_fail(saved->input, "\"%s\" should be a number from 0 up", key);
    return number;
}

static void read_array(struct saved *saved, void (*read_item)(struct saved *))
{
    while (json_stream_item(saved->stream))
        read_item(saved);
}

/* Returns the index of the run with that name, and adds the run if it is new. */
static size_t find_run(struct saved *saved, const char *name)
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

/* Returns the profile of a repeat, and adds repeats to the run if it has too few. */
static struct profile *find_repeat(const struct saved *saved, size_t run, size_t repeat)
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
        profile->figures[figure] = number_at(saved, object, figure_keys[figure]);
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        profile_set_fact(profile, fact, text_at(saved, object, fact_keys[fact]));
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

/* Returns an entry of "runs" as a run that has no rows, with its profiles in `pool`. */
static struct run read_run_members(const struct saved *saved, struct pool *pool)
{
    struct json_stream *stream = saved->stream;
    struct run run = {0};
    for (const char *key = NULL; json_stream_key(stream, &key);) {
        if (!strcmp(key, "name"))
            run.label = take_text(saved, key);
        else if (!strcmp(key, "campaign"))
            run.campaign = take_text(saved, key);
        else if (!strcmp(key, "build"))
            run.build = take_text(saved, key);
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
    size_t index = find_run(saved, listed.label);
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
        profile_copy_totals(find_repeat(saved, index, i), listed.repeats.at[i]);
    pool_free(scratch);
}

static uint32_t read_symbol(const struct saved *saved, const json_t *object)
{
    return reading_symbol(saved->reading, saved->input, text_at(saved, object, "name"),
                          text_at(saved, object, "module"), text_at(saved, object, "source"));
}

static const struct source *source_at(const struct saved *saved, const json_t *object,
                                      const char *key)
{
    return symbols_source(saved->reading->symbols, text_at(saved, object, key));
}

/* Fills saved->calls from the object's "inlined". */
static void read_calls(struct saved *saved, const json_t *object)
{
    const json_t *inlined = json_object_get(object, "inlined");
    saved->calls.count = 0;
    for (size_t i = 0; i < json_array_size(inlined); i++) {
        const json_t *call = json_array_get(inlined, i);
        VEC_PUSH(saved->pool, saved->calls,
                 (struct inlined_call){read_symbol(saved, call), source_at(saved, call, "line")});
    }
}

static struct loop read_loop_features(const struct saved *saved, const json_t *object)
{
    struct loop loop = {.id = signed_number_at(saved, object, "id")};
    for (enum loop_feature feature = 0; feature < LOOP_FEATURE_COUNT; feature++)
        loop.features[feature] = number_at(saved, object, loop_features[feature].key);
    return loop;
}

/* Returns the entry of "loops" at an index, or NULL if the index is absent. */
static struct loop *find_loop(struct saved *saved, double index)
{
    if (!is_known(index))
        return NULL;
    if (index >= LIMIT_SYMBOLS)
        input_fail(saved->input, "there are more loops than the limit of %d", LIMIT_SYMBOLS);
    VEC_EXTEND(saved->pool, saved->loops, (size_t)index + 1);
    struct loop **loop = &saved->loops.at[(size_t)index];
    if (!*loop)
        *loop = POOL_NEW(saved->reading->symbols->pool, struct loop);
    return *loop;
}

static const char *code_text(const struct saved *saved, const json_t *value)
{
    const char *text = text_keep(saved->reading->symbols->pool, span_of(json_string_value(value)));
    if (!text)
        input_fail(saved->input, "a loop's \"calls\" and \"code\" should hold texts");
    return text;
}

static void read_code(const struct saved *saved, const json_t *object, struct loop *loop)
{
    struct pool *pool = saved->reading->symbols->pool;
    const json_t *callees = json_object_get(object, "calls");
    for (size_t i = 0; i < json_array_size(callees); i++)
        VEC_PUSH(pool, loop->callees, code_text(saved, json_array_get(callees, i)));
    const json_t *code = json_object_get(object, "code");
    for (size_t i = 0; i < json_array_size(code); i++) {
        const json_t *pair = json_array_get(code, i);
        double line = json_number_value(json_array_get(pair, 0));
        VEC_PUSH(pool, loop->listing,
                 (struct listed_instruction){line > 0 && line < UINT32_MAX ? (uint32_t)line : 0,
                                             code_text(saved, json_array_get(pair, 1))});
    }
}

static void read_decoded_loop(struct saved *saved)
{
    struct symbols *symbols = saved->reading->symbols;
    const json_t *object = json_stream_value(saved->stream);
    double index = (double)saved->loops_read++, parent = number_at(saved, object, "parent");
    if (parent >= index)
        input_fail(saved->input, "a loop's \"parent\" should be the index of an earlier loop");
    struct loop *loop = find_loop(saved, index);
    *loop = read_loop_features(saved, object);
    read_calls(saved, object);
    struct inlined_call *calls = POOL_ARRAY(symbols->pool, struct inlined_call, saved->calls.count);
    VEC_EACH (call, saved->calls)
        calls[loop->call_count++] = *call;
    loop->calls = calls;
    loop->lines = source_at(saved, object, "source");
    loop->parent = find_loop(saved, parent);
    loop->is_decoded = true;
    for (enum loop_feature feature = 0; feature < LOOP_FEATURE_COUNT; feature++)
        if (loop_features[feature].is_often_zero && is_known(loop->features[LOOP_INSTRUCTIONS]))
            loop->features[feature] = or_zero(loop->features[feature]);
    read_code(saved, object, loop);
    loop->index = (uint32_t)symbols->loops.count;
    VEC_PUSH(symbols->pool, symbols->loops, loop);
}

/* Returns the place within `symbol` that the object describes, or `symbol` if it describes none. */
static uint32_t read_place(struct saved *saved, const json_t *object, uint32_t symbol)
{
    read_calls(saved, object);
    struct place place = {.whole = symbol,
                          .source = source_at(saved, object, "source"),
                          .calls = saved->calls.at,
                          .call_count = saved->calls.count,
                          .loop = find_loop(saved, number_at(saved, object, "in_loop"))};
    /* A loop that a profiler reported is described in its place, with its lines as "source". */
    if (json_object_get(object, "loop")) {
        struct loop loop = read_loop_features(saved, json_object_get(object, "loop"));
        loop.lines = place.source;
        place.source = NULL;
        place.loop = symbols_add_loop(saved->reading->symbols, &loop);
    }
    if (!place.source && !place.call_count && !place.loop)
        return symbol;
    return reading_place(saved->reading, saved->input, &place);
}

static void add_row(const struct saved *saved, const json_t *object, uint32_t symbol, size_t run,
                    size_t repeat)
{
    if (json_is_null(object))
        return;
    struct values values;
    /* The part of a symbol outside its loops is negative if the loops add up to more than it. */
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        values.of[metric] = metrics[metric].merge == MERGE_ADD
                                ? signed_number_at(saved, object, metrics[metric].key)
                                : number_at(saved, object, metrics[metric].key);
    profile_add_row(find_repeat(saved, run, repeat), symbol, &values);
}

static void add_row_to_each_repeat(const struct saved *saved, const json_t *object, uint32_t symbol,
                                   size_t run)
{
    const json_t *repeats = json_object_get(object, "repeats");
    const json_t *sparse = json_object_get(object, "sparse_repeats");
    if (!repeats && !sparse)
        add_row(saved, object, symbol, run, 0);
    for (size_t i = 0; i < json_array_size(sparse); i++) {
        const json_t *entry = json_array_get(sparse, i);
        double repeat = number_at(saved, entry, "repeat");
        if (!is_known(repeat) || repeat >= LIMIT_REPEATS)
            input_fail(saved->input, "a \"repeat\" should be an index into \"measurements\"");
        add_row(saved, entry, symbol, run, (size_t)repeat);
    }
    for (size_t i = 0; i < json_array_size(repeats); i++)
        add_row(saved, json_array_get(repeats, i), symbol, run, i);
}

/* Takes the items of an array one at a time, since together they may pass the limit on a value. */
static void collect_items(const struct saved *saved, json_t *list)
{
    while (json_stream_item(saved->stream))
        if (json_array_append(list, json_stream_value(saved->stream)))
            pool_fail_memory(saved->pool);
}

static void read_cell(struct saved *saved, size_t run)
{
    json_array_clear(saved->symbols);
    json_array_clear(saved->places);
    for (const char *key = NULL; json_stream_key(saved->stream, &key);) {
        if (!strcmp(key, "symbols"))
            collect_items(saved, saved->symbols);
        else if (!strcmp(key, "places"))
            collect_items(saved, saved->places);
    }
    size_t count = json_array_size(saved->symbols);
    if (!count)
        input_fail(saved->input, "a function has no \"symbols\" in the run %s",
                   saved->reading->runs.at[run].label);
    struct listed_symbol *listed = VEC_RESERVE(saved->pool, saved->listed_symbols, count);
    for (size_t i = 0; i < count; i++)
        listed[i] =
            (struct listed_symbol){.id = read_symbol(saved, json_array_get(saved->symbols, i))};
    for (size_t i = 0; i < json_array_size(saved->places); i++) {
        const json_t *place = json_array_get(saved->places, i);
        double index = number_at(saved, place, "symbol");
        if (!is_known(index) || index >= (double)count)
            input_fail(saved->input, "a place's \"symbol\" should be an index into \"symbols\"");
        struct listed_symbol *symbol = &listed[(size_t)index];
        symbol->has_places = saved->has_places = true;
        add_row_to_each_repeat(saved, place, read_place(saved, place, symbol->id), run);
    }
    for (size_t i = 0; i < count; i++)
        if (!listed[i].has_places)
            add_row_to_each_repeat(saved, json_array_get(saved->symbols, i), listed[i].id, run);
}

static void read_functions(struct saved *saved)
{
    saved->has_functions = true;
    while (json_stream_item(saved->stream))
        for (const char *key = NULL; json_stream_key(saved->stream, &key);)
            if (!strcmp(key, "runs"))
                for (const char *run = NULL; json_stream_key(saved->stream, &run);)
                    read_cell(saved, find_run(saved, run));
}

static void check_node(const struct saved *saved, bool is_valid)
{
    if (!is_valid)
        input_fail(saved->input,
                   "a node of \"call_paths\" should be [earlier node, frame, weight]");
}

static uint32_t node_index(const struct saved *saved, const json_t *value, size_t count)
{
    if (json_is_null(value))
        return NO_INDEX;
    double index = json_number_value(value);
    check_node(saved, json_is_number(value) && index >= 0 && index < (double)count &&
                          index == floor(index));
    return (uint32_t)index;
}

static double node_weight(const struct saved *saved, const json_t *value)
{
    double weight = json_number_value(value);
    check_node(saved,
               json_is_number(value) && weight >= 0 && weight <= LARGEST_NUMBER * LARGEST_NUMBER);
    return weight < SMALLEST_NUMBER ? 0 : weight;
}

static void read_node(const struct saved *saved, struct tree *tree)
{
    const json_t *entry = json_stream_value(saved->stream), *wall_time = json_array_get(entry, 3);
    struct tree_node node = {node_index(saved, json_array_get(entry, 0), tree->nodes.count),
                             node_index(saved, json_array_get(entry, 1), NO_INDEX),
                             node_weight(saved, json_array_get(entry, 2)),
                             wall_time ? node_weight(saved, wall_time) : 0};
    check_node(saved, node.parent == NO_INDEX || tree->nodes.at[node.parent].frame != NO_INDEX);
    VEC_PUSH(saved->pool, tree->nodes, node);
}

static void read_tree(struct saved *saved)
{
    struct tree tree = {0};
    for (const char *key = NULL; json_stream_key(saved->stream, &key);) {
        if (!strcmp(key, "nodes")) {
            while (json_stream_item(saved->stream))
                read_node(saved, &tree);
        } else if (!strcmp(key, "run")) {
            tree.run = take_text(saved, key);
        } else if (!strcmp(key, "repeat")) {
            const json_t *value = json_stream_value(saved->stream);
            tree.repeat = json_is_number(value) ? json_number_value(value) : -1;
        }
    }
    VEC_PUSH(saved->pool, saved->trees, tree);
}

static void read_frame(struct saved *saved)
{
    const json_t *frame = json_stream_value(saved->stream);
    uint32_t symbol = read_place(saved, json_object_get(frame, "place"), read_symbol(saved, frame));
    VEC_PUSH(saved->pool, saved->frames, symbol);
}

static void read_call_paths(struct saved *saved)
{
    for (const char *key = NULL; json_stream_key(saved->stream, &key);) {
        if (!strcmp(key, "trees"))
            read_array(saved, read_tree);
        else if (!strcmp(key, "frames"))
            read_array(saved, read_frame);
    }
}

/* Gives a profile its call tree, as one stack for each node that has a cost of its own. */
static void attach_tree(const struct saved *saved, const struct tree *tree)
{
    uint32_t run = map_get(&saved->runs_by_name, key_string(tree->run));
    if (run == NO_INDEX || tree->repeat < 0 ||
        tree->repeat >= (double)saved->reading->runs.at[run].repeats.count ||
        find_repeat(saved, run, (size_t)tree->repeat)->calls.paths.count)
        input_fail(saved->input, "the trees of \"call_paths\" do not agree with \"runs\"");
    struct profile *profile = find_repeat(saved, run, (size_t)tree->repeat);
    id_list stack = {0};
    for (uint32_t leaf = 0; leaf < tree->nodes.count; leaf++) {
        const struct tree_node *node = &tree->nodes.at[leaf];
        bool is_pruned = node->frame == NO_INDEX;
        check_node(saved, is_pruned || node->frame < saved->frames.count);
        if (profile->calls.is_dropped || (node->weight == 0 && node->wall_time == 0))
            continue;
        stack.count = 0;
        for (uint32_t at = is_pruned ? node->parent : leaf; at != NO_INDEX;
             at = tree->nodes.at[at].parent)
            VEC_PUSH(saved->pool, stack, saved->frames.at[tree->nodes.at[at].frame]);
        call_tree_add_path(
            profile->pool, &profile->calls,
            (struct call_path){stack.at, stack.count, node->weight, node->wall_time, is_pruned},
            saved->reading->options->keeps_paths);
    }
    call_tree_seal(profile->pool, &profile->calls);
}

static void read_series(struct saved *saved)
{
    struct series series = {0};
    for (const char *key = NULL; json_stream_key(saved->stream, &key);) {
        if (!strcmp(key, "name"))
            series.name = take_text(saved, key);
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
        /* Two of the points are lost as degrees of freedom: the newest, and one for the median. */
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
        saved->baseline = take_text(saved, key);
    else if (!strcmp(key, "failed_baseline"))
        saved->failed_baseline = take_text(saved, key);
    else if (!strcmp(key, "scale"))
        saved->scale = take_text(saved, key);
    else if (!strcmp(key, "complete"))
        saved->is_complete = json_stream_value(stream) == json_true();
    else if (!strcmp(key, "by"))
        read_array(saved, read_by);
    else if (!strcmp(key, "runs"))
        read_array(saved, read_run);
    else if (!strcmp(key, "loops"))
        read_array(saved, read_decoded_loop);
    else if (!strcmp(key, "functions"))
        read_functions(saved);
    else if (!strcmp(key, "call_paths"))
        read_call_paths(saved);
    else if (!strcmp(key, "history"))
        for (const char *member = NULL; json_stream_key(stream, &member);)
            if (!strcmp(member, "series"))
                read_array(saved, read_series);
}

static void finish_run(const struct saved *saved, struct run *run)
{
    VEC_EACH (profile, run->repeats) {
        /* A result saved with --filter may lack functions of any size, not only small ones. */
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
    VEC_EACH (tree, saved->trees)
        attach_tree(saved, tree);
    VEC_EACH (series, saved->series)
        attach_series_noise(saved, series);
    finish_runs(saved);
}

/* Any JSON object may be a saved result, unless it has hyperfine's key "results". */
static bool recognises(struct span head)
{
    head = span_trim(head);
    bool is_object =
        span_strip_prefix(&head, "{") && (span_first(span_trim(head)) == '"' || head.length < 2);
    return is_object && (span_find(head, "\"ovdiff\"") || !span_find(head, "\"results\""));
}

const struct reader saved_reader = {.name = "json", .recognises = recognises, .read = read_saved};
