/* Reads lprof_functions.csv and lprof_loops.csv, which are the profile of one run. */
#pragma once

#include "read/maqao/loop_analysis.h"
#include "read/reading.h"

/*
 * The caller sets `reading` and `profile`, and reads the profile's totals first if there are any.
 */
struct lprof {
    struct reading *reading;
    struct profile *profile;
    bool has_loops;  /* lprof_read_loops will follow. */
    struct map rows; /* Its keys are a module with a function id, or with a name. */
};

/* Tells whether the head is that of a table of functions or of loops. */
bool lprof_recognises(struct span head);
void lprof_read_functions(struct lprof *lprof, struct input *input);
/* The input of the functions must still be open. */
void lprof_read_loops(struct lprof *lprof, struct input *input, struct loop_analysis *analysis);
