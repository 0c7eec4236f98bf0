/* Stores each symbol, module, source position, loop and place once. All texts are valid UTF-8. */
#pragma once

#include "base/map.h"
#include "base/text.h"
#include "model/places.h"

#define NO_MODULE 0

/* A place is listed as a copy of its symbol with `place` set, so that a place can have rows too. */
struct symbol {
    const char *name;
    const struct source *source; /* The symbol starts on this line, which may be NULL. */
    uint32_t length;
    uint32_t module;
    const struct place *place; /* `place` is NULL if the entry is a whole symbol. */
};

struct symbols {
    struct pool *pool;
    VEC(struct symbol) list;
    string_list modules; /* The name at NO_MODULE is NULL. */
    VEC(const struct source *) sources;
    VEC(struct loop *) loops;
    struct map by_identity, modules_by_name, places_by_identity, sources_by_spelling,
        loops_by_identity;
    struct text key; /* One buffer is reused to build the keys of sources, loops and places. */
    size_t indexed;  /* Appended symbols from this index on are not yet in `by_identity`. */
};

struct symbols *symbols_new(struct pool *parent);
uint32_t symbols_module(struct symbols *symbols, struct span name);

/* Finds or adds a source position such as "a.c:12". Returns NULL for an empty text. */
const struct source *symbols_source(struct symbols *symbols, struct span spelling);
/* Finds or adds one line of a file, without its directory. Line 0 or an empty path gives NULL. */
const struct source *symbols_source_line(struct symbols *symbols, struct span path, uint32_t line);
/* Finds or adds a set of lines, after sorting and joining the ranges in place. */
const struct source *symbols_source_set(struct symbols *symbols, source_range_list *ranges);

/* Returns the index of the symbol with this name, module and source, adding it if it is new. */
uint32_t symbols_add(struct symbols *symbols, struct span name, uint32_t module,
                     struct span source);
/* Adds a symbol without looking for it first, which is faster for formats that list each once. */
uint32_t symbols_append(struct symbols *symbols, struct span name, uint32_t module,
                        struct span source);
/*
 * Finds an equal loop, or adds a copy. The loop's sources and parent must come from this table. If
 * the equal loop has no listing of instructions yet, it gets a copy of the given loop's.
 */
const struct loop *symbols_add_loop(struct symbols *symbols, const struct loop *loop);
/* Finds an equal place, or adds a copy. Its sources and its loop must come from this table. */
uint32_t symbols_add_place(struct symbols *symbols, const struct place *place);

/* Copies another table into this one, and returns the new index of each of its symbols. */
uint32_t *symbols_import(struct symbols *symbols, const struct symbols *others,
                         struct pool *scratch);
/* Copies only another table's modules, and returns the new index of each module. */
uint32_t *symbols_import_modules(struct symbols *symbols, const struct symbols *others,
                                 struct pool *scratch);

/* Returns the symbol that a place is a part of. A whole symbol is returned unchanged. */
static inline uint32_t symbols_whole(const struct symbols *symbols, uint32_t symbol)
{
    const struct place *place = symbols->list.at[symbol].place;
    return place ? place->whole : symbol;
}

/* Frees the largest lookup tables, to save memory once no more symbols will be added. */
void symbols_seal(struct symbols *symbols);

static inline struct span symbol_name(const struct symbol *symbol)
{
    return (struct span){symbol->name, symbol->length};
}
