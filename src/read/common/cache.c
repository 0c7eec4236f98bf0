#include "read/common/cache.h"

#include "base/vec.h"

#include <pthread.h>

/* Each value has a pool tree of its own, which belongs to the thread that holds the lock. */
struct entry {
    pthread_mutex_t lock;
    struct pool *tree;
    void *value;
};

/* The catalogue is itself the value of an entry, whose lock guards it. */
struct catalogue {
    struct map by_key;
    VEC(struct entry *) entries;
};

struct cache {
    struct entry entry;
    struct catalogue catalogue;
};

struct visit {
    struct entry *entry;
    cache_work *work;
    void *context;
};

struct search {
    struct key key;
    struct entry *found;
};

static void release_entry(void *resource)
{
    struct entry *entry = resource;
    pool_free(entry->tree);
}

static void open_entry(struct pool *owner, struct entry *entry)
{
    *entry = (struct entry){.lock = PTHREAD_MUTEX_INITIALIZER};
    pool_defer(owner, release_entry, entry);
    entry->tree = pool_new_tree(owner);
}

struct cache *cache_new(struct pool *pool)
{
    struct cache *cache = POOL_NEW(pool, struct cache);
    open_entry(pool, &cache->entry);
    cache->entry.value = &cache->catalogue;
    return cache;
}

static void run_visit(struct pool *tree, void *context)
{
    struct visit *visit = context;
    visit->work(tree, &visit->entry->value, visit->context);
}

static void *visit_entry(struct pool *caller, struct visit visit)
{
    ovdiff_error error;
    pthread_mutex_lock(&visit.entry->lock);
    bool done = pool_try_borrowing(caller, visit.entry->tree, run_visit, &visit, &error);
    void *value = visit.entry->value;
    pthread_mutex_unlock(&visit.entry->lock);
    if (!done)
        pool_raise(caller, &error);
    return value;
}

static void find_entry(struct pool *pool, void **value, void *context)
{
    struct catalogue *catalogue = *value;
    struct search *search = context;
    uint32_t *at = map_insert(pool, &catalogue->by_key, search->key, NO_INDEX);
    if (*at == NO_INDEX) {
        struct entry *entry = POOL_NEW(pool, struct entry);
        open_entry(pool, entry);
        VEC_PUSH(pool, catalogue->entries, entry);
        *at = (uint32_t)catalogue->entries.count - 1;
    }
    search->found = catalogue->entries.at[*at];
}

void *cache_use(struct cache *cache, struct pool *caller, struct key key, cache_work *work,
                void *context)
{
    struct search search = {key, NULL};
    visit_entry(caller, (struct visit){&cache->entry, find_entry, &search});
    return visit_entry(caller, (struct visit){search.found, work, context});
}
