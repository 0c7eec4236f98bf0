/* The parts of writing a report that ovdiff_record also needs. */
#pragma once

#include "base/pool.h"

/*
 * Fails if a report could not be written to the path, for want of a directory or of permission,
 * and changes nothing. Returns the path that it leads to through any links.
 */
const char *check_output_path(struct pool *pool, const char *path);
