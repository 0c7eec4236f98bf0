/* One input being read into a model of its own. This is all that a reader sees. */
#pragma once

#include "io/input.h"
#include "model/runs.h"
#include "options/options.h"
#include "read/cache.h"

struct reading {
    struct pool *scratch;
    struct pool *kept; /* owns the runs and their profiles */
    struct symbols *symbols;
    run_list runs;
    const ovdiff_options *options;
    const char *path;
    struct span bytes;   /* if `at` is not NULL, the input itself, which `path` only names */
    struct cache *cache; /* shared with the other inputs */
    size_t threads;      /* how many its reader may use; 0 is as 1 */
    bool reports_progress;
    bool lists_symbols_once; /* set by a reader whose format never repeats one */
};

bool reading_is_directory(const struct reading *reading);
/* Opens its file, standard input or bytes. */
struct input *reading_open(struct reading *reading);

/* Adds a run with one empty profile, and returns that. */
struct profile *reading_add_run(struct reading *reading, struct span label);
/* Adds an empty profile to one of its runs. */
struct profile *reading_add_repeat(struct reading *reading, struct run *run);
uint32_t reading_symbol(struct reading *reading, const struct input *input, struct span name,
                        struct span module, struct span source);
uint32_t reading_place(struct reading *reading, const struct input *input,
                       const struct place *place);

/* Has the input report its progress, if this reading does. */
struct input *reading_watch(const struct reading *reading, struct input *input);

/* A file format. */
struct reader {
    const char *name; /* for --input-format */
    bool (*recognises)(struct span head);
    void (*read)(struct reading *reading, struct input *input);
    /* For a format that can be a directory; else NULL. */
    bool (*recognises_directory)(struct pool *pool, const char *path);
    void (*read_directory)(struct reading *reading, const char *path);
};
