/*
 * Remembers the symbols of frames by the hashes of their text, in little enough room to stay in
 * the processor's cache. It compares over 50 bits of a hash, which no two frames share by chance.
 */
#pragma once

#include "base/limits.h"
#include "base/map.h"

#define FRAME_SYMBOL_MASK (((uint64_t)1 << 21) - 1)
_Static_assert(LIMIT_SYMBOLS <= FRAME_SYMBOL_MASK, "a symbol must fit under the hash");

/* A slot holds the high bits of a hash over a symbol, or 0. The hash's low bits pick the slot. */
struct frame_cache {
    uint64_t *slots;
    size_t count, mask;
};

static inline uint64_t *frame_cache_slot(const struct frame_cache *cache, uint64_t hash)
{
    size_t at = hash & cache->mask;
    while (cache->slots[at] && (cache->slots[at] ^ hash) > FRAME_SYMBOL_MASK)
        at = (at + 1) & cache->mask;
    return &cache->slots[at];
}

static inline void frame_cache_prefetch(const struct frame_cache *cache, uint64_t hash)
{
    if (cache->slots)
        __builtin_prefetch(&cache->slots[hash & cache->mask]);
}

/* Returns the symbol, or NO_INDEX. */
static inline uint32_t frame_cache_get(const struct frame_cache *cache, uint64_t hash)
{
    uint64_t slot = cache->slots ? *frame_cache_slot(cache, hash) : 0;
    return slot ? slot & FRAME_SYMBOL_MASK : NO_INDEX;
}

/* A cache that is half full starts again, larger until it reaches its limit. */
static inline void frame_cache_put(struct pool *pool, struct frame_cache *cache, uint64_t hash,
                                   uint32_t symbol)
{
    const size_t fewest_slots = 1 << 11, most_slots = 1 << 19;
    if (cache->count >= cache->mask / 2) {
        size_t size = cache->slots ? cache->mask + 1 : fewest_slots / 4;
        size *= size < most_slots ? 4 : 1;
        cache->slots = pool_resize(pool, cache->slots, size, sizeof *cache->slots);
        *cache =
            (struct frame_cache){memset(cache->slots, 0, size * sizeof *cache->slots), 0, size - 1};
    }
    *frame_cache_slot(cache, hash) = (hash & ~FRAME_SYMBOL_MASK) | symbol;
    cache->count++;
}
