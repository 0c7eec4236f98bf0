/* The forms of ovdiff_read that the rest of the library uses. */
#pragma once

#include "assemble/arguments.h"

/* Works like ovdiff_read, on inputs whose names and patterns are settled or that are in memory. */
ovdiff_profiles *read_arguments(const struct argument *arguments, size_t count,
                                const ovdiff_options *options, ovdiff_error *error);
