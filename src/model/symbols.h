/* The symbols that profiles mention, as valid UTF-8. */
#pragma once

#include "base/map.h"
#include "base/vec.h"

#define NO_MODULE 0

struct symbol {
    const char *name;
    const char *source; /* "file:line", or NULL */
    uint32_t length;
    uint32_t module;
};

struct symbols {
    struct pool *pool;
    VEC(struct symbol) list;
    string_list modules; /* NULL at NO_MODULE */
    struct map by_identity, modules_by_name;
    size_t indexed; /* how many of the list are in by_identity */
};

struct symbols *symbols_new(struct pool *parent);
uint32_t symbols_module(struct symbols *symbols, struct span name);
/* Finds the symbol, or adds it. */
uint32_t symbols_add(struct symbols *symbols, struct span name, uint32_t module,
                     struct span source);
/* Saves the search, for a table that has a row per symbol. One that is listed twice stays two. */
uint32_t symbols_append(struct symbols *symbols, struct span name, uint32_t module,
                        struct span source);
/* Frees what only adding needs. */
void symbols_seal(struct symbols *symbols);

static inline struct span symbol_name(const struct symbol *symbol)
{
    return (struct span){symbol->name, symbol->length};
}
