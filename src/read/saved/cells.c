#include "read/saved/cells.h"

#include "base/limits.h"

/* An entry of "symbols". */
struct listed_symbol {
    uint32_t id;
    bool has_places; /* If so, the places hold the symbol's figures. */
};

/* The two lists can come in either order, so their entries are held until the cell ends. */
struct saved_cells {
    struct reading *reading;
    struct input *input;
    json_t *symbols, *places;
    VEC(struct listed_symbol) listed;
    VEC(struct inlined_call) calls;
    /* A place can name an entry of "loops" before it is read, so an entry exists from then on. */
    VEC(struct loop *) loops;
    size_t loops_read;
};

static void release(void *resource)
{
    struct saved_cells *cells = resource;
    json_decref(cells->symbols);
    json_decref(cells->places);
}

struct saved_cells *saved_cells_new(struct reading *reading, struct input *input)
{
    struct saved_cells *cells = POOL_NEW(input->pool, struct saved_cells);
    pool_defer(input->pool, release, cells);
    *cells = (struct saved_cells){
        .reading = reading, .input = input, .symbols = json_array(), .places = json_array()};
    if (!cells->symbols || !cells->places)
        pool_fail_memory(input->pool);
    return cells;
}

struct profile *saved_repeat(struct reading *reading, size_t run, size_t repeat)
{
    while (reading->runs.at[run].repeats.count <= repeat)
        reading_add_repeat(reading, &reading->runs.at[run]);
    return reading->runs.at[run].repeats.at[repeat];
}

static void add_row(const struct saved_cells *cells, const json_t *object, uint32_t symbol,
                    size_t run, size_t repeat)
{
    if (json_is_null(object))
        return;
    struct values values;
    /* What a symbol's loops leave of it is negative where their figures add up to more. */
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        values.of[metric] = (metrics[metric].merge == MERGE_ADD
                                 ? saved_signed_number_at
                                 : saved_number_at)(cells->input, object, metrics[metric].key);
    profile_add_row(saved_repeat(cells->reading, run, repeat), symbol, &values);
}

static void add_rows(const struct saved_cells *cells, const json_t *object, uint32_t symbol,
                     size_t run)
{
    const json_t *repeats = json_object_get(object, "repeats");
    const json_t *sparse = json_object_get(object, "sparse_repeats");
    for (size_t i = 0; i < json_array_size(sparse); i++) {
        const json_t *entry = json_array_get(sparse, i);
        double repeat = saved_number_at(cells->input, entry, "repeat");
        if (!is_known(repeat) || repeat >= LIMIT_REPEATS)
            input_fail(cells->input, "a \"repeat\" should be an index into \"measurements\"");
        add_row(cells, entry, symbol, run, (size_t)repeat);
    }
    if (!repeats && !sparse)
        add_row(cells, object, symbol, run, 0);
    for (size_t i = 0; i < json_array_size(repeats); i++)
        add_row(cells, json_array_get(repeats, i), symbol, run, i);
}

static const struct source *read_source(const struct saved_cells *cells, const json_t *object,
                                        const char *key)
{
    return symbols_source(cells->reading->symbols, saved_text_at(cells->input, object, key));
}

static struct loop read_loop(const struct saved_cells *cells, const json_t *object)
{
    struct loop loop = {.id = saved_signed_number_at(cells->input, object, "id")};
    for (enum loop_feature feature = 0; feature < LOOP_FEATURE_COUNT; feature++)
        loop.features[feature] = saved_number_at(cells->input, object, loop_features[feature].key);
    return loop;
}

/* Fills `cells->calls` from the object's "inlined". */
static void read_calls(struct saved_cells *cells, const json_t *object)
{
    const json_t *inlined = json_object_get(object, "inlined");
    cells->calls.count = 0;
    for (size_t i = 0; i < json_array_size(inlined); i++) {
        const json_t *call = json_array_get(inlined, i);
        VEC_PUSH(cells->input->pool, cells->calls,
                 (struct inlined_call){saved_symbol(cells->reading, cells->input, call),
                                       read_source(cells, call, "line")});
    }
}

/* Returns the entry of "loops" at an index, or NULL if the index is absent. */
static struct loop *listed_loop(struct saved_cells *cells, double index)
{
    if (!is_known(index))
        return NULL;
    if (index >= LIMIT_SYMBOLS)
        input_fail(cells->input, "there are more loops than the limit of %d", LIMIT_SYMBOLS);
    VEC_EXTEND(cells->input->pool, cells->loops, (size_t)index + 1);
    struct loop **loop = &cells->loops.at[(size_t)index];
    if (!*loop)
        *loop = POOL_NEW(cells->reading->symbols->pool, struct loop);
    return *loop;
}

static const char *code_text(const struct saved_cells *cells, const json_t *text)
{
    if (!json_string_length(text) || !*json_string_value(text))
        input_fail(cells->input, "a loop's \"calls\" and \"code\" should hold texts");
    return text_keep(cells->reading->symbols->pool, span_of(json_string_value(text)));
}

