#include "model/symbols.h"

#include "base/text.h"

struct symbols *symbols_new(struct pool *parent)
{
    struct pool *pool = pool_child(parent);
    struct symbols *symbols = POOL_NEW(pool, struct symbols);
    symbols->pool = pool;
    symbols_module(symbols, NO_SPAN);
    return symbols;
}

uint32_t symbols_module(struct symbols *symbols, struct span name)
{
    size_t count = symbols->modules.count;
    uint32_t id = *map_insert(symbols->pool, &symbols->modules_by_name, hash_span(name), count);
    if (id == count)
        VEC_PUSH(symbols->pool, symbols->modules, text_keep(symbols->pool, name));
    return id;
}

uint32_t symbols_add(struct symbols *symbols, struct span name, uint32_t module, struct span source)
{
    struct pool *pool = symbols->pool;
    name = text_escape(pool, name, ESCAPE_INVALID);
    uint64_t place = source.length ? hash_pair(hash_span(source), module) : module;
    size_t count = symbols->list.count;
    uint32_t id =
        *map_insert(pool, &symbols->by_identity, hash_pair(hash_span(name), place), count);
    if (id == count)
        VEC_PUSH(pool, symbols->list,
                 (struct symbol){pool_copy(pool, name.at, name.length), text_keep(pool, source),
                                 (uint32_t)name.length, module});
    return id;
}

void symbols_seal(struct symbols *symbols)
{
    pool_resize(symbols->pool, symbols->by_identity.slots, 0, 0);
    symbols->by_identity = (struct map){0};
}
