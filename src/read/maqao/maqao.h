/* The search for what MAQAO ONE View and QaaS have written to a directory. */
#pragma once

#include "read/readers.h"

/* Reads the one report, or all the experiments, in or below a directory. */
void maqao_read_directory(struct reading *reading, const char *directory);
