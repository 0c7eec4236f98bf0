/* Turns a tool's list of functions and their costs into a profile that says what its total is. */
#pragma once

#include "read/common/tally.h"

enum cost_kind {
    COSTS_CPU_SECONDS, /* They cover all threads, as perf's cpu-clock does. */
    COSTS_SECONDS,     /* They are some other time, which ranks only against its own kind. */
    COSTS_EVENTS
};

struct cost_meaning {
    enum cost_kind kind;
    const char *name; /* This names the other time, or the events. */
};

struct costs {
    struct tally *tally;
    struct cost_meaning meaning;
    size_t rows;
    double listed, smallest;
    double listed_pct; /* A reader adds each printed share, so one that is absent makes it NaN. */
    /* The rest start as NaN, and a reader sets those that its tool gives. */
    double total;    /* It includes the functions that are not listed. */
    double rounding; /* A printed cost is off by at most this. */
    double period;   /* This is the cost of one sample, or 0 if nothing is sampled. */
};

struct costs *costs_new(struct reading *reading, const struct input *input,
                        struct cost_meaning meaning);

uint32_t costs_symbol(struct costs *costs, struct span name, struct span module,
                      struct span source);
/* Returns the place for one line of a symbol, or the symbol if the line is not known. */
uint32_t costs_line(struct costs *costs, uint32_t symbol, struct span file, double line);

/* Adds a cost of a symbol or place itself. */
void costs_add(struct costs *costs, uint32_t symbol, double cost);
/* Adds a cost with its callers, leaf first. */
void costs_add_stack(struct costs *costs, const uint32_t *frames, size_t count, double cost);

/* These two are for a tool that lists calls apart from the costs, which costs_add has taken. */
void costs_set_inclusive(struct costs *costs, uint32_t symbol, double cost);
void costs_add_path(struct costs *costs, const uint32_t *frames, size_t count, double cost);

/* Forgets the paths, for when they turn out to lack their outer callers. */
void costs_drop_paths(struct costs *costs);

/* Adds the run to the reading, and returns its profile. */
struct profile *costs_finish(struct costs *costs);
