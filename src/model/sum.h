/* Adds up the parts of one run (ranks, nodes) as they come, keeping none of them. */
#pragma once

#include "model/profile.h"
#include "model/symbols.h"

struct sum;

struct sum *sum_new(struct pool *pool, const struct symbols *symbols, bool keeps_paths);
/* Adds a part, which `origin` names in an error. */
void sum_add(struct sum *sum, const struct profile *part, const char *origin);
/* Fills an empty profile. */
void sum_finish(const struct sum *sum, struct profile *whole);
