/* What the readers of one ovdiff_read call share, such as a binary that several inputs name. */
#pragma once

#include "base/map.h"

struct cache;

/* The cache lives as long as `pool`. */
struct cache *cache_new(struct pool *pool);

/* `*value` is NULL until some work sets it. What it points to belongs in `pool`. */
typedef void cache_work(struct pool *pool, void **value, void *context);

/*
 * Runs `work` on the key's value, while other threads that want the same key wait. It may fail in
 * its own pool or in `caller`; the value is then left as it was at that moment. It may use another
 * key, if all work takes the two in the same order. Returns the value, which any thread may read
 * afterwards if no work changes it.
 */
void *cache_use(struct cache *cache, struct pool *caller, struct key key, cache_work *work,
                void *context);
