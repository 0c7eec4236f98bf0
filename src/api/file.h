/* The file that output goes to. A regular one is replaced whole or not at all. */
#pragma once

#include "write/output.h"

struct file;

/* Sets out->stream to write to out->name. Freeing out->pool abandons a file that is not closed. */
struct file *file_open(struct output *out);
void file_close(struct file *file);
/*
 * Fails where file_open would for want of a directory or of permission, and touches nothing.
 * Returns the path that out->name leads to, through any links.
 */
const char *file_check(struct output *out);
