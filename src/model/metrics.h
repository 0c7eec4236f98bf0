/* The one table of what can be measured about a symbol. */
#pragma once

#include "base/span.h"

enum metric {
    METRIC_TIME,
    METRIC_COVERAGE,
    METRIC_MAX_TIME,
    METRIC_THREADS,
    METRIC_GFLOPS,
    METRIC_DEVIATION_COVERAGE,
    METRIC_DEVIATION_TIME,
    METRIC_EVENTS,
    METRIC_SAMPLES,
    METRIC_INCLUSIVE,
    METRIC_MAX_PART_EVENTS,
    METRIC_WALL_TIME, /* Threads that overlap share the time on the clock between them. */
    METRIC_COUNT,
    NO_METRIC = METRIC_COUNT
};

/* How the symbols of one function combine. */
enum merge_rule {
    MERGE_ADD,
    MERGE_LARGEST,
    MERGE_WEIGHTED,
    MERGE_HEAVIEST
};

/* How the parts of one run, which ran side by side, combine. */
enum parts_rule {
    PARTS_ADD,
    PARTS_LARGEST,
    PARTS_SHARE, /* The mean is weighted by each part's size. */
    PARTS_TIME,  /* The row's share of the whole is multiplied by the longest part's time. */
    PARTS_RATE,  /* All the work is divided by that time. */
    PARTS_MEAN,
    PARTS_DROP
};

enum unit {
    UNIT_SECONDS,
    UNIT_PERCENT,
    UNIT_COUNT,
    UNIT_RATE
};

struct metric_info {
    const char *key;    /* JSON and CSV use this name. */
    const char *option; /* --metric takes this name. */
    const char *title;
    enum merge_rule merge;
    enum parts_rule parts;
    enum unit unit;
    int worse; /* This is the sign of a change for the worse, or 0 if neither is worse. */
};

extern const struct metric_info metrics[METRIC_COUNT];

static inline bool metric_is_count(enum metric metric)
{
    return metrics[metric].unit == UNIT_COUNT;
}

/* Finds a metric by its key or its option name, or returns NO_METRIC. */
enum metric metric_find(const char *name);

/* Each metric has a value, which is NaN if it was not measured. */
struct values {
    double of[METRIC_COUNT];
};

void values_clear(struct values *values);
