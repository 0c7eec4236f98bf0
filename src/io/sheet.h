/* Separated text as rows of cells, on libcsv, and the numbers in those cells. */
#pragma once

#include "io/input.h"

/* Cells are trimmed. They are valid until the next row is read. */
struct cells {
    const struct span *at;
    size_t count;
};

static inline bool is_separator(char c)
{
    return c == '\t' || c == ',' || c == ';' || c == '|';
}

static inline struct span cell_text(struct cells cells, size_t index)
{
    return index < cells.count ? cells.at[index] : NO_SPAN;
}

/* Returns the index of the first cell from `start` on that holds text, or the count. */
size_t cells_next_filled(struct cells cells, size_t start);
/* Returns the index of the first cell that has one of the titles, or the count. */
size_t cells_find(struct cells cells, const char *titles);

/* Fails unless the row has `width` cells, or more of which the rest are empty. */
void cells_check_width(const struct input *input, struct cells cells, size_t width);

/*
 * Tells whether a title is in a list, whatever its case, spacing and punctuation. The list holds
 * titles reduced to lower-case letters and digits, with spaces between them.
 */
bool title_is(struct span title, const char *titles);

/* Returns the separator that follows `title` in the first row that has it as a cell, or 0. */
char sheet_separator_after(struct span head, const char *title);

struct sheet;

/* Where `multiline` is false, a quote that its line does not close is part of the text. */
struct sheet *sheet_open(struct input *input, char separator, bool multiline);
/* Gives the next row, empty ones too. */
bool sheet_row(struct sheet *sheet, struct cells *cells);
/* Splits a line that the caller has read. A quote that it does not close is part of the text. */
struct cells sheet_split(struct sheet *sheet, struct span line);
/* Passes over rows up to the one that has the title, and fails if there is none. */
struct cells sheet_header(struct sheet *sheet, const char *title);

/* This remembers how the cells read so far write their numbers. It starts zeroed. */
struct number_style {
    char mark;
    bool assumed_point; /* A number such as 1.234 was read while the mark was not known. */
    int places;         /* No cell has had more decimals than this. */
};

static inline bool cell_is_absent(struct span cell)
{
    if (cell.length == 2)
        return (cell.at[0] | ' ') == 'n' && (cell.at[1] | ' ') == 'a';
    return !cell.length ||
           (!is_digit(cell.at[0]) && (span_is_like(cell, "N/A") || span_is_like(cell, "#N/A")));
}

/* Returns the number in a cell, or NaN for NA or an empty cell. Anything else fails. */
double cell_number(const struct input *input, struct number_style *style, struct span cell,
                   bool is_count);
/*
 * Returns the largest error that printing can have caused: half of the last digit. It assumes at
 * least two decimals, since spreadsheets drop trailing zeros.
 */
double number_style_rounding(const struct number_style *style);
