/* One input being read into a model of its own. This is all that a reader sees. */
#pragma once

#include "io/input.h"
#include "model/runs.h"
#include "options/options.h"
#include "read/common/cache.h"

struct reading {
    struct pool *scratch;
    struct pool *kept; /* It owns the runs and their profiles. */
    struct symbols *symbols;
    run_list runs;
    const ovdiff_options *options;
    const char *path;
    struct span bytes;   /* If `at` is set, this is the input, and `path` only names it. */
    struct cache *cache; /* All inputs share it. */
    size_t threads;      /* The reader may use this many; 0 counts as 1. */
    bool reports_progress;
    bool is_summed; /* The input is a part of a --sum. */

    /* A reader may set the rest. */
    bool lists_symbols_once; /* The format never repeats a symbol, which saves looking it up. */
    const char *fragment;    /* The input holds only this piece of a process: "thread 2". */
    bool continues_process;  /* That piece is not the process's first. */
};

bool reading_is_directory(const struct reading *reading);
/* Opens its file, standard input or bytes. */
struct input *reading_open(struct reading *reading);

/* Adds a run with one empty profile, and returns that. */
struct profile *reading_add_run(struct reading *reading, struct span label);
/* Adds an empty profile to one of its runs. */
struct profile *reading_add_repeat(struct reading *reading, struct run *run);
/* Adds a time to a command's timing, or to a new one if `run` is NULL. Returns its profile. */
struct profile *reading_add_timing(struct reading *reading, struct run *run, struct span command,
                                   double seconds);
uint32_t reading_symbol(struct reading *reading, const struct input *input, struct span name,
                        struct span module, struct span source);
uint32_t reading_place(struct reading *reading, const struct input *input,
                       const struct place *place);

/*
 * Takes the sum of a table's shares, and the most by which rounding can have moved that sum.
 * Returns whether rows are missing. Fails if rows overlap, as a function and its loops do.
 */
bool reading_check_shares(const struct reading *reading, double listed_pct, double rounding_pct);

/* Makes the input report its progress, if this reading is the one that does. */
struct input *reading_watch(const struct reading *reading, struct input *input);

/* A file format. */
struct reader {
    const char *name; /* --input-format takes it. */
    bool (*recognises)(struct span head);
    void (*read)(struct reading *reading, struct input *input);
    /* These two are NULL unless the format can be a directory. */
    bool (*recognises_directory)(struct pool *pool, const char *path);
    void (*read_directory)(struct reading *reading, const char *path);
};
