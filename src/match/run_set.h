/* The runs being matched, and what the rules ask about their rows. */
#pragma once

#include "model/runs.h"

struct run_set {
    const struct symbols *symbols;
    const struct run *runs;
    size_t count, baseline;
};

/* A symbol or a place that a run has rows for. */
struct run_item {
    uint32_t symbol;
    double share; /* This is the mean over the repeats. */
};

typedef VEC(struct run_item) item_list;

/* Returns how much of its profile a row is, in percent wherever the input allows that. */
static inline double row_share(const struct profile *profile, size_t row)
{
    enum metric share = profile_has(profile, METRIC_COVERAGE) ? METRIC_COVERAGE : METRIC_TIME;
    return larger(profile_value(profile, row, share), 0);
}

/* Lists each place of the run once. */
item_list places_of_run(struct pool *pool, const struct run_set *set, size_t run);

/* Rules that take one run after another use this order, so that the inputs' order cannot matter. */
id_list runs_by_name(struct pool *pool, const struct run_set *set);

/* Reports give the lines of the run with the highest precedence. The baseline has the lowest. */
static inline uint32_t run_precedence(const struct run_set *set, size_t run)
{
    return run == set->baseline ? 1 : (uint32_t)run + 2;
}

/* Returns the run with the highest precedence. */
static inline size_t candidate_run(const struct run_set *set)
{
    return set->count - 1 - (set->count > 1 && set->baseline == set->count - 1);
}
