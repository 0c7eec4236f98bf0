#pragma once

#include "read/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A line is a symbol: a digit whose bits say which runs have it, its name, and after tabs its
 * module and source. */
extern const struct reader names_reader;
extern const struct reader index_reader;
