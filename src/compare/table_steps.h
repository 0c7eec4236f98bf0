/* The files that table_make calls share these declarations. */
#pragma once

#include "compare/table.h"

/* The rows and terms that are no functions have these names, which are part of the JSON format. */
enum term_name {
    NAME_OUTSIDE_PROFILE,
    NAME_OFF_CPU,
    NAME_OFF_CPU_OR_KERNEL,
    NAME_WAITING,
    NAME_UNLISTED,
    NAME_UNLISTED_AND_NOISE,
    NAME_OPENMP,
    NAME_MPI,
    NAME_NO_SOURCE,
    NAME_NO_MODULE,
    NAME_REST_OF
};

extern const char *const term_names[];

/* Returns every row: those of the grouping and those that exist only to contribute. */
row_list group_rows(struct pool *pool, const struct evidence *e, enum grouping grouping,
                    const struct hotspots *hotspots);

/* Weighs and sorts the rows, and adds the remainders. */
struct table attribute_changes(struct pool *pool, const struct evidence *e, row_list rows);

/* Gives the hot rows their tests. Returns whether it made any. */
bool test_rows(struct pool *pool, const struct evidence *e, const struct table *table);

/* Gives each hot row its fastest run. */
void find_fastest(struct pool *pool, const struct evidence *e, const row_list *hot,
                  double threshold_pct);
