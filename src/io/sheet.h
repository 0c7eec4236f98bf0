/*
 * Reads tables whose columns are found by title. Fields are separated as in CSV, or are aligned
 * under a rule of dashes. Every `titles` parameter is a list as title_is takes it.
 */
#pragma once

#include "base/text.h"
#include "io/field.h"

/* The fields of a row are trimmed, and are valid until the next row is read. */
struct sheet_row {
    const struct span *at;
    size_t count;
};

static inline struct span field_at(struct sheet_row row, size_t index)
{
    return index < row.count ? row.at[index] : NO_SPAN;
}

/* Returns the index of the first field from `start` on that is not empty, or the row's count. */
size_t next_filled(struct sheet_row row, size_t start);

static inline bool is_empty_from(struct sheet_row row, size_t start)
{
    return next_filled(row, start) == row.count;
}

/* Returns the first tab, comma, semicolon or bar in a line, or 0 if it has none. */
char line_separator(struct span line);
/* Tells whether any field of a line has one of the titles, before the separator is known. */
bool line_has_title(struct span line, const char *titles);
/* Returns the value in a line such as `Key: value` or `Key:,"value"`, or else an empty text. */
struct span line_value(struct span line, const char *key);

struct known_column {
    const char *titles;
    size_t index;
};

/* Initialise a sheet as {.input = input}. A reader of HTML sets `row` itself. */
struct sheet {
    struct input *input;
    struct span line;
    struct sheet_row header, row;
    struct number_style style;
    char separator;    /* The separator is 0 if a rule of dashes marks the columns. */
    bool is_multiline; /* A quoted field may hold line breaks. Otherwise an open quote is text. */
    bool holds_line;   /* `line` ended a table, and sheet_next_line will return it again. */

    /* Only sheet.c uses the remaining members. */
    struct span header_line;
    VEC(struct known_column) known_columns;
    VEC(size_t) column_ends; /* The columns under a rule end after these many characters. */
    VEC(struct span) fields;
    struct csv_parser *parser;
    struct span unquoted; /* libcsv has yet to report this part of a line that has no quotes. */
    VEC(char) copies;
    bool row_ended;
};

/* Reads the next line into `line`, without splitting it. */
bool sheet_next_line(struct sheet *sheet);
/* Splits `line` into `row`. Returns false if its text runs across the columns of a rule. */
bool sheet_split_line(struct sheet *sheet);

/* Makes a copy of `row` the header. */
void sheet_set_header(struct sheet *sheet);
/* Starts to read a CSV file, whose header is the first line that has one of the titles. */
struct sheet sheet_open(struct input *input, const char *titles);
/* Works like sheet_open, but saves parsing a header that a sheet which is still open has too. */
struct sheet sheet_open_like(struct input *input, const char *titles, const struct sheet *earlier);
/* Reads the next row of a CSV file that is not empty. */
bool sheet_next_row(struct sheet *sheet);
/* Fails unless `row` has as many fields as the header, or more of which the rest are empty. */
void sheet_check_width(const struct sheet *sheet);

/* Starts a table that stands among other text, as in a job's log. `line` must be its header. */
void sheet_start_table(struct sheet *sheet);
/*
 * Reads the next row of a table that stands among other text. A line with no number in the given
 * column ends the table if it follows an empty line or `may_end` is set.
 */
bool sheet_next_table_row(struct sheet *sheet, size_t number_column, bool may_end);

/*
 * Returns the index of the first column that has one of the titles, or the header's count. The
 * answer is remembered by the address of `titles`, which must therefore be a constant.
 */
size_t sheet_column(struct sheet *sheet, const char *titles);
bool sheet_has(struct sheet *sheet, const char *titles);
/* Returns the field of `row` under one of the titles, which is empty if no column has one. */
struct span sheet_text(struct sheet *sheet, const char *titles);
/* Parses a field with field_number, in the number style of the sheet. */
double sheet_number(struct sheet *sheet, struct span field, bool is_count);
