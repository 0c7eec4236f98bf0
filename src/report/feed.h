/* What dashboards track, under names that are unique and stay the same from night to night. */
#pragma once

#include "report/comparison.h"

/* A series is a value under one flat name, as Bencher and github-action-benchmark want it. */
struct series {
    const char *name, *measure, *unit;
    double value;
    double lowest, highest; /* This is the range of the repeats, or NaN without them. */
};

typedef VEC(struct series) series_list;

/* Returns each run's total and its tracked functions, in the chosen metric or else their cost. */
series_list feed_series(struct pool *pool, const comparison *c);

struct gauge_family {
    const char *name, *help;
};

/* A gauge is a value that a family name and labels identify, as Prometheus wants it. */
struct gauge {
    const struct gauge_family *family;
    double value;
    struct {
        const char *name, *value; /* A NULL value ends the labels. */
    } labels[3];
    const parameter_list *parameters; /* These are further labels, with valid names. */
};

typedef VEC(struct gauge) gauge_list;

/* Returns the runs' totals and verdicts and every metric of the tracked functions, by family. */
gauge_list feed_gauges(struct pool *pool, const comparison *c);
