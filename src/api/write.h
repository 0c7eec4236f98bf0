/* Declares the steps of writing a report that the files of api/ share. */
#pragma once

#include "write/output.h"

struct ovdiff_format {
    const char *name, *extensions;
    writer *write;
};

struct write_job {
    const comparison *c;
    const ovdiff_format *format;
    struct output out;
};

/* Takes a write_job whose stream is open, and writes and flushes the report. */
pool_work write_report;

/* Adds to a copy of a comparison the figures that only the given writer shows. */
void add_extras(struct pool *pool, comparison *c, writer *write);

/*
 * Fails if a report could not be written to the path, for want of a directory or of permission.
 * Touches no file. Returns the path after any symbolic links have been followed.
 */
const char *check_output_path(struct pool *pool, const char *path);
