/* Lets the inputs of one comparison share the binaries and kernel symbols that they name. */
#pragma once

#include "base/map.h"

#include <pthread.h>

/* An entry has a pool tree of its own, which belongs to the thread that holds the entry's lock. */
struct cache_entry {
    pthread_mutex_t lock;
    struct pool *tree;
    bool is_loaded;
    struct binary *binary; /* A file that is not ELF, such as kallsyms, has NULL here. */
    struct binary_loops *loops;
    const struct kernel_symbols *kernel;
};

/* The cache lives as long as `pool`. */
struct cache *cache_new(struct pool *pool);
/* Finds the key's entry, or adds an empty one. */
struct cache_entry *cache_find(struct cache *cache, struct pool *caller, const char *key);
/* Locks the entry, and runs `work` in the entry's pool. A failure is passed on to `caller`. */
void cache_work_on(struct cache_entry *entry, struct pool *caller, pool_work *work, void *context);
