/* A table within a tool's output: separated cells, or columns under a rule of dashes. */
#pragma once

#include "base/vec.h"
#include "io/sheet.h"

/* Start one as {.input = input}. */
struct tool_table {
    struct input *input;
    struct cells header;
    struct cells row;
    struct span line; /* The last line is good until the next is read. */

    struct sheet *sheet;     /* The sheet is NULL if a rule of dashes marks the columns. */
    VEC(size_t) column_ends; /* The rule of dashes gives these positions, in characters. */
    VEC(struct span) cells;
    struct number_style style;
    bool holds_line; /* The line that ended a table is given out next. */
};

/* Tells whether a line has one of the titles, in title_is's form, as a cell. */
bool line_has_title(struct span line, const char *titles);
/* Tells whether any line at the start of an input passes the test. */
bool head_has_line(struct span head, bool (*test)(struct span line));
/* Returns the value in a line such as `Key: value` or `Key:,"value"`, or else an empty text. */
struct span line_value(struct span line, const char *key);
/* Returns the seconds in "1.5", "1.5s", "20ms" or "7.5 seconds", or else ABSENT. */
double seconds_parse(struct span text);
/* Returns the seconds in a unit such as "ns" or "msec", or ABSENT if it is no unit of time. */
double seconds_in(struct span unit);

#define SECOND_REPORT "a second report starts here; give each a file of its own"
/* Reads the rest of an input, and fails if another report starts in it. */
void refuse_second_report(struct input *input, bool (*starts_report)(struct span line));

/* Reads the next line that is outside any table. */
bool table_line(struct tool_table *table);
/* Starts a table with that line as its header. */
void table_start(struct tool_table *table);
/*
 * Reads the next row, which has a number in the given column. Any other text ends the table if it
 * follows an empty line or `may_end` is set, and is an error otherwise.
 */
bool table_row(struct tool_table *table, size_t number_column, bool may_end);

/* Returns the index of a column, and table_has tells whether there was one. */
static inline size_t table_column(const struct tool_table *table, const char *titles)
{
    return cells_find(table->header, titles);
}

static inline bool table_has(const struct tool_table *table, size_t column)
{
    return column < table->header.count;
}

/* These give an empty text, or NaN, for a column that the table lacks. */
struct span table_text(const struct tool_table *table, size_t column);
double table_number(struct tool_table *table, size_t column, bool is_count);
double table_seconds(const struct tool_table *table, size_t column);
