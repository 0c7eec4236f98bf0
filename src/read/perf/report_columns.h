/* Splits the rows of a perf report into the columns of their table. */
#pragma once

#include "base/number.h"

/* The kinds up to COLUMN_OTHER_NUMBER hold numbers. */
enum report_column {
    COLUMN_SELF,
    COLUMN_CHILDREN,
    COLUMN_SAMPLES,
    COLUMN_PERIOD,
    COLUMN_OTHER_NUMBER,
    COLUMN_COMMAND,
    COLUMN_MODULE,
    COLUMN_SYMBOL,
    COLUMN_SYMBOL_OFFSET,
    COLUMN_SOURCE_LINE,
    COLUMN_IPC,
    COLUMN_OTHER,
    REPORT_COLUMN_COUNT
};

struct report_layout {
    enum report_column kinds[32];
    size_t starts[32]; /* The ruler of dots under the titles shows where each column starts. */
    size_t count;
    bool has[REPORT_COLUMN_COUNT];
    size_t members; /* A numeric field has one value for each event of a group. */
    bool has_ruler;
    bool is_hierarchy; /* Under --hierarchy, each column of text is a level with its own lines. */
    char separator;    /* perf report -t sets a separator. */
};

/* A row has a field of each kind, which is empty if the table has no such column. */
struct report_row {
    struct span fields[REPORT_COLUMN_COUNT];
};

/* Tells whether a line is the "# Overhead  Command ..." of a table. */
bool layout_is_titles(struct span line);
/* Finds a table's columns from its titles, and from its ruler unless `ruler` is empty. */
void layout_from_titles(struct report_layout *layout, struct span titles, struct span ruler);
/* Guesses the columns from a first row, for perf report -q, which prints no titles. */
void layout_from_row(struct report_layout *layout, struct span row);
/*
 * Returns false if the line lacks some of the layout's fields. A line of a hierarchy has only its
 * numbers and one text, which is put in the field COLUMN_OTHER.
 */
bool layout_split(const struct report_layout *layout, struct span line, struct report_row *row);

/* Returns the marker, such as "[.] " or "[k] ", that precedes the symbol of a row, or NULL. */
const char *report_find_marker(struct span line);
/* Tells whether a word is a percentage with two decimals, such as "12.34%". */
bool report_is_share(struct span word);
