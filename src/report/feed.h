/* What dashboards track, under names that are unique and stay the same from night to night. */
#pragma once

#include "report/comparison.h"

/* A value for dashboards that know each by one flat name. */
struct series {
    const char *name, *measure, *unit;
    double value;
    double lowest, highest; /* over the repeats; NaN without them */
};

typedef VEC(struct series) series_list;

/* Returns each run's total and its tracked functions, in the chosen metric or else their cost. */
series_list feed_series(struct pool *pool, const comparison *c);

struct gauge_family {
    const char *name, *help;
};

/* A value for dashboards that know each by its family and its labels. */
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
