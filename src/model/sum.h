/* Adds up the profiles of one run's ranks or nodes for --sum, one at a time to save memory. */
#pragma once

#include "model/profile.h"
#include "model/symbols.h"

struct sum;

struct sum *sum_new(struct pool *pool, const struct symbols *symbols, bool keeps_paths);
/*
 * Adds one part to the sum. A failed part adds nothing, but marks the sum as failed. An error
 * message names the part by `origin`.
 */
void sum_add(struct sum *sum, const struct profile *part, const char *origin);
/* Writes the finished sum into an empty profile. */
void sum_finish(const struct sum *sum, struct profile *whole);
