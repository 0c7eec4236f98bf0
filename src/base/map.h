/* Provides a hash map from keys to 32-bit values. The map keeps its own copy of each key. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define NO_INDEX UINT32_MAX

/* A map's key consists of up to two texts and a number. The key_ functions below build keys. */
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

/*
 * Returns a pointer to the key's value, after adding the key with the value `initial` if it was
 * missing. The pointer is valid until the next insertion.
 */
uint32_t *map_insert(struct pool *pool, struct map *map, struct key key, size_t initial);

/* Adds a key to a map that is used as a set, and tells whether the key is new. */
bool map_add(struct pool *pool, struct map *map, struct key key);

/*
 * Returns `name` the first time that it is given, and a numbered name after that: with the
 * separator " #", the second "gcc" becomes "gcc #2". The map `uses` counts the names given so far.
 */
const char *map_unique_name(struct pool *pool, struct map *uses, const char *name,
                            const char *separator);

void map_reserve(struct pool *pool, struct map *map, size_t count);

/* Empties the map, and frees its memory without waiting for the pool to be freed. */
void map_clear(struct pool *pool, struct map *map);
