/* Holds what the readers of one ovdiff_read call share, such as a binary that several name. */
#pragma once

#include "base/map.h"

#include <pthread.h>

/* An entry has a pool tree of its own, which belongs to the thread that holds the entry's lock. */
struct cache_entry {
    pthread_mutex_t lock;
    struct pool *tree;
    void *value; /* The value is NULL until some work sets it. */
};

/* The cache lives as long as `pool`. */
struct cache *cache_new(struct pool *pool);
/* Finds the key's entry, or adds an empty one. */
struct cache_entry *cache_find(struct cache *cache, struct pool *caller, const char *key);
/* Locks the entry, and runs `work` in the entry's pool. A failure is passed on to `caller`. */
void cache_work_on(struct cache_entry *entry, struct pool *caller, pool_work *work, void *context);
