/*
 * Finds the worker that spent most in each function. A worker is a thread, or one of the ranks or
 * nodes that --sum adds up. Every line of a function is given the cost that this one worker had on
 * it, so that the lines add up to the function's maximum. Taking the maximum line by line would add
 * up to more, since sampling noise favours a different worker on each line.
 */
#pragma once

#include "model/symbols.h"

/* The table of symbols serves only to look up places, and may be NULL if no cost is a place's. */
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
/*
 * Returns how many workers had a cost in the function that a symbol or place belongs to, or NaN if
 * the symbol or place had no cost. An inlined function is counted apart in each symbol.
 */
double busiest_workers(const struct busiest *busiest, uint32_t symbol);
