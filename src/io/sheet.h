/*
 * Reads tables whose columns are found by title. Fields are separated as in CSV, or are aligned
 * under a rule, which is a line of dashes below the header. Every `titles` parameter is a list of
 * alternative titles, in the form that title_is takes.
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

/* Returns the first tab, comma, semicolon or bar after the indentation of a line, or else 0. */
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
    char separator; /* The separator is 0 if a rule of dashes marks the columns. */
    /*
     * If `is_multiline` is set, a quoted field may go on over several lines. Otherwise a line with
     * an unclosed quote is split as if its quotes were plain text.
     */
    bool is_multiline;
    bool is_line_pending; /* `line` was read ahead, and sheet_next_line will return it again. */

    /* Only sheet.c uses the remaining members. */
    struct span header_line;
    VEC(struct known_column) known_columns;
    /* The columns of an aligned table end at these positions, counted in characters, not bytes. */
    VEC(size_t) column_ends;
    VEC(struct span) fields;
    struct csv_parser *parser;
    /*
     * While libcsv splits a line with no quotes, `unquoted` is the rest of that line, so that
     * fields can point into it. Once `unquoted` is empty, fields are copied to `copies`.
     */
    struct span unquoted;
    VEC(char) copies;
    bool row_ended;
};

/* Reads the next line into `line`, without splitting it. */
bool sheet_next_line(struct sheet *sheet);
/* Splits `line` into `row`. Returns false if the line does not fit an aligned table's columns. */
bool sheet_split_line(struct sheet *sheet);

/* Makes a copy of `row` the header. */
void sheet_set_header(struct sheet *sheet);
/* Starts to read a CSV file, whose header is the first line that has one of the titles. */
struct sheet sheet_open(struct input *input, const char *titles);
/*
 * Works like sheet_open, but reuses the parsed header of `earlier` if this file has an identical
 * header line. The input of `earlier` must still be open.
 */
struct sheet sheet_open_with_header_of(struct input *input, const char *titles,
                                       const struct sheet *earlier);
/* Reads the next row of a CSV file, skipping empty rows. */
bool sheet_next_row(struct sheet *sheet);
/* Fails unless `row` has as many fields as the header, not counting extra fields that are empty. */
void sheet_check_width(const struct sheet *sheet);

/* Starts a table that stands among other text, as in a job's log. `line` must be its header. */
void sheet_start_table(struct sheet *sheet);
/*
 * Reads the next row after sheet_start_table, or returns false at the end of the table. A line with
 * no number in `number_column` ends the table if `may_end` is set, or if it follows an empty line
 * and does not look like a damaged row. Otherwise such a line is taken for a row.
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
