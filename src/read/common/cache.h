/* Lets the inputs of one comparison share the binaries and kernel symbols that they name. */
#pragma once

#include "base/map.h"

#include <pthread.h>

/* An entry holds one loaded file. Its pool may be used only by the thread that holds its lock. */
struct cache_entry {
    pthread_mutex_t lock;
    struct pool *tree;
    bool is_loaded;
    struct binary *binary; /* An entry has either a binary with its loops, or a kernel's symbols. */
    struct binary_loops *loops;
    const struct kernel_symbols *kernel;
};

/* The cache lives as long as `pool`. */
struct cache *cache_new(struct pool *pool);
/* Finds the key's entry, or adds an empty one. */
struct cache_entry *cache_find(struct cache *cache, struct pool *caller, const char *key);
/* Locks the entry, and runs `work` in the entry's pool. A failure is passed on to `caller`. */
void cache_work_on(struct cache_entry *entry, struct pool *caller, pool_work *work, void *context);
