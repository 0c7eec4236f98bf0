/* Reads back the JSON that ovdiff writes. */
#pragma once

#include "read/reading.h"

/* --keep leaves this file, so that its directory can be read as a whole. */
#define KEPT_RESULT "ovdiff.json"

extern const struct reader saved_reader;
