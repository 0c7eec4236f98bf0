/* Reads back the JSON that ovdiff writes. */
#pragma once

#include "read/reading.h"

/* --keep saves the result under this name, so that its directory can be given as an input. */
#define KEPT_RESULT "ovdiff.json"

extern const struct reader saved_reader;
