#include "read/common/cache.h"

#include "base/vec.h"

struct cache {
    /*
     * The index is an entry with no file: its lock guards `by_key` and `entries`, and its pool owns
     * their memory.
     */
    struct cache_entry *index;
    struct map by_key;
    VEC(struct cache_entry *) entries;
};

struct search {
    struct cache *cache;
    const char *key;
    struct cache_entry *found;
};

static void release_entry(void *entry)
{
    pool_free(((struct cache_entry *)entry)->tree);
}

static struct cache_entry *entry_new(struct pool *owner)
{
    struct cache_entry *entry = POOL_NEW(owner, struct cache_entry);
    *entry = (struct cache_entry){.lock = PTHREAD_MUTEX_INITIALIZER};
    pool_defer(owner, release_entry, entry);
    entry->tree = pool_new_tree(owner);
    return entry;
}

struct cache *cache_new(struct pool *pool)
{
    struct cache *cache = POOL_NEW(pool, struct cache);
    cache->index = entry_new(pool);
    return cache;
}

void cache_work_on(struct cache_entry *entry, struct pool *caller, pool_work *work, void *context)
{
    ovdiff_error error;
    pthread_mutex_lock(&entry->lock);
    bool done = pool_try_borrowing(caller, entry->tree, work, context, &error);
    pthread_mutex_unlock(&entry->lock);
    if (!done)
        pool_raise(caller, &error);
}

static void find_entry(struct pool *pool, void *context)
{
    struct search *search = context;
    struct cache *cache = search->cache;
    uint32_t *at = map_insert(pool, &cache->by_key, key_string(search->key), NO_INDEX);
    if (*at == NO_INDEX) {
        VEC_PUSH(pool, cache->entries, entry_new(pool));
        *at = (uint32_t)cache->entries.count - 1;
    }
    search->found = cache->entries.at[*at];
}

struct cache_entry *cache_find(struct cache *cache, struct pool *caller, const char *key)
{
    struct search search = {cache, key, NULL};
    cache_work_on(cache->index, caller, find_entry, &search);
    return search.found;
}
