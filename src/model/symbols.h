/* The symbols that profiles mention, and the places within them, as valid UTF-8. */
#pragma once

#include "base/map.h"
#include "base/text.h"
#include "model/places.h"

#define NO_MODULE 0

/* A place is listed as a copy of its symbol, with `place` set, so that it can have rows too. */
struct symbol {
    const char *name;
    const struct source *source; /* This is the line that it starts on, or NULL. */
    uint32_t length;
    uint32_t module;
    const struct place *place; /* A whole symbol has NULL. */
};

struct symbols {
    struct pool *pool;
    VEC(struct symbol) list;
    string_list modules; /* The name at NO_MODULE is NULL. */
    VEC(const struct source *) sources;
    VEC(struct loop *) loops;
    struct map by_identity, modules_by_name, places_by_identity, sources_by_spelling,
        loops_by_identity;
    struct text key; /* The key of a source, a loop or a place is built here. */
    size_t indexed;  /* This many symbols have been entered in `by_identity`. */
};

struct symbols *symbols_new(struct pool *parent);
uint32_t symbols_module(struct symbols *symbols, struct span name);

/* Finds the source that is spelt so, or adds it. Returns NULL for an empty spelling. */
const struct source *symbols_source(struct symbols *symbols, struct span spelling);
/* Finds or adds one line of a file, without the file's directory. Returns NULL for line 0. */
const struct source *symbols_source_line(struct symbols *symbols, struct span path, uint32_t line);
/* Finds or adds a set of lines. It sorts and joins the ranges in place. */
const struct source *symbols_source_set(struct symbols *symbols, source_range_list *ranges);

/* Finds the symbol, or adds it. */
uint32_t symbols_add(struct symbols *symbols, struct span name, uint32_t module,
                     struct span source);
/* Adds the symbol without a search, for formats that list each symbol once. */
uint32_t symbols_append(struct symbols *symbols, struct span name, uint32_t module,
                        struct span source);
/*
 * Finds the loop, or adds a copy of it. Its sources and its parent must come from this table. A
 * loop that was added without a listing gets this one's.
 */
const struct loop *symbols_add_loop(struct symbols *symbols, const struct loop *loop);
/* Finds the place, or adds a copy of it. Its sources and its loop must come from this table. */
uint32_t symbols_add_place(struct symbols *symbols, const struct place *place);

/* Adds all of `others`, and returns the index that each of them has here. */
uint32_t *symbols_import(struct symbols *symbols, const struct symbols *others,
                         struct pool *scratch);
/* Adds only their modules, and returns the index that each module has here. */
uint32_t *symbols_import_modules(struct symbols *symbols, const struct symbols *others,
                                 struct pool *scratch);

/* The symbol that a place is a part of, or the symbol itself. */
static inline uint32_t symbols_whole(const struct symbols *symbols, uint32_t symbol)
{
    const struct place *place = symbols->list.at[symbol].place;
    return place ? place->whole : symbol;
}

/* Frees the indexes, once nothing more will be added. */
void symbols_seal(struct symbols *symbols);

static inline struct span symbol_name(const struct symbol *symbol)
{
    return (struct span){symbol->name, symbol->length};
}
