/* The words of an explanation that say through which caller a change comes. */
#pragma once

#include "compare/table.h"

/* `detail`, which may be NULL, followed by "mostly through parse" if there is such a caller. */
const char *with_main_caller(struct pool *pool, const struct evidence *e, const struct table *table,
                             const struct row *row, size_t run, const char *detail);
