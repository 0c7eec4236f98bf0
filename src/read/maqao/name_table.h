/* Reads the by-name part of Compare Functions: two header rows, then a row for each symbol. */
#pragma once

#include "read/maqao/columns.h"
#include "read/reading.h"

/* The caller sets `reading`, `input` and `style`, and zeroes the rest. */
struct name_table {
    struct reading *reading;
    const struct input *input;
    struct number_style *style;
    enum {
        NAME_TABLE_NOT_SEEN,
        NAME_TABLE_WANTS_RUNS,
        NAME_TABLE_IN_ROWS,
        NAME_TABLE_ENDED
    } state;
    size_t name_column, first_figure, width, run_count, rows;
    VEC(enum metric) titles;
    struct metric_columns columns;
    struct number_style inherited_style; /* A table that continues another began with it. */
    bool after_blank;
    size_t footnote_line; /* A lone cell after a blank row is a footnote, unless rows follow. */
};

/* Takes any row of the page. Returns false for one that stands before the table. */
bool name_table_row(struct name_table *table, struct cells row);
void name_table_finish(struct name_table *table);

/* These three serve reading in pieces. This tells whether another table could take the next row. */
bool name_table_is_steady(const struct name_table *table);
/* Makes a table that was just started expect the rows of a steady one. */
void name_table_continue(struct name_table *next, const struct name_table *table);
bool name_table_join(struct name_table *table, const struct name_table *next);
