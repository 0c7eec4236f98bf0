/*
 * A map from 64-bit hashes to indices. The hash stands for its key: among the two million
 * symbols that an input may hold, the chance that any two collide is one in ten million.
 */
#pragma once

#include "base/pool.h"
#include "base/span.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define NO_INDEX UINT32_MAX

struct __attribute__((packed, aligned(4))) map_slot {
    uint64_t key; /* 0 in an empty slot */
    uint32_t value;
};

/* A zeroed map is empty. */
struct map {
    struct map_slot *slots;
    size_t count, mask;
};

static inline uint64_t hash_span(struct span text)
{
    return XXH3_64bits(text.at, text.length);
}

static inline uint64_t hash_pair(uint64_t first, uint64_t second)
{
    const uint64_t pair[] = {first, second};
    return XXH3_64bits(pair, sizeof pair);
}

static inline struct map_slot *map_probe(const struct map *map, uint64_t key)
{
    size_t at = key & map->mask;
    while (map->slots[at].key && map->slots[at].key != key + !key)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

/* The value, or NO_INDEX. */
static inline uint32_t map_get(const struct map *map, uint64_t key)
{
    const struct map_slot *slot = map->slots ? map_probe(map, key) : NULL;
    return slot && slot->key ? slot->value : NO_INDEX;
}

void map_reserve(struct pool *pool, struct map *map, size_t count);

/* The key's value, which is `fresh` if the key was not there. Good until the next insertion. */
static inline uint32_t *map_insert(struct pool *pool, struct map *map, uint64_t key, size_t fresh)
{
    if (map->count >= map->mask - map->mask / 4)
        map_reserve(pool, map, map->count + 1);
    struct map_slot *slot = map_probe(map, key);
    if (!slot->key) {
        *slot = (struct map_slot){key + !key, (uint32_t)fresh};
        map->count++;
    }
    return &slot->value;
}
