#include "compare/spot_rows.h"

struct spot_view spot_view(const struct evidence *e, const struct table *table, struct cell cell)
{
    struct spot_view view = {.source = NO_RANGE};
    double hottest = -1;
    for (size_t i = 0; i < cell.count; i++) {
        const struct reference *reference = &cell.references[i];
        const struct symbol *symbol = reference_symbol(e, reference);
        size_t index = (size_t)(symbol - e->symbols->list.at);
        double cost = or_zero(profile_value(cell.run->repeats.at[reference->repeat],
                                            reference->index, METRIC_COVERAGE));
        if (table->spots.of_symbol[index] == NO_INDEX)
            continue;
        if (cost > hottest || (cost == hottest && source_range_order(table->spots.source_of[index],
                                                                     view.source) < 0)) {
            hottest = cost;
            view = (struct spot_view){table->spots.source_of[index],
                                      table->grouping == GROUP_LOOP ? symbol->place->loop : NULL};
        }
    }
    return view;
}

row_list spot_rows_of(struct pool *pool, const struct table *table, const struct function *function)
{
    row_list rows = {0};
    VEC_EACH (row, table->rows)
        if ((*row)->within == function)
            VEC_PUSH(pool, rows, *row);
    return rows;
}
