/* The pieces of HTML that every section uses. Users' text enters the page through these alone. */
#pragma once

#include "report/tables/grid.h"
#include "write/output.h"

/* These count characters. Labels wrap, so they only keep a very long name from filling the page. */
#define CHART_LABEL_WIDTH 48
#define TABLE_LABEL_WIDTH 90

/* The result is safe in an element and in a quoted attribute. */
void html_text(struct output *out, const char *text);
/* This is for an element only. A long word in it may wrap after "_", "/" or "::". */
void html_wrapping_text(struct output *out, const char *text);
/* `open` and `close` are markup. */
void html_element(struct output *out, const char *open, const char *text, const char *close);
/* If the label is a shortened name, the name is its tooltip, unless it is very long. */
void html_label(struct output *out, const char *label, const char *name);
/* Writes a label that opens a branch of the table, with that run in focus. It may be NO_INDEX. */
void html_row_link(struct output *out, uint32_t branch, size_t run, const char *label,
                   const char *name);

/* Opens a section. `menu` is its word in the menu at the top of the page. */
void html_section(struct output *out, const char *id, const char *menu, const char *heading);
/* Writes nothing if the text is NULL or empty. */
void html_caption(struct output *out, const char *text);

/* Returns a label for each run. */
const char **run_labels(struct pool *pool, const struct evidence *e, size_t width);

/* This adds a column of charts to a grid. `put` fills its cell in a row; row 0 has the titles. */
struct chart_column {
    void (*put)(struct output *out, size_t row, const void *chart);
    const void *chart;
};

/* `charts` may be NULL. */
void html_grid(struct output *out, const struct grid *grid, const struct chart_column *charts);

/* Draws a shape of that class in a "plot" element, between two percentages of its width. */
void html_shape(struct output *out, const char *shape, double from, double to);
