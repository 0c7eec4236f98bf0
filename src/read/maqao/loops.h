/* Makes MAQAO's loops and source ranges into places within the rows of a profile. */
#pragma once

#include "read/reading.h"

/* This is an innermost loop of the machine code, with what it cost in one run. */
struct sampled_loop {
    struct span ranges;
    struct loop code;
    struct values values;
};

/* Returns a loop with this id, of which nothing else is known yet. */
struct loop loop_new(double id);
/* Tells whether MAQAO's `level` is that of a loop with no loop inside. Fails if it is no level. */
bool level_is_innermost(const struct input *input, struct span level);
/* Fails once a run has more loops than the limit. */
void loops_check_count(const struct input *input, size_t count);

/* Takes the loop out of its function's row. Fails if it is too large to be a part of it. */
void loop_carve(struct reading *reading, const struct input *input, struct profile *profile,
                size_t row, struct sampled_loop loop);

/*
 * Returns the symbol or place for the row of a function with these ranges. The symbol's source is
 * where its own code starts, and a function of some weight keeps all its ranges in a place.
 */
uint32_t function_with_ranges(struct reading *reading, const struct input *input, struct span name,
                              struct span module, struct span ranges, double coverage);
