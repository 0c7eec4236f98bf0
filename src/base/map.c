#include "base/map.h"

#include "base/vec.h"

/* A record stores one key and its value. The key's two texts follow one another in `bytes`. */
struct map_record {
    uint64_t number;
    uint32_t text_length, more_length, value;
    char bytes[];
};

struct map_slot {
    uint32_t hash;
    uint32_t record; /* Positions in `records` count from 1, so that 0 can mark an empty slot. */
};

static inline uint32_t hash_key(const struct key *key)
{
    uint64_t seed = key->more.length ? hash_span(key->more) : 0;
    /*
     * The number is hashed before it seeds the text's hash, because keys' numbers are often
     * consecutive, and XXH3 collides more under seeds that are close together.
     */
    seed += key->number ? XXH3_64bits(&key->number, sizeof key->number) : 0;
    return (uint32_t)XXH3_64bits_withSeed(key->text.at, key->text.length, seed);
}

static struct map_record *record_of(const struct map *map, const struct map_slot *slot)
{
    return (struct map_record *)(map->records + slot->record - 1);
}

static inline bool holds(const struct map_record *record, const struct key *key)
{
    struct span text = {record->bytes, record->text_length};
    return record->number == key->number && span_equal(text, key->text) &&
           span_equal((struct span){span_end(text), record->more_length}, key->more);
}

/* Returns the key's slot, or the empty one where it belongs. */
static struct map_slot *probe(const struct map *map, const struct key *key, uint32_t hash)
{
    for (size_t at = hash & map->mask;; at = (at + 1) & map->mask) {
        struct map_slot *slot = &map->slots[at];
        if (!slot->record || (slot->hash == hash && holds(record_of(map, slot), key)))
            return slot;
    }
}

uint32_t map_get(const struct map *map, struct key key)
{
    const struct map_slot *slot = map->slots ? probe(map, &key, hash_key(&key)) : NULL;
    return slot && slot->record ? record_of(map, slot)->value : NO_INDEX;
}

void map_reserve(struct pool *pool, struct map *map, size_t count)
{
    size_t size = 16;
    while (size - size / 4 <= count)
        size *= 2;
    if (map->slots && size <= map->mask + 1)
        return;
    struct map_slot *slots = pool_resize(pool, NULL, size, sizeof *slots);
    memset(slots, 0, size * sizeof *slots);
    for (size_t i = 0; map->slots && i <= map->mask; i++) {
        size_t at = map->slots[i].hash & (size - 1);
        while (map->slots[i].record && slots[at].record)
            at = (at + 1) & (size - 1);
        if (map->slots[i].record)
            slots[at] = map->slots[i];
    }
    pool_resize(pool, map->slots, 0, 0);
    map->slots = slots;
    map->mask = size - 1;
}

/* Appends a record for the key, and returns its position, counted from 1. */
static uint32_t store(struct pool *pool, struct map *map, const struct key *key, size_t value)
{
    size_t bytes = offsetof(struct map_record, bytes) + key->text.length + key->more.length;
    size_t start = map->records_used, end = start + (bytes - 1) / sizeof *map->records + 1;
    if (end >= UINT32_MAX || bytes >= UINT32_MAX)
        pool_fail_memory(pool);
    map->records =
        vec_reserve(pool, map->records, &map->records_capacity, end, sizeof *map->records);
    map->records_used = end;
    struct map_record *record = (struct map_record *)(map->records + start);
    record->number = key->number;
    record->text_length = (uint32_t)key->text.length;
    record->more_length = (uint32_t)key->more.length;
    record->value = (uint32_t)value;
    if (key->text.length)
        memcpy(record->bytes, key->text.at, key->text.length);
    if (key->more.length)
        memcpy(record->bytes + key->text.length, key->more.at, key->more.length);
    return (uint32_t)start + 1;
}

uint32_t *map_insert(struct pool *pool, struct map *map, struct key key, size_t initial)
{
    if (!map->slots || map->count >= map->mask - map->mask / 4)
        map_reserve(pool, map, map->count + 1);
    uint32_t hash = hash_key(&key);
    struct map_slot *slot = probe(map, &key, hash);
    if (!slot->record) {
        *slot = (struct map_slot){hash, store(pool, map, &key, initial)};
        map->count++;
    }
    return &record_of(map, slot)->value;
}

bool map_add(struct pool *pool, struct map *map, struct key key)
{
    size_t count = map->count;
    map_insert(pool, map, key, 0);
    return map->count > count;
}

const char *map_unique_name(struct pool *pool, struct map *uses, const char *name,
                            const char *separator)
{
    for (uint32_t use; (use = ++*map_insert(pool, uses, key_string(name), 0)) > 1;)
        name = pool_printf(pool, "%s%s%u", name, separator, use);
    return name;
}

void map_clear(struct pool *pool, struct map *map)
{
    pool_resize(pool, map->slots, 0, 0);
    pool_resize(pool, map->records, 0, 0);
    *map = (struct map){0};
}
