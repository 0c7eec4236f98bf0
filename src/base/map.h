/* A hash map from keys to indices. It keeps a copy of each key, and compares keys in full. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define NO_INDEX UINT32_MAX

/* A key has up to two texts and a number. Make one with the key_ functions. */
struct key {
    struct span text, more;
    uint64_t number;
};

static inline struct key key_text(struct span text)
{
    return (struct key){text, NO_SPAN, 0};
}

static inline struct key key_string(const char *text)
{
    return key_text(span_of(text));
}

static inline struct key key_texts(struct span text, struct span more)
{
    return (struct key){text, more, 0};
}

static inline struct key key_numbered(struct span text, uint64_t number)
{
    return (struct key){text, NO_SPAN, number};
}

static inline struct key key_number(uint64_t number)
{
    return key_numbered(NO_SPAN, number);
}

static inline struct key key_pair(uint32_t first, uint32_t second)
{
    return key_number((uint64_t)first << 32 | second);
}

/* Uses the bytes of an object as a key. The object must have no padding. */
#define KEY_BYTES(object) key_text((struct span){(const char *)&(object), sizeof(object)})

/* A record stores a key and its value. The key's two texts follow it in memory. */
struct map_record {
    uint64_t number;
    uint32_t text_length, more_length, value;
    char bytes[];
};

struct map_slot {
    uint32_t hash;
    uint32_t record; /* The record starts here in `records`, counted from 1. An empty slot has 0. */
};

/* A zeroed map is empty. */
struct map {
    struct map_slot *slots;
    uint64_t *records;
    size_t count, mask, records_used, records_capacity;
};

static inline uint64_t hash_span(struct span text)
{
    return XXH3_64bits(text.at, text.length);
}

/* Returns the key's value, or NO_INDEX if the key is not there. */
uint32_t map_get(const struct map *map, struct key key);

/* Finds the key's value, or adds it as `fresh`. The pointer is valid until the next insertion. */
uint32_t *map_insert(struct pool *pool, struct map *map, struct key key, size_t fresh);

/* Adds a key to a map that is used as a set, and tells whether the key is new. */
bool map_add(struct pool *pool, struct map *map, struct key key);

/* Numbers a name that `uses` has seen before, as in "gcc #2", where `joint` is " #". */
const char *map_unique_name(struct pool *pool, struct map *uses, const char *name,
                            const char *joint);

void map_reserve(struct pool *pool, struct map *map, size_t count);

/* Frees its memory before the pool does, and leaves it empty. */
void map_clear(struct pool *pool, struct map *map);
