#include "model/symbols.h"

struct symbols *symbols_new(struct pool *parent)
{
    struct pool *pool = pool_child(parent);
    struct symbols *symbols = POOL_NEW(pool, struct symbols);
    symbols->pool = symbols->key.pool = pool;
    symbols_module(symbols, NO_SPAN);
    return symbols;
}

uint32_t symbols_module(struct symbols *symbols, struct span name)
{
    size_t count = symbols->modules.count;
    uint32_t id = *map_insert(symbols->pool, &symbols->modules_by_name, key_text(name), count);
    if (id == count)
        VEC_PUSH(symbols->pool, symbols->modules, text_keep(symbols->pool, name));
    return id;
}

const struct source *symbols_source(struct symbols *symbols, struct span spelling)
{
    if (!spelling.length)
        return NULL;
    struct pool *pool = symbols->pool;
    size_t count = symbols->sources.count;
    uint32_t at = *map_insert(pool, &symbols->sources_by_spelling, key_text(spelling), count);
    if (at == count)
        VEC_PUSH(pool, symbols->sources, source_parse(pool, text_keep(pool, spelling)));
    return symbols->sources.at[at];
}

static struct text *empty_key(struct symbols *symbols)
{
    symbols->key.bytes.count = 0;
    return &symbols->key;
}

const struct source *symbols_source_line(struct symbols *symbols, struct span path, uint32_t line)
{
    if (!path.length || !line)
        return NULL;
    struct text *spelling = empty_key(symbols);
    text_printf(spelling, "%.*s:%u", SPAN_ARGS(span_base_name(path)), line);
    return symbols_source(symbols, text_span(spelling));
}

const struct source *symbols_source_set(struct symbols *symbols, source_range_list *ranges)
{
    struct text *spelling = empty_key(symbols);
    source_ranges_join(ranges, 0);
    VEC_EACH (range, *ranges)
        text_printf(spelling, "%s%.*s:%u-%u", range == ranges->at ? "" : ",",
                    SPAN_ARGS(range->file), range->first, range->last);
    return symbols_source(symbols, text_span(spelling));
}

uint32_t symbols_append(struct symbols *symbols, struct span name, uint32_t module,
                        struct span source)
{
    struct pool *pool = symbols->pool;
    name = text_escape(pool, name, ESCAPE_INVALID);
    VEC_PUSH(pool, symbols->list,
             (struct symbol){pool_copy(pool, name.at, name.length), symbols_source(symbols, source),
                             (uint32_t)name.length, module, NULL});
    return (uint32_t)symbols->list.count - 1;
}

uint32_t symbols_add(struct symbols *symbols, struct span name, uint32_t module, struct span source)
{
    struct pool *pool = symbols->pool;
    for (; symbols->indexed < symbols->list.count; symbols->indexed++) {
        const struct symbol *symbol = &symbols->list.at[symbols->indexed];
        if (!symbol->place)
            map_insert(pool, &symbols->by_identity,
                       (struct key){symbol_name(symbol), span_of(source_spelling(symbol->source)),
                                    symbol->module},
                       symbols->indexed);
    }
    name = text_escape(pool, name, ESCAPE_INVALID);
    uint32_t id = *map_insert(pool, &symbols->by_identity, (struct key){name, source, module},
                              symbols->list.count);
    if (id == symbols->list.count)
        symbols->indexed = symbols_append(symbols, name, module, source) + 1;
    return id;
}

static void append_number(struct text *key, uint64_t number)
{
    text_append(key, KEY_BYTES(number).text);
}

/*
 * Starts the map key by which an equal loop or place is found. The table stores each source and
 * each loop once, so the key can hold their addresses and not their contents.
 */
static struct text *start_key(struct symbols *symbols, const struct source *source,
                              const struct inlined_call *calls, size_t count,
                              const struct loop *loop)
{
    struct text *key = empty_key(symbols);
    append_number(key, (uintptr_t)source);
    append_number(key, (uintptr_t)loop);
    for (size_t i = 0; i < count; i++) {
        append_number(key, calls[i].symbol);
        append_number(key, (uintptr_t)calls[i].source);
    }
    return key;
}

static struct inlined_call *copy_calls(struct pool *pool, const struct inlined_call *calls,
                                       size_t count)
{
    return count
               ? memcpy(POOL_ARRAY(pool, struct inlined_call, count), calls, count * sizeof *calls)
               : NULL;
}

