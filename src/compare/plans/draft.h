/* A plan in the making. Each kind of plan starts from one. */
#pragma once

#include "compare/plan.h"

struct draft {
    struct pool *pool;
    struct plan plan;
    struct plan_entry *entries;
    struct map groups;
};

/* No run has a group yet, each is its own baseline, and its title is its name. */
struct draft draft_new(struct pool *pool, const struct run *runs, size_t count);

/* Returns the group with that title, which is added if it is new. */
uint32_t draft_group(struct draft *draft, const char *title);

/*
 * Returns the run with the best claim to be the baseline of a group, or NO_INDEX if all failed.
 * `members` is NULL for all runs, and it is then an error if all failed.
 */
uint32_t draft_default_baseline(const struct draft *draft, const id_list *members);

void draft_compare_with(struct draft *draft, const id_list *members, uint32_t baseline);
