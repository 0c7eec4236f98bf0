/* Reads the inputs, and puts their profiles together as runs, repeats and parts of sums. */
#pragma once

#include "read/reading.h"

struct argument {
    const char *name; /* The name is the NAME of NAME=INPUT, or NULL. */
    const char *path;
    struct span bytes; /* If `bytes.at` is set, the input is in memory, and `path` only names it. */
    /* If `read` is set, it fills the reading in place of a reader. It may run on any thread. */
    void (*read)(struct reading *reading, const void *context);
    const void *context;
};

typedef VEC(struct argument) argument_list;

/* Works like ovdiff_read, on inputs that need no parsing of NAME= and no expansion of patterns. */
ovdiff_profiles *read_arguments(const struct argument *arguments, size_t count,
                                const ovdiff_options *options, ovdiff_error *error);

/*
 * A timing is a run that has wall times and no functions, as from hyperfine, perf stat or QaaS.
 * Each profiled run gets the wall times of the timing that has its name, but only if the timings
 * can replace all wall times of all profiled runs. No timing is lost: it joins a run, stays a run
 * of its own, or is named in a remark as left out.
 */
void timings_join(struct pool *scratch, run_list *runs);
/*
 * Gives a timing a better label than its command, if it is its input's only timing: the input's
 * NAME=, or else the input's path if several runs have the same command.
 */
void timings_relabel(struct pool *scratch, run_list *runs);
