/* Reads the "functions" and "loops" of a saved result, which become symbols, places and rows. */
#include "read/saved/document.h"

uint32_t saved_read_symbol(const struct saved *saved, const json_t *object)
{
    return reading_symbol(saved->reading, saved->input, saved_text(saved, object, "name"),
                          saved_text(saved, object, "module"), saved_text(saved, object, "source"));
}

static const struct source *source_at(const struct saved *saved, const json_t *object,
                                      const char *key)
{
    return symbols_source(saved->reading->symbols, saved_text(saved, object, key));
}

/* Reads the inlined calls of a place or a loop, its "inlined" array, into saved->calls. */
static void read_calls(struct saved *saved, const json_t *object)
{
    const json_t *inlined = json_object_get(object, "inlined");
    saved->calls.count = 0;
    for (size_t i = 0; i < json_array_size(inlined); i++) {
        const json_t *call = json_array_get(inlined, i);
        VEC_PUSH(
            saved->pool, saved->calls,
            (struct inlined_call){saved_read_symbol(saved, call), source_at(saved, call, "line")});
    }
}

static struct loop read_loop_features(const struct saved *saved, const json_t *object)
{
    struct loop loop = {.id = saved_signed_number(saved, object, "id")};
    for (enum loop_feature feature = 0; feature < LOOP_FEATURE_COUNT; feature++)
        loop.features[feature] = saved_number(saved, object, loop_features[feature].key);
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

void saved_read_decoded_loop(struct saved *saved)
{
    struct symbols *symbols = saved->reading->symbols;
    const json_t *object = json_stream_value(saved->stream);
    double index = (double)saved->loops_read++, parent = saved_number(saved, object, "parent");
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

uint32_t saved_read_place(struct saved *saved, const json_t *object, uint32_t symbol)
{
    read_calls(saved, object);
    struct place place = {.whole = symbol,
                          .source = source_at(saved, object, "source"),
                          .calls = saved->calls.at,
                          .call_count = saved->calls.count,
                          .loop = find_loop(saved, saved_number(saved, object, "in_loop"))};
    /*
     * A loop that a profiler such as MAQAO reported is not in "loops". The place has it under
     * "loop", and the place's "source" then gives the lines of the loop.
     */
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
                                ? saved_signed_number(saved, object, metrics[metric].key)
                                : saved_number(saved, object, metrics[metric].key);
    profile_add_row(saved_find_repeat(saved, run, repeat), symbol, &values);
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
        double repeat = saved_number(saved, entry, "repeat");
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
    uint32_t *ids = VEC_RESERVE(saved->pool, saved->symbol_ids, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = saved_read_symbol(saved, json_array_get(saved->symbols, i));
    for (size_t i = 0; i < json_array_size(saved->places); i++) {
        const json_t *place = json_array_get(saved->places, i);
        double index = saved_number(saved, place, "symbol");
        if (!is_known(index) || index >= (double)count)
            input_fail(saved->input, "a place's \"symbol\" should be an index into \"symbols\"");
        add_row_to_each_repeat(saved, place, saved_read_place(saved, place, ids[(size_t)index]),
                               run);
        /* A symbol's figures are the sum of its places', so the symbol itself must get no row. */
        json_array_set_new(saved->symbols, (size_t)index, json_null());
        saved->has_places = true;
    }
    for (size_t i = 0; i < count; i++)
        add_row_to_each_repeat(saved, json_array_get(saved->symbols, i), ids[i], run);
}

void saved_read_functions(struct saved *saved)
{
    saved->has_functions = true;
    while (json_stream_item(saved->stream))
        for (const char *key = NULL; json_stream_key(saved->stream, &key);)
            if (!strcmp(key, "runs"))
                for (const char *run = NULL; json_stream_key(saved->stream, &run);)
                    read_cell(saved, saved_find_run(saved, run));
}
