/*
 * Finds the worker, a thread or a part of a sum, that spent most in each function. Each line of the
 * function gets that worker's cost, so the lines add up to the function's maximum. Each line's own
 * maximum would add up to more, since sampling noise favours a different worker on each line.
 */
#pragma once

#include "model/symbols.h"

/* `symbols` may be NULL if there are no places. */
struct busiest *busiest_new(struct pool *pool, const struct symbols *symbols);
/* Adds the current worker's cost in a symbol or place. */
void busiest_add(struct busiest *busiest, uint32_t symbol, double cost);
/* Ends the current worker's costs. Call this after every worker, including the last. */
void busiest_end_worker(struct busiest *busiest);

/*
 * Returns the busiest worker's cost in a symbol or place, or NaN if no worker had one. Inlined code
 * uses its caller's busiest worker, unless another worker spent more there than sampling noise can
 * explain. `sample_cost` is the cost of one sample, or 0 if costs are exact.
 */
double busiest_cost(const struct busiest *busiest, uint32_t symbol, double sample_cost);
/* Returns how many workers had a cost in the function that a symbol or place belongs to. */
double busiest_workers(const struct busiest *busiest, uint32_t symbol);
