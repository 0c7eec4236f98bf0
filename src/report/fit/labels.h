/* Shortens the names of one table, chart or sentence, so that different names still differ. */
#pragma once

#include "report/tables/grid.h"

/* A label has at least this much room, whatever was asked for. */
#define NARROWEST_LABEL 10

struct labels {
    const char **at;   /* The labels follow the order of the names, and are safe for a terminal. */
    bool are_distinct; /* Every label shows the words that tell its name from the others. */
};

/*
 * A long C++ name loses its template arguments and parameters, as in "std::sort<...>", except for a
 * few words that tell it from a name that is otherwise equal. A name that is still wider than
 * `width` columns keeps its last words and those that tell it apart. Labels that are equal even so
 * are numbered. A width of SIZE_MAX keeps every name whole.
 */
struct labels labels_fit(struct pool *pool, const string_list *names, size_t width);

/*
 * Shortens the cells of one column, and returns them by row. Row 0, the title, is returned empty.
 */
const char **grid_labels(struct pool *pool, const struct grid *grid, size_t column, size_t width);

/* Shortens a name for a sentence, keeping what sets it apart from the table's costliest rows. */
const char *brief_label(struct pool *pool, const struct table *table, const char *name);
/* Shortens a name for a sentence, with no regard to other names. */
const char *brief_name(struct pool *pool, const char *name);

/*
 * Returns the runs' names as column titles. If any name is long or has a slash, the words that all
 * of them start or end with are left out.
 */
const char **run_titles(struct pool *pool, const struct evidence *e, const id_list *runs);
