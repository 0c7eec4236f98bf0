#include "read/maqao/compare_table.h"

void compare_table_start(struct compare_table *table, struct reading *reading,
                         const struct input *input)
{
    *table = (struct compare_table){
        .by_name = {.reading = reading, .input = input, .style = &table->style},
        .by_source = source_tables_new(reading, input, &table->style),
    };
}

void compare_table_row(struct compare_table *table, struct cells row)
{
    if (!name_table_row(&table->by_name, row))
        source_tables_row(table->by_source, row);
}

void compare_table_finish(struct compare_table *table)
{
    struct reading *reading = table->by_name.reading;
    if (table->by_name.state != NAME_TABLE_NOT_SEEN)
        name_table_finish(&table->by_name);
    source_tables_finish(table->by_source, reading);
    if (!reading->runs.count)
        pool_fail(reading->scratch, OVDIFF_ERROR_INPUT,
                  "%s: this is a Compare Functions page, but it holds no table. If its sections "
                  "were collapsed, open \"Old Layout\" and copy again, or give the HTML page "
                  "(functions.html) instead",
                  table->by_name.input->path);
    VEC_EACH (run, reading->runs)
        maqao_finish_profile(run->repeats.at[0], &table->style);
}
