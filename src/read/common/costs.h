/* Turns a tool's list of functions and their costs into a profile, and works out its total. */
#pragma once

#include "read/common/tally.h"

enum cost_kind {
    COSTS_CPU_SECONDS, /* The costs are CPU time over all threads, like perf's cpu-clock. */
    /* The costs are a time, such as GPU time, that is not comparable with CPU time. */
    COSTS_SECONDS,
    COSTS_EVENTS
};

struct costs {
    struct tally *tally;
    enum cost_kind kind;
    const char *unit;
    size_t rows;
    double listed, smallest;
    /*
     * A reader adds each row's printed percentage to `listed_pct`; a sum under 100 reveals missing
     * rows. If any row lacks its percentage, the sum is NaN and reveals nothing.
     */
    double listed_pct;
    /* The remaining members start as NaN, and the reader sets those that its tool gives. */
    double total;    /* The run's total cost includes the functions that the tool does not list. */
    double rounding; /* A printed cost is off by at most this much. */
    /* The period is the cost of one sample, or 0 if the tool counts exactly and does not sample. */
    double period;
};

/* `unit` names the kind of time or the events, as in "GPU kernel time". CPU time has NULL. */
struct costs *costs_new(struct reading *reading, const struct input *input, enum cost_kind kind,
                        const char *unit);

uint32_t costs_symbol(struct costs *costs, struct span name, struct span module,
                      struct span source);
/* Returns the place for one line of a symbol, or the symbol if the line is not known. */
uint32_t costs_line(struct costs *costs, uint32_t symbol, struct span file, double line);

/* Adds a self cost of a symbol or place. */
void costs_add(struct costs *costs, uint32_t symbol, double cost);
/* Adds a self cost with its stack, leaf first. Inclusive costs and call paths follow from it. */
void costs_add_stack(struct costs *costs, const id_list *frames, double cost);

/* The next two functions are for tools, such as callgrind, that give no whole stacks with costs. */
void costs_set_inclusive(struct costs *costs, uint32_t symbol, double cost);
void costs_add_path(struct costs *costs, const id_list *frames, double cost);
/* Forgets all call paths, for when they turn out to lack their outer callers. */
void costs_drop_paths(struct costs *costs);

/* Adds a run to the reading, and returns its profile. */
struct profile *costs_finish(struct costs *costs);
