#include "write/json_symbols.h"

/*
 * A JIT makes new symbols in every repeat, so a value for each repeat would be mostly null. A
 * symbol that is in fewer than one repeat out of this many lists only the repeats that have it.
 */
enum {
    SPARSE_ONE_IN = 32
};

void json_write_values(const struct symbol_writer *w, struct cell cell,
                       double (*value_of)(struct cell, enum metric))
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (w->e->basis.has_metric[metric])
            json_write_figure(w->tree, metrics[metric].key, value_of(cell, metric));
}

static void write_repeat(const struct symbol_writer *w, struct cell cell, size_t repeat,
                         bool is_numbered)
{
    json_open(w->tree, NULL, '{');
    json_write_figure(w->tree, "repeat", is_numbered ? (double)repeat : ABSENT);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (w->e->basis.has_metric[metric])
            json_write_figure(w->tree, metrics[metric].key,
                              cell_value_in_repeat(cell, repeat, metric));
    json_close(w->tree, '}');
}

static void write_repeats(const struct symbol_writer *w, struct cell cell)
{
    bool is_sparse = cell.count * SPARSE_ONE_IN < cell.run->repeats.count;
    json_open(w->tree, is_sparse ? "sparse_repeats" : "repeats", '[');
    for (size_t i = 0; is_sparse && i < cell.count; i++)
        if (!i || cell.references[i].repeat != cell.references[i - 1].repeat)
            write_repeat(w, cell, cell.references[i].repeat, true);
    for (size_t repeat = 0; !is_sparse && repeat < cell.run->repeats.count; repeat++) {
        if (cell_of_repeat(cell, repeat).count)
            write_repeat(w, cell, repeat, false);
        else
            json_write_null(w->tree);
    }
    json_close(w->tree, ']');
}

/* Writes the tree's root, which describes a symbol or a place, together with its figures. */
static void write_with_figures(const struct symbol_writer *w, struct cell cell)
{
    json_open(w->tree, NULL, '{');
    json_write_members(w->tree);
    /* The parts of a symbol keep their sign, so that they add up to it when they are read back. */
    json_write_values(w, cell, cell_signed_value);
    if (cell.run->repeats.count > 1)
        write_repeats(w, cell);
    json_close(w->tree, '}');
}

static json_t *name_symbol(const struct symbol_writer *w, json_t *entry,
                           const struct symbol *symbol)
{
    json_put_text(w->tree, entry, "name", symbol->name);
    json_put_text(w->tree, entry, "module", w->e->symbols->modules.at[symbol->module]);
    json_offer_text(w->tree, entry, "source", source_spelling(symbol->source));
    return entry;
}

json_t *json_put_symbol(const struct symbol_writer *w, json_t *list, const struct symbol *symbol)
{
    return name_symbol(w, json_put(w->tree, list, NULL, json_object()), symbol);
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
        if (!loop->is_decoded || !loop_features[feature].is_often_zero ||
            loop->features[feature] != 0)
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

static void list_loops_of(struct symbol_writer *w, struct cell cell)
{
    cell_places(w->pool, w->e, cell, &w->places);
    VEC_EACH (entry, w->places.list) {
        const struct place *place = entry->symbol->place;
        if (place && place->loop && place->loop->is_decoded)
            list_loop(w, place->loop);
    }
}

void json_number_loops(struct symbol_writer *w, const row_list *rows)
{
    for (size_t i = 0; w->e->symbols->loops.count && i < rows->count; i++)
        for (struct cell cell = {0}; cell_next(w->e, rows->at[i], &cell);)
            list_loops_of(w, cell);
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

/* What lies in none of a symbol's places is listed too, as a place with no description. */
static void write_places(struct symbol_writer *w)
{
    bool is_open = false;
    for (size_t i = 0; i < w->symbols.list.count; i++) {
        cell_places(w->pool, w->e, w->symbols.list.at[i].cell, &w->places);
        if (w->places.list.count == 1 && !w->places.list.at[0].symbol->place)
            continue;
        if (!is_open)
            json_open(w->tree, "places", '[');
        is_open = true;
        VEC_EACH (place, w->places.list) {
            json_t *entry = json_start(w->tree, json_object());
            json_put_number(w->tree, entry, "symbol", (double)i);
            if (place->symbol->place)
                json_describe_place(w, entry, place->symbol->place);
            write_with_figures(w, place->cell);
        }
    }
    if (is_open)
        json_close(w->tree, ']');
}

void json_write_symbols(struct symbol_writer *w, struct cell cell)
{
    cell_symbols(w->pool, w->e, cell, &w->symbols);
    json_open(w->tree, "symbols", '[');
    VEC_EACH (symbol, w->symbols.list) {
        name_symbol(w, json_start(w->tree, json_object()), symbol->symbol);
        write_with_figures(w, symbol->cell);
    }
    json_close(w->tree, ']');
    write_places(w);
}
