/* Declares the steps of writing a report that the files of api/ share. */
#pragma once

#include "write/output.h"

/* Adds to a copy of a comparison the figures that only the given writer shows. */
void add_extras(struct pool *pool, comparison *c, writer *write);

/*
 * Fails if a report could not be written to the path, for want of a directory or of permission,
 * and changes nothing. Returns the path that it leads to through any links.
 */
const char *check_output_path(struct pool *pool, const char *path);
