/* Finds the rows in a perf report's text, and splits them into the columns of their table. */
#pragma once

#include "base/text.h"
#include "read/perf/text.h"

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
    struct {
        enum report_column kind;
        size_t start; /* The ruler gives this offset. */
    } columns[32];
    size_t count;
    size_t members; /* A numeric cell has a value for each event of the group. */
    bool ruled;
    bool hierarchical; /* The last columns are levels, each on a line of its own. */
    char separator;
};

/* A row has a cell of each kind, which is empty if the table has no such column. */
struct report_row {
    struct span cells[REPORT_COLUMN_COUNT];
};

/* Tells whether a line is the "# Overhead  Command ..." of a table. */
bool layout_is_titles(struct span line);
/* `ruler` may be empty. */
void layout_from_titles(struct report_layout *layout, struct span titles, struct span ruler);
/* Guesses the layout for perf report -q, which prints no titles. */
void layout_from_row(struct report_layout *layout, struct span row);
bool layout_has(const struct report_layout *layout, enum report_column kind);

/* Returns false if the row does not have the layout's cells. */
bool layout_split(const struct report_layout *layout, struct span line, struct report_row *row);
/* Takes the numeric cells off a line of a hierarchy, and returns its text. */
struct span layout_split_level(const struct report_layout *layout, struct span line,
                               struct report_row *row);

/* Returns the "[.] " or "[k] " before the symbol of a row, or NULL. */
const char *report_find_marker(struct span line);
bool report_is_share(struct span word);
/* Tells whether a line holds several rows, as pasted text may. */
bool report_is_pasted(struct span line);
/* Splits pasted text that lost its line ends into rows, and drops its call graphs. */
void report_unpaste(struct span text, line_handler *handler, void *context);
/* Drops a terminal's colour codes. The result may be in `room`. */
struct span report_without_colours(struct text *room, struct span line);
