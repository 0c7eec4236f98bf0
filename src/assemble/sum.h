/* Adds up the parts of one run (ranks, nodes) as they come, keeping none of them. */
#pragma once

#include "model/profile.h"
#include "model/symbols.h"

struct sum;

struct sum *sum_new(struct pool *pool);
/* For parts that may have places, or call trees that an option asks for. */
void sum_configure(struct sum *sum, const struct symbols *symbols, bool keeps_paths);
/* `origin` names the part in an error. */
void sum_add(struct sum *sum, const struct profile *part, const char *origin);
/* Fills an empty profile. */
void sum_finish(const struct sum *sum, struct profile *whole);
