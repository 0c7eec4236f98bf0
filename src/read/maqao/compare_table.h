/* The Compare Functions page as rows of cells, whether they come from text or from HTML. */
#pragma once

#include "read/maqao/name_table.h"
#include "read/maqao/source_tables.h"

struct compare_table {
    struct number_style style;
    struct name_table by_name;
    struct source_tables *by_source;
};

void compare_table_start(struct compare_table *table, struct reading *reading,
                         const struct input *input);
void compare_table_row(struct compare_table *table, struct cells row);
void compare_table_finish(struct compare_table *table);
