#pragma once

#include "read/reading.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
/* The same, and tells whether the reader recognised the bytes and read them. */
bool fuzz_one(const uint8_t *data, size_t size, ovdiff_error *error);

/* A line is a symbol: a digit whose bits say which runs have it, its name, and after tabs its
 * module and source. */
extern const struct reader names_reader;
extern const struct reader index_reader;
/* The bytes are one x86-64 function, which also holds its jump tables. */
extern const struct reader code_reader;
/* Several files in one, as `tail -n +1` prints them. */
extern const struct reader directory_reader;
