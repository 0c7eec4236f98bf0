/* Reads what MAQAO records about a run as a whole: its times, compiler, flags and machine. */
#pragma once

#include "io/sheet.h"
#include "model/profile.h"
#include "read/reading.h"

/* An experiment's small files say this of a run, beyond its figures and facts. */
struct run_setup {
    const char *name; /* The user gave it this name, unless it is NULL. */
    bool is_repeat;   /* It is a repeat of a stability study. */
};

/*
 * Reads the files in `run`, which is shared/run_N. MAQAO's first version keeps them in
 * `experiment`, which may be NULL.
 */
struct run_setup totals_read(struct pool *pool, const char *run, const char *experiment,
                             struct profile *profile);

/* Reads index.html, to describe the runs that came from the functions page beside it. */
void index_page_describe(struct reading *reading, struct input *input);
/* Reads a stability report's index, which gives repeats that have wall times alone. */
void index_page_read_repeats(struct reading *reading, struct input *input);
