/* The steps of table_make. */
#pragma once

#include "compare/table.h"

/* Returns every row: those of the grouping and those that exist only to contribute. */
row_list group_rows(struct pool *pool, const struct evidence *e, enum grouping grouping,
                    const struct spots *spots);

/* Weighs and sorts the rows, and adds the remainders. */
struct table attribute_changes(struct pool *pool, const struct evidence *e, row_list rows);

/* Gives the hot rows their tests. Returns whether it made any. */
bool test_rows(struct pool *pool, const struct evidence *e, const struct table *table);

/* Gives each hot row its fastest run. */
void find_fastest(struct pool *pool, const struct evidence *e, const row_list *hot,
                  double threshold_pct);
