/* Lists the metrics that a profile can have for a symbol, and says how each one is combined. */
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
    METRIC_WALL_TIME, /* A second in which n threads ran counts 1/n for each thread's symbol. */
    METRIC_COUNT,
    NO_METRIC = METRIC_COUNT
};

/* Says how a metric is combined when several symbols, such as clones, make up one function. */
enum merge_rule {
    MERGE_ADD,
    MERGE_LARGEST,
    MERGE_WEIGHTED,
    MERGE_HEAVIEST
};

/* Says how --sum combines a metric over the parts of a run, such as MPI ranks that ran at once. */
enum parts_rule {
    PARTS_ADD,
    /*
     * The busiest part's value is taken. A new metric with this rule needs its own code in sum.c.
     */
    PARTS_LARGEST,
    PARTS_SHARE, /* The parts' percentages are averaged, weighted by each part's total. */
    /* A symbol's time is its share, averaged over the parts, times the slowest part's total. */
    PARTS_TIME,
    PARTS_RATE, /* A rate is the work of all parts, divided by the symbol's combined time. */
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
    const char *key;    /* JSON and CSV name the metric by its key. */
    const char *option; /* --metric accepts this name, often a shorter one, as well as the key. */
    const char *title;
    enum merge_rule merge;
    enum parts_rule parts;
    enum unit unit;
    int worse; /* A metric has 1 here if more is worse, -1 if less is worse, and 0 otherwise. */
};

extern const struct metric_info metrics[METRIC_COUNT];

static inline bool metric_is_count(enum metric metric)
{
    return metrics[metric].unit == UNIT_COUNT;
}

/* Finds a metric by its key or its option name, or returns NO_METRIC. */
enum metric metric_find(const char *name);

/* Holds one row's value for every metric. A metric that was not measured is NaN. */
struct values {
    double of[METRIC_COUNT];
};

void values_clear(struct values *values);