static void read_code(const struct saved_cells *cells, const json_t *object, struct loop *loop)
{
    struct pool *pool = cells->reading->symbols->pool;
    const json_t *callees = json_object_get(object, "calls"),
                 *code = json_object_get(object, "code");
    for (size_t i = 0; i < json_array_size(callees); i++)
        VEC_PUSH(pool, loop->callees, code_text(cells, json_array_get(callees, i)));
    for (size_t i = 0; i < json_array_size(code); i++) {
        const json_t *pair = json_array_get(code, i);
        double line = json_number_value(json_array_get(pair, 0));
        VEC_PUSH(pool, loop->listing,
                 (struct listed_instruction){line > 0 && line < UINT32_MAX ? (uint32_t)line : 0,
                                             code_text(cells, json_array_get(pair, 1))});
    }
}

void saved_loop_read(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    struct saved_cells *cells = context;
    struct symbols *symbols = cells->reading->symbols;
    const json_t *object = json_stream_value(stream);
    double index = (double)cells->loops_read++,
           parent = saved_number_at(cells->input, object, "parent");
    if (parent >= index)
        input_fail(cells->input, "a loop's \"parent\" should be the index of an earlier loop");
    struct loop *loop = listed_loop(cells, index);
    *loop = read_loop(cells, object);
    read_calls(cells, object);
    struct inlined_call *calls = POOL_ARRAY(symbols->pool, struct inlined_call, cells->calls.count);
    VEC_EACH (call, cells->calls)
        calls[loop->call_count++] = *call;
    loop->calls = calls;
    loop->lines = read_source(cells, object, "source");
    loop->parent = listed_loop(cells, parent);
    loop->is_decoded = true;
    for (enum loop_feature feature = 0; feature < LOOP_FEATURE_COUNT; feature++)
        if (loop_features[feature].is_often_zero && is_known(loop->features[LOOP_INSTRUCTIONS]))
            loop->features[feature] = or_zero(loop->features[feature]);
    read_code(cells, object, loop);
    VEC_PUSH(symbols->pool, symbols->loops, loop);
}

void saved_loops_check(const struct saved_cells *cells)
{
    if (cells->loops.count > cells->loops_read)
        input_fail(cells->input, "a place's \"in_loop\" should be an index into \"loops\"");
}

uint32_t saved_place(struct saved_cells *cells, const json_t *object, uint32_t whole)
{
    read_calls(cells, object);
    struct place place = {.whole = whole,
                          .source = read_source(cells, object, "source"),
                          .calls = cells->calls.at,
                          .call_count = cells->calls.count,
                          .loop =
                              listed_loop(cells, saved_number_at(cells->input, object, "in_loop"))};
    /* A profiler's loop is described in its place, whose "source" is then the loop's lines. */
    if (json_object_get(object, "loop")) {
        struct loop loop = read_loop(cells, json_object_get(object, "loop"));
        loop.lines = place.source;
        place.source = NULL;
        place.loop = symbols_add_loop(cells->reading->symbols, &loop);
    }
    return place.source || place.call_count || place.loop
               ? reading_place(cells->reading, cells->input, &place)
               : whole;
}

static void add_all_rows(struct saved_cells *cells, size_t run)
{
    cells->listed.count = 0;
    for (size_t i = 0; i < json_array_size(cells->symbols); i++)
        VEC_PUSH(cells->input->pool, cells->listed,
                 (struct listed_symbol){
                     saved_symbol(cells->reading, cells->input, json_array_get(cells->symbols, i)),
                     false});
    for (size_t i = 0; i < json_array_size(cells->places); i++) {
        const json_t *object = json_array_get(cells->places, i);
        double index = saved_number_at(cells->input, object, "symbol");
        if (!is_known(index) || index >= (double)cells->listed.count)
            input_fail(cells->input, "a place's \"symbol\" should be an index into \"symbols\"");
        struct listed_symbol *symbol = &cells->listed.at[(size_t)index];
        symbol->has_places = true;
        add_rows(cells, object, saved_place(cells, object, symbol->id), run);
    }
    for (size_t i = 0; i < cells->listed.count; i++)
        if (!cells->listed.at[i].has_places)
            add_rows(cells, json_array_get(cells->symbols, i), cells->listed.at[i].id, run);
}

struct holder {
    struct pool *pool;
    json_t *list;
};

static void hold(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    const struct holder *holder = context;
    if (json_array_append(holder->list, json_stream_value(stream)))
        pool_fail_memory(holder->pool);
}

static void read_member(struct json_stream *stream, const char *key, void *context)
{
    const struct saved_cells *cells = context;
    struct holder holder = {cells->input->pool, !strcmp(key, "symbols")  ? cells->symbols
                                                : !strcmp(key, "places") ? cells->places
                                                                         : NULL};
    if (holder.list)
        json_stream_array(stream, hold, &holder);
    else
        json_stream_skip(stream);
}

bool saved_cells_read(struct saved_cells *cells, struct json_stream *stream, size_t run)
{
    json_array_clear(cells->symbols);
    json_array_clear(cells->places);
    json_stream_object(stream, read_member, cells);
    if (!json_array_size(cells->symbols))
        input_fail(cells->input, "a function has no \"symbols\" in the run %s",
                   cells->reading->runs.at[run].label);
    add_all_rows(cells, run);
    return json_array_size(cells->places);
}
