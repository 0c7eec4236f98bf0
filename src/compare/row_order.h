/* The order of rows, which must not depend on the order of the input. */
#pragma once

#include "compare/row.h"

int row_name_order(const struct row *a, const struct row *b);
void rows_sort_heaviest_first(row_list *rows);
