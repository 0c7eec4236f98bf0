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
    PARTS_SHARE, /* a mean, weighted by each part's size */
    PARTS_TIME,  /* the share of the whole, times the longest part */
    PARTS_RATE,  /* all the work, over that time */
    PARTS_DROP
};

struct metric_info {
    const char *key;    /* in JSON and CSV */
    const char *option; /* for --metric */
    const char *title;
    enum merge_rule merge;
    enum parts_rule parts;
    bool is_count;
    int worse;                 /* the sign of a change for the worse; 0 if neither is */
    const char *maqao_columns; /* titles, reduced to lower-case letters and digits */
};

extern const struct metric_info metrics[METRIC_COUNT];

/* By key or by option name. NO_METRIC if there is none. */
enum metric metric_find(const char *name);

/* One value per metric; NaN where it was not measured. */
struct values {
    double of[METRIC_COUNT];
};

void values_clear(struct values *values);
