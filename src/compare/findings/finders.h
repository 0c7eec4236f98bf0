/* A finder looks for one kind of cause or note. findings.c calls all finders in a fixed order. */
#pragma once

#include "compare/diff.h"

/* A search holds the comparison to look through, and the run that findings will be about. */
struct search {
    struct pool *pool;
    struct diff *d;
    const struct evidence *e;
    size_t run, baseline; /* A search of the whole comparison has NO_INDEX as its run. */
    const struct run *own, *base;
    const struct judgement *change;
};

/* Returns a copy of the search whose findings are about `run`. */
struct search search_run(struct search s, size_t run);

#define ADD_FINDING(s, list, kind, ...)                                                            \
    findings_add((s).pool, list, FINDING(kind, (s).run, __VA_ARGS__))
#define ADD_CAUSE(s, ...) ADD_FINDING(s, &(s).d->causes, __VA_ARGS__)
#define ADD_NOTE(s, ...) ADD_FINDING(s, &(s).d->notes, __VA_ARGS__)

/* Compares a row's cost in the search's run with its cost in the baseline. */
static inline struct change cost_change(struct search s, const struct row *row)
{
    return row_change(s.e, row, s.run, s.e->basis.cost);
}

/* Tells whether a row's change in the search's run is more than noise. */
bool stands_out(struct search s, const struct row *row);

typedef void finder(struct search s);

void for_each_run(struct search s, finder *find);

/* The following finders look at the search's run alone. */
struct main_terms find_main_terms(struct search s);
finder find_reasons, find_time_off_cpu;

/* The following finders look at the whole comparison. */
finder find_limits_of_inputs, find_limits_of_paths, find_limits_of_verdicts, find_imbalance,
    find_vector_headroom, find_flipped_order, find_parameter_effects, find_scaling_limits,
    find_limits_of_history;
