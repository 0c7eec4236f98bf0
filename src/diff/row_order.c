#include "diff/row_order.h"

int row_name_order(const struct row *a, const struct row *b)
{
    int order = strcmp(a->label, b->label);
    return order ? order : ORDER(b->is_listed, a->is_listed);
}

static int heaviest_first(const void *first, const void *second)
{
    const struct row *a = *(struct row *const *)first, *b = *(struct row *const *)second;
    int order = ORDER(b->weight, a->weight);
    return order ? order : row_name_order(a, b);
}

void rows_sort_heaviest_first(struct pool *pool, row_list *rows)
{
    (void)pool;
    VEC_SORT(*rows, heaviest_first);
}
