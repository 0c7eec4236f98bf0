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

static struct key identity(struct span name, uint32_t module, struct span source)
{
    return (struct key){name, source, module};
}

uint32_t symbols_add(struct symbols *symbols, struct span name, uint32_t module, struct span source)
{
    struct pool *pool = symbols->pool;
    for (; symbols->indexed < symbols->list.count; symbols->indexed++) {
        const struct symbol *symbol = &symbols->list.at[symbols->indexed];
        if (!symbol->place)
            map_insert(pool, &symbols->by_identity,
                       identity(symbol_name(symbol), symbol->module,
                                span_of(source_spelling(symbol->source))),
                       symbols->indexed);
    }
    name = text_escape(pool, name, ESCAPE_INVALID);
    uint32_t id = *map_insert(pool, &symbols->by_identity, identity(name, module, source),
                              symbols->list.count);
    if (id == symbols->list.count)
        symbols->indexed = symbols_append(symbols, name, module, source) + 1;
    return id;
}

static void append_number(struct text *key, uint64_t number)
{
    text_append(key, KEY_BYTES(number).text);
}

/* Starts the key of a loop or a place with the members that both have. */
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

static const struct inlined_call *copy_calls(struct pool *pool, const struct inlined_call *calls,
                                             size_t count)
{
    return count
               ? memcpy(POOL_ARRAY(pool, struct inlined_call, count), calls, count * sizeof *calls)
               : NULL;
}

static loop_listing copy_listing(struct pool *pool, const loop_listing *listing)
{
    loop_listing copy = {0};
    VEC_EACH (instruction, *listing)
        VEC_PUSH(pool, copy,
                 (struct listed_instruction){instruction->line,
                                             text_keep(pool, span_of(instruction->text))});
    return copy;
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
        copy->calls = copy_calls(pool, loop->calls, loop->call_count);
        copy->callees = (string_list){0};
        VEC_EACH (callee, loop->callees)
            VEC_PUSH(pool, copy->callees, text_keep(pool, span_of(*callee)));
        copy->listing = (loop_listing){0};
        VEC_PUSH(pool, symbols->loops, copy);
    }
    if (!symbols->loops.at[at]->listing.count)
        symbols->loops.at[at]->listing = copy_listing(pool, &loop->listing);
    return symbols->loops.at[at];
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

struct import {
    struct symbols *symbols;
    struct pool *scratch;
    uint32_t *ids;       /* Each symbol of the other table has this index in ours. */
    struct map loop_ids; /* This maps a loop of the other table to an index in `loops`. */
    VEC(const struct loop *) loops;
    VEC(struct inlined_call) calls;
};

static const struct source *import_source(const struct import *import, const struct source *source)
{
    return symbols_source(import->symbols, span_of(source_spelling(source)));
}

/* The result is good until the next call. */
static const struct inlined_call *import_calls(struct import *import,
                                               const struct inlined_call *calls, size_t count)
{
    import->calls.count = 0;
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(import->scratch, import->calls,
                 (struct inlined_call){import->ids[calls[i].symbol],
                                       import_source(import, calls[i].source)});
    return import->calls.at;
}

static const struct loop *imported_loop(const struct import *import, const struct loop *loop)
{
    uint32_t at = map_get(&import->loop_ids, key_number((uintptr_t)loop));
    return at < import->loops.count ? import->loops.at[at] : NULL;
}

static void import_loop(struct import *import, const struct loop *original)
{
    struct loop loop = *original;
    loop.parent = imported_loop(import, loop.parent);
    loop.lines = import_source(import, loop.lines);
    loop.calls = import_calls(import, loop.calls, loop.call_count);
    map_insert(import->scratch, &import->loop_ids, key_number((uintptr_t)original),
               import->loops.count);
    VEC_PUSH(import->scratch, import->loops, symbols_add_loop(import->symbols, &loop));
}

static uint32_t import_place(struct import *import, struct place place)
{
    place.whole = import->ids[place.whole];
    place.source = import_source(import, place.source);
    place.calls = import_calls(import, place.calls, place.call_count);
    place.loop = imported_loop(import, place.loop);
    return symbols_add_place(import->symbols, &place);
}

uint32_t *symbols_import(struct symbols *symbols, const struct symbols *others,
                         struct pool *scratch)
{
    uint32_t *modules = symbols_import_modules(symbols, others, scratch);
    struct import import = {.symbols = symbols,
                            .scratch = scratch,
                            .ids = POOL_ARRAY(scratch, uint32_t, others->list.count)};
    /* Loops refer to symbols and to earlier loops, and places refer to both. */
    VEC_EACH (symbol, others->list)
        if (!symbol->place)
            import.ids[symbol - others->list.at] =
                symbols_add(symbols, symbol_name(symbol), modules[symbol->module],
                            span_of(source_spelling(symbol->source)));
    VEC_EACH (loop, others->loops)
        import_loop(&import, *loop);
    VEC_EACH (symbol, others->list)
        if (symbol->place)
            import.ids[symbol - others->list.at] = import_place(&import, *symbol->place);
    return import.ids;
}

void symbols_seal(struct symbols *symbols)
{
    map_clear(symbols->pool, &symbols->places_by_identity);
    map_clear(symbols->pool, &symbols->by_identity);
    symbols->indexed = 0;
}
