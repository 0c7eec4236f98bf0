/* The basis is the total that ranks the runs, and the metric of their rows that explains it. */
#pragma once

#include "compare/plan.h"

enum basis_kind {
    BASIS_WALL_TIME,
    BASIS_PROFILED_TIME,
    BASIS_EVENTS,
    BASIS_SHARE /* The runs have no total in common, and are not ranked. */
};

extern const char *const basis_names[];

struct basis {
    enum basis_kind kind;
    enum figure total;   /* It is FIGURE_COUNT under BASIS_SHARE. */
    enum metric cost;    /* The rows' values of this metric explain the totals. */
    const char *unit;    /* The total and the cost share it: "s", "cycles" or "%". */
    const char *measure; /* It names the total, as in "profiled time". */
    bool heeds_spans;    /* The spans of the samples may put the totals in doubt. */
    bool threads_slept;
    bool has_metric[METRIC_COUNT];
};

struct basis basis_choose(struct pool *pool, const struct plan *plan, enum rank_by rank_by);

/* Returns the cost that adds up to a profile's total, which the slowest threads' times do not. */
static inline enum metric additive_cost(const struct basis *basis)
{
    return basis->cost == METRIC_MAX_TIME ? METRIC_TIME : basis->cost;
}
