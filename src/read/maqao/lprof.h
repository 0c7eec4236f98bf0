/* lprof_functions.csv: the function profile of one run. */
#pragma once

#include "read/reading.h"

/* Fills and finishes the profile, whose totals should be set first where they are known. */
void lprof_read(struct reading *reading, struct input *input, struct profile *profile);
