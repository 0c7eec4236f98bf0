#include "base/map.h"

void map_reserve(struct pool *pool, struct map *map, size_t count)
{
    size_t size = 16;
    while (size - size / 4 <= count)
        size *= 2;
    if (size <= map->mask + 1)
        return;
    struct map grown = {pool_resize(pool, NULL, size, sizeof *map->slots), map->count, size - 1};
    memset(grown.slots, 0, size * sizeof *grown.slots);
    for (size_t i = 0; map->slots && i <= map->mask; i++)
        if (map->slots[i].key)
            *map_probe(&grown, map->slots[i].key) = map->slots[i];
    pool_resize(pool, map->slots, 0, 0);
    *map = grown;
}
