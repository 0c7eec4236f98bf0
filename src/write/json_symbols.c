#include "write/json_symbols.h"

void json_put_values(const struct symbol_writer *w, json_t *object, struct cell cell)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (w->e->basis.has_metric[metric])
            json_offer_number(w->tree, object, metrics[metric].key, cell_value(cell, metric));
}

static void put_figures(const struct symbol_writer *w, json_t *entry, struct cell cell)
{
    /* The parts of a symbol keep their sign, so that they add up to it when they are read back. */
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (w->e->basis.has_metric[metric])
            json_offer_number(w->tree, entry, metrics[metric].key, cell_signed_value(cell, metric));
    if (cell.run->repeats.count == 1)
        return;
    json_t *repeats = json_put(w->tree, entry, "repeats", json_array());
    for (size_t repeat = 0; repeat < cell.run->repeats.count; repeat++) {
        bool present = cell_of_repeat(cell, repeat).count;
        json_t *object = json_put(w->tree, repeats, NULL, present ? json_object() : json_null());
        for (enum metric metric = 0; present && metric < METRIC_COUNT; metric++)
            if (w->e->basis.has_metric[metric])
                json_offer_number(w->tree, object, metrics[metric].key,
                                  cell_value_in_repeat(cell, repeat, metric));
    }
}

json_t *json_put_symbol(const struct symbol_writer *w, json_t *list, const struct symbol *symbol)
{
    json_t *entry = json_put(w->tree, list, NULL, json_object());
    json_put_text(w->tree, entry, "name", symbol->name);
    json_put_text(w->tree, entry, "module", w->e->symbols->modules.at[symbol->module]);
    json_offer_text(w->tree, entry, "source", source_spelling(symbol->source));
    return entry;
}

static void put_calls(const struct symbol_writer *w, json_t *entry,
                      const struct inlined_call *calls, size_t count)
{
    json_t *list = count ? json_put(w->tree, entry, "inlined", json_array()) : NULL;
    for (size_t i = 0; i < count; i++)
        json_offer_text(w->tree, json_put_symbol(w, list, &w->e->symbols->list.at[calls[i].symbol]),
                        "line", source_spelling(calls[i].source));
}

static void put_loop(const struct symbol_writer *w, json_t *object, const struct loop *loop)
{
    json_offer_number(w->tree, object, "id", loop->id);
    for (enum loop_feature feature = 0; feature < LOOP_FEATURE_COUNT; feature++)
        json_offer_number(w->tree, object, loop_features[feature].key, loop->features[feature]);
}

static void put_code(const struct symbol_writer *w, json_t *entry, const struct loop *loop)
{
    json_t *callees = loop->callees.count ? json_put(w->tree, entry, "calls", json_array()) : NULL;
    VEC_EACH (callee, loop->callees)
        json_put_text(w->tree, callees, NULL, *callee);
    json_t *code = loop->listing.count ? json_put(w->tree, entry, "code", json_array()) : NULL;
    VEC_EACH (instruction, loop->listing) {
        json_t *pair = json_put(w->tree, code, NULL, json_array());
        json_put_number(w->tree, pair, NULL, instruction->line);
        json_put_text(w->tree, pair, NULL, instruction->text);
    }
}

static uint32_t loop_index(const struct symbol_writer *w, const struct loop *loop)
{
    return map_get(&w->loop_indexes, key_number((uintptr_t)loop));
}

/* Adds the loop to those that "loops" will list, after the loops around it. */
static uint32_t list_loop(struct symbol_writer *w, const struct loop *loop)
{
    while (loop_index(w, loop) == NO_INDEX) {
        const struct loop *outer = loop;
        while (outer->parent && loop_index(w, outer->parent) == NO_INDEX)
            outer = outer->parent;
        map_insert(w->pool, &w->loop_indexes, key_number((uintptr_t)outer), w->loops.count);
        VEC_PUSH(w->pool, w->loops, outer);
    }
    return loop_index(w, loop);
}

void json_describe_place(struct symbol_writer *w, json_t *entry, const struct place *place)
{
    const struct loop *loop = place->loop;
    bool is_whole_loop = loop && !loop->is_decoded;
    json_offer_text(w->tree, entry, "source",
                    source_spelling(is_whole_loop ? loop->lines : place->source));
    put_calls(w, entry, place->calls, place->call_count);
    if (is_whole_loop)
        put_loop(w, json_put(w->tree, entry, "loop", json_object()), loop);
    else if (loop)
        json_put_number(w->tree, entry, "in_loop", list_loop(w, loop));
}

void json_write_loops(struct output *out, const struct symbol_writer *w)
{
    for (size_t i = 0; i < w->loops.count; i++) {
        const struct loop *loop = w->loops.at[i];
        json_t *entry = json_start(w->tree, json_object());
        json_offer_text(w->tree, entry, "source", source_spelling(loop->lines));
        put_calls(w, entry, loop->calls, loop->call_count);
        if (loop->parent)
            json_put_number(w->tree, entry, "parent", loop_index(w, loop->parent));
        put_loop(w, entry, loop);
        put_code(w, entry, loop);
        output_text(out, i ? ",\n  " : ",\n \"loops\":[\n  ");
        json_flush(w->tree);
    }
    output_text(out, w->loops.count ? "]" : "");
}

/* What lies in none of the symbol's places is listed too, as a place with no description. */
static void put_places(struct symbol_writer *w, json_t *object, size_t symbol_index)
{
    cell_places(w->pool, w->e, w->symbols.list.at[symbol_index].cell, &w->places);
    if (w->places.list.count == 1 && !w->places.list.at[0].symbol->place)
        return;
    json_t *list = json_object_get(object, "places");
    list = list ? list : json_put(w->tree, object, "places", json_array());
    VEC_EACH (place, w->places.list) {
        json_t *entry = json_put(w->tree, list, NULL, json_object());
        json_put_number(w->tree, entry, "symbol", (double)symbol_index);
        if (place->symbol->place)
            json_describe_place(w, entry, place->symbol->place);
        put_figures(w, entry, place->cell);
    }
}

void json_put_symbols(struct symbol_writer *w, json_t *object, struct cell cell)
{
    json_t *list = json_put(w->tree, object, "symbols", json_array());
    cell_symbols(w->pool, w->e, cell, &w->symbols);
    for (size_t i = 0; i < w->symbols.list.count; i++) {
        put_figures(w, json_put_symbol(w, list, w->symbols.list.at[i].symbol),
                    w->symbols.list.at[i].cell);
        put_places(w, object, i);
    }
}
