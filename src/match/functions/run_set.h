/* The runs being matched, and what the rules ask about their rows. */
#pragma once

#include "model/runs.h"

struct run_set {
    const struct symbols *symbols;
    const struct run *runs;
    size_t count;
    size_t baseline;
};

/* Reports give the lines of the run with the highest precedence: later runs, and the baseline last.
 */
static inline size_t run_precedence(const struct run_set *set, size_t run)
{
    return run == set->baseline ? 0 : run + 1;
}

static inline size_t candidate_run(const struct run_set *set)
{
    return set->count - 1 - (set->count > 1 && set->baseline == set->count - 1);
}

/* How much of its profile a row is, in percent wherever the input allows that. */
static inline double row_share(const struct profile *profile, size_t row)
{
    enum metric share = profile_has(profile, METRIC_COVERAGE) ? METRIC_COVERAGE : METRIC_TIME;
    return larger(profile_value(profile, row, share), 0);
}

typedef VEC(const struct run *) run_order;

/* Rules that take one run after another use this order, so that the inputs' order cannot matter. */
run_order runs_by_name(struct pool *pool, const struct run_set *set);
