/* What ranks the runs, and which metric of their functions explains the differences. */
#pragma once

#include "compare/plan.h"

enum basis_kind {
    BASIS_WALL_TIME,
    BASIS_PROFILED_TIME,
    BASIS_EVENTS,
    BASIS_SHARE /* the runs have no total in common, and are not ranked */
};

extern const char *const basis_names[];

struct basis {
    enum basis_kind kind;
    enum figure total;   /* FIGURE_COUNT under BASIS_SHARE */
    enum metric cost;    /* what explains the totals */
    const char *unit;    /* of both: "s", "cycles", "%" */
    const char *measure; /* the total in words: "profiled time" */
    bool heeds_spans;    /* the spans of the samples may put the totals in doubt */
    bool threads_slept;
    bool has_metric[METRIC_COUNT];
};

struct basis basis_choose(struct pool *pool, const struct plan *plan, enum rank_by rank_by);

/* The cost that adds up to a profile's total, which the slowest threads' times do not. */
static inline enum metric additive_cost(const struct basis *basis)
{
    return basis->cost == METRIC_MAX_TIME ? METRIC_TIME : basis->cost;
}
