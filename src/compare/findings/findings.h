/* Looks through a finished diff for the causes of its changes, and for what deserves a note. */
#pragma once

#include "compare/diff.h"

/* Fills in d->causes and d->notes. */
void find_causes_and_notes(struct pool *pool, struct diff *d);

#define ADD_CAUSE(pool, d, ...) findings_add(pool, &(d)->causes, FINDING(__VA_ARGS__))
#define ADD_NOTE(pool, d, ...) findings_add(pool, &(d)->notes, FINDING(__VA_ARGS__))

/* Each finder is a row of the table in findings.c. */
typedef void finder(struct pool *pool, struct diff *d);

finder find_remarks, find_different_settings, find_missing_names, find_short_lists,
    find_missing_hotspots, find_limits_of_basis;

finder find_limits_of_paths;

finder find_lost_samples, find_doubts, find_too_few_repeats;

finder find_imbalance;

finder find_inlining, find_flipped_order, find_time_off_cpu;

finder find_reasons, find_vector_headroom;

finder find_parameter_effects, find_scaling_limits, find_level_doubts;