const struct loop *symbols_add_loop(struct symbols *symbols, const struct loop *loop)
{
    struct pool *pool = symbols->pool;
    struct text *key = start_key(symbols, loop->lines, loop->calls, loop->call_count, loop->parent);
    text_append(key, KEY_BYTES(loop->id).text);
    text_append(key, KEY_BYTES(loop->features).text);
    VEC_EACH (callee, loop->callees)
        text_printf(key, "%s ", *callee);
    uint32_t at = *map_insert(pool, &symbols->loops_by_identity,
                              key_numbered(text_span(key), loop->is_decoded), symbols->loops.count);
    if (at == symbols->loops.count) {
        struct loop *copy = POOL_NEW(pool, struct loop);
        *copy = *loop;
        copy->index = at;
        copy->calls = copy_calls(pool, loop->calls, loop->call_count);
        copy->callees = (string_list){0};
        VEC_EACH (callee, loop->callees)
            VEC_PUSH(pool, copy->callees, text_keep(pool, span_of(*callee)));
        copy->listing = (loop_listing){0};
        VEC_PUSH(pool, symbols->loops, copy);
    }
    struct loop *kept = symbols->loops.at[at];
    if (!kept->listing.count)
        VEC_EACH (instruction, loop->listing)
            VEC_PUSH(pool, kept->listing,
                     (struct listed_instruction){instruction->line,
                                                 text_keep(pool, span_of(instruction->text))});
    return kept;
}

uint32_t symbols_add_place(struct symbols *symbols, const struct place *place)
{
    struct pool *pool = symbols->pool;
    struct text *key =
        start_key(symbols, place->source, place->calls, place->call_count, place->loop);
    uint32_t id = *map_insert(pool, &symbols->places_by_identity,
                              key_numbered(text_span(key), place->whole), symbols->list.count);
    if (id == symbols->list.count) {
        struct place *copy = POOL_NEW(pool, struct place);
        *copy = *place;
        copy->calls = copy_calls(pool, place->calls, place->call_count);
        struct symbol symbol = symbols->list.at[place->whole];
        symbol.place = copy;
        VEC_PUSH(pool, symbols->list, symbol);
    }
    return id;
}

uint32_t *symbols_import_modules(struct symbols *symbols, const struct symbols *others,
                                 struct pool *scratch)
{
    uint32_t *modules = POOL_ARRAY(scratch, uint32_t, others->modules.count);
    for (size_t i = 0; i < others->modules.count; i++)
        modules[i] = symbols_module(symbols, span_of(others->modules.at[i]));
    return modules;
}

static const struct source *import_source(struct symbols *symbols, const struct source *source)
{
    return symbols_source(symbols, span_of(source_spelling(source)));
}

static const struct inlined_call *import_calls(struct symbols *symbols, struct pool *scratch,
                                               const uint32_t *ids,
                                               const struct inlined_call *calls, size_t count)
{
    struct inlined_call *copy = copy_calls(scratch, calls, count);
    for (size_t i = 0; i < count; i++)
        copy[i] =
            (struct inlined_call){ids[calls[i].symbol], import_source(symbols, calls[i].source)};
    return copy;
}

uint32_t *symbols_import(struct symbols *symbols, const struct symbols *others,
                         struct pool *scratch)
{
    uint32_t *modules = symbols_import_modules(symbols, others, scratch);
    uint32_t *ids = POOL_ARRAY(scratch, uint32_t, others->list.count);
    const struct loop **loops = POOL_ARRAY(scratch, const struct loop *, others->loops.count);
    /* Loops refer to symbols and to earlier loops, and places refer to both, hence this order. */
    VEC_EACH (symbol, others->list)
        if (!symbol->place)
            ids[symbol - others->list.at] =
                symbols_add(symbols, symbol_name(symbol), modules[symbol->module],
                            span_of(source_spelling(symbol->source)));
    for (size_t i = 0; i < others->loops.count; i++) {
        struct loop loop = *others->loops.at[i];
        loop.parent = loop.parent ? loops[loop.parent->index] : NULL;
        loop.lines = import_source(symbols, loop.lines);
        loop.calls = import_calls(symbols, scratch, ids, loop.calls, loop.call_count);
        loops[i] = symbols_add_loop(symbols, &loop);
    }
    VEC_EACH (symbol, others->list) {
        if (!symbol->place)
            continue;
        struct place place = *symbol->place;
        place.whole = ids[place.whole];
        place.source = import_source(symbols, place.source);
        place.calls = import_calls(symbols, scratch, ids, place.calls, place.call_count);
        place.loop = place.loop ? loops[place.loop->index] : NULL;
        ids[symbol - others->list.at] = symbols_add_place(symbols, &place);
    }
    return ids;
}

void symbols_seal(struct symbols *symbols)
{
    map_clear(symbols->pool, &symbols->places_by_identity);
    map_clear(symbols->pool, &symbols->by_identity);
    symbols->indexed = 0;
}
