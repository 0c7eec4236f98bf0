/* The pieces of HTML that every section uses. Users' text goes into the page through these alone.
 */
#pragma once

#include "report/tables/grid.h"
#include "write/output.h"

/* In characters. Labels wrap, so these only keep a very long name from filling the page. */
#define CHART_LABEL_WIDTH 48
#define TABLE_LABEL_WIDTH 90

/* Safe in an element and in a quoted attribute. */
void html_text(struct output *out, const char *text);
/* For an element only: a long word in it may wrap after "_", "/" or "::". */
void html_wrapping_text(struct output *out, const char *text);
/* `open` and `close` are markup. */
void html_element(struct output *out, const char *open, const char *text, const char *close);
/* A label from report/labels.h. If it was shortened, the name is its tooltip, unless very long. */
void html_label(struct output *out, const char *label, const char *name);

/* Beside the runs. */
const char **run_labels(struct pool *pool, const struct evidence *e, size_t width);

/* One more column, of charts. `put` fills its cell in a row of the grid; row 0 is the title's. */
struct chart_column {
    void (*put)(struct output *out, size_t row, const void *chart);
    const void *chart;
};

/* `charts` may be NULL. */
void html_grid(struct output *out, const struct grid *grid, const struct chart_column *charts);

/* A shape of the class `shape` in a "plot" element, from and to a percentage of its width. */
void html_shape(struct output *out, const char *shape, double from, double to);
