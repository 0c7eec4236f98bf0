/* Declares what a reader works with: one input, and the runs and symbols that it becomes. */
#pragma once

#include "io/input.h"
#include "model/runs.h"
#include "options/options.h"
#include "read/common/cache.h"

struct reading {
    struct pool *scratch;
    struct pool *kept; /* The runs and their profiles live in this pool, and outlast `scratch`. */
    struct symbols *symbols;
    run_list runs;
    const ovdiff_options *options;
    const char *path;
    struct span bytes; /* An input that is in memory has its bytes here, and `path` names it. */
    /* All inputs share one cache, of what has been read from the profiled binaries. */
    struct cache *cache;
    size_t threads; /* The reader may use this many threads; 0 counts as 1. */
    bool reports_progress;
    bool is_summed; /* The input is a part of a --sum. */

    /* A reader may set the remaining members. */
    bool lists_symbols_once; /* No symbol is listed twice, so symbols are added with no search. */
    /* If the input covers only one thread or period of a process, this says which: "thread 2". */
    const char *fragment;
    bool continues_process; /* The input is a later thread or period of a process, not its first. */
};

/* A reader reads one format. read/readers.c lists all readers. */
struct reader {
    const char *name; /* --input-format takes this name. */
    bool (*recognises)(struct span head);
    void (*read)(struct reading *reading, struct input *input);
    /* A format that is never a directory has NULL for these two functions. */
    bool (*recognises_directory)(struct pool *pool, const char *path);
    void (*read_directory)(struct reading *reading, const char *path);
};

/* Adds a run with one empty profile, and returns the profile. An empty label means the path. */
struct profile *reading_add_run(struct reading *reading, struct span label);
/* Adds an empty profile to a run, and returns the profile. */
struct profile *reading_add_repeat(struct reading *reading, struct run *run);
/* Adds a repeat that has only a wall time. If `run` is NULL, it starts a run for the command. */
struct profile *reading_add_timing(struct reading *reading, struct run *run, struct span command,
                                   double seconds);
/* Sets a parameter of a run, unless the value is empty. */
void reading_set_parameter(struct reading *reading, struct run *run, const char *name,
                           struct span value);

/* Finds or adds a symbol. Fails at the input's line if it has no name, or passes a limit. */
uint32_t reading_symbol(struct reading *reading, const struct input *input, struct span name,
                        struct span module, struct span source);
uint32_t reading_place(struct reading *reading, const struct input *input,
                       const struct place *place);

/*
 * Takes the sum of a table's shares, and the most by which rounding can have moved that sum.
 * Returns whether rows are missing. Fails if the sum is far over 100%, which means rows overlap.
 */
bool reading_check_shares(const struct reading *reading, double listed_pct, double rounding_pct);

/* Connects an input to the progress callback, if the reading reports progress. Returns `input`. */
struct input *reading_watch(const struct reading *reading, struct input *input);
