#include "compare/row_order.h"

int row_name_order(const struct row *a, const struct row *b)
{
    int order = strcmp(a->label, b->label);
    return order ? order : ORDER(b->is_listed, a->is_listed);
}

static int heaviest_first(const void *left, const void *right)
{
    const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;
    int order = ORDER(b->weight, a->weight);
    return order ? order : row_name_order(a, b);
}

void rows_sort_heaviest_first(row_list *rows)
{
    if (rows->count)
        qsort(rows->at, rows->count, sizeof(struct row *), heaviest_first);
}
