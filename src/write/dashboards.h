/*
 * Holds what the formats for dashboards (Bencher, github-action-benchmark and Prometheus) have in
 * common. A dashboard follows a figure by its name, so names are unique and the same from night to
 * night.
 */
#pragma once

#include "report/comparison.h"

struct dashboard_names {
    string_list runs;
    string_list functions; /* The list has a name for each row of c->shown.dashboard_rows. */
};

struct dashboard_names dashboard_names(struct pool *pool, const comparison *c);
/* Shortens a very long name to its two ends and a hash, which do not depend on any other name. */
const char *dashboard_short_name(struct pool *pool, const char *name);

/* A benchmark is a run's total or a function in a run, under a name such as "gcc/main". */
struct benchmark {
    size_t run;
    const char *name, *measure, *unit;
    struct spread repeats; /* A run with one repeat has NaN as its lowest and highest value. */
};

typedef VEC(struct benchmark) benchmark_list;

benchmark_list list_benchmarks(struct pool *pool, const comparison *c);
