/* Describes the runs that are being matched, and lists the places that each has rows for. */
#pragma once

#include "model/runs.h"

/* Compilers may disagree by up to this many lines on where a statement is. */
#define LINE_SLACK 3

struct run_set {
    const struct symbols *symbols;
    const struct run *runs;
    size_t count, baseline;
};

struct run_place {
    uint32_t symbol;
    const struct place *place;
    double share; /* A place's share of its run is the mean over the repeats. */
};

typedef VEC(struct run_place) run_place_list;

/* Lists the runs that have rows. They are sorted by name, so the inputs' order cannot matter. */
id_list profiled_runs_by_name(struct pool *pool, const struct run_set *set);
/* Lists each place of the run once. */
run_place_list places_of_run(struct pool *pool, const struct run_set *set, size_t run);

/* Returns a row's percentage of its profile, or its time if the input has no percentages. */
static inline double row_share(const struct profile *profile, size_t row)
{
    enum metric share = profile_has(profile, METRIC_COVERAGE) ? METRIC_COVERAGE : METRIC_TIME;
    return larger(profile_value(profile, row, share), 0);
}

/*
 * Where runs disagree on a line number, a report shows that of the run with the highest precedence.
 * Later runs rank higher, and the baseline lowest, as the user is editing the newest source.
 */
static inline size_t run_precedence(const struct run_set *set, size_t run)
{
    return run == set->baseline ? 1 : run + 2;
}

/* Returns the run with the highest precedence, which is the last that is not the baseline. */
static inline size_t candidate_run(const struct run_set *set)
{
    return set->count - 1 - (set->count > 1 && set->baseline == set->count - 1);
}
