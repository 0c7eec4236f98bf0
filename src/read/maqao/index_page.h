/* The index.html of a report: wall times, compilers and machines. */
#pragma once

#include "read/reading.h"

/* Describes the runs that were read from the functions page beside it. */
void index_page_describe(struct reading *reading, struct input *input);
/* A stability report's index, when nothing else is left of it: repeats with wall times alone. */
void index_page_read_repeats(struct reading *reading, struct input *input);
