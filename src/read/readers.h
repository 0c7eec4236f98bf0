/* Picks the reader for an input by its content. */
#pragma once

#include "read/reading.h"

/* Reads reading->path: a file, a directory, or "-". */
void read_input(struct reading *reading);
