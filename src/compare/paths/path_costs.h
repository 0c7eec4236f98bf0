/* What a path costs, in the unit of the comparison. */
#pragma once

#include "compare/evidence.h"

/* What all of a profile's stacks cost together. */
double stacks_cost(const struct evidence *e, const struct profile *profile);

/* What to multiply a path's two figures by. One of them is 0. */
struct path_scale {
    double per_weight, per_wall_time;
};

struct path_scale path_scale_of(const struct evidence *e, const struct profile *profile);

static inline double path_cost(struct call_path path, struct path_scale scale)
{
    return path.weight * scale.per_weight + path.wall_time * scale.per_wall_time;
}

/* Whether it did not fail, and each of its repeats has a call tree. */
bool run_has_paths(const struct evidence *e, size_t run);
/* The largest percentage of a repeat that lies on paths which were pruned when it was saved. */
double run_pruned_pct(const struct run *run);

struct ledger_entry {
    uint32_t column;
    uint32_t previous; /* the entry of the same key before it, or NO_INDEX */
    double cost;
};

struct ledger_slot {
    uint64_t key;
    uint32_t last; /* of its entries */
};

/* Costs by key and column, where a column is a repeat. Start one with `pool` set. */
struct ledger {
    struct pool *pool;
    struct map by_key;
    VEC(struct ledger_slot) slots;
    VEC(struct ledger_entry) entries;
    VEC(double) room;
};

/* Columns must come in rising order. */
void ledger_add(struct ledger *ledger, uint64_t key, size_t column, double cost);
/* Of `count` columns from `first`. One with no entry counts as 0. */
double ledger_median(struct ledger *ledger, struct ledger_slot slot, size_t first, size_t count);
