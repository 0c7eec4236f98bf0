/* Finds the one caller through which most of a shared function's change comes. */
#pragma once

#include "compare/table.h"

/*
 * Returns NULL unless there is one. A function with a single caller is as shared as that caller, so
 * the search goes up the stacks to where they fork.
 */
const struct row *find_main_caller(struct pool *pool, const struct evidence *e,
                                   const struct table *table, const struct row *row, size_t run);
