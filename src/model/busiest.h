/*
 * Finds each function's busiest worker: a thread of a recording, or a part of a sum. A place gets
 * the cost that this worker had in it, so a function's places add up to the function's maximum.
 * The places' own maxima would add up to more, since chance gives each a different worker.
 */
#pragma once

#include "model/symbols.h"

/* `symbols` may be NULL if there are no places. */
struct busiest *busiest_new(struct pool *pool, const struct symbols *symbols);
/* Adds the current worker's cost in a symbol or place. */
void busiest_add(struct busiest *busiest, uint32_t symbol, double cost);
/* Moves on to the next worker. It must also be called after the last. */
void busiest_end_worker(struct busiest *busiest);

/*
 * Returns the busiest worker's cost in a symbol or place, or NaN if no worker had one. An inlined
 * function has a busiest worker of its own only where sampling cannot explain that worker's lead
 * over the symbol's. `sample_cost` is the cost of one sample, or 0 if costs are exact.
 */
double busiest_cost(const struct busiest *busiest, uint32_t symbol, double sample_cost);
/* Returns how many workers had a cost in the function that a symbol or place belongs to. */
double busiest_workers(const struct busiest *busiest, uint32_t symbol);
