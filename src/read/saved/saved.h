/* Reads back the JSON that ovdiff writes. */
#pragma once

#include "read/reading.h"

extern const struct reader saved_reader;
