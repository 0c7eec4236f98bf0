/*
 * Declares the pieces of the HTML page. A function whose name starts with html_ returns markup. A
 * user's text enters the page only through one of those, or as JSON for the scripts.
 */
#pragma once

#include "report/page/page.h"
#include "write/output.h"

/* Labels wrap, so these widths in characters only keep a very long name from filling the page. */
#define CHART_LABEL_WIDTH 48
#define TABLE_LABEL_WIDTH 90

/* The styles and scripts in assets/ are joined into these two strings when ovdiff is built. */
extern const char report_css[], report_js[];

/* Escapes a text for an element or for a quoted attribute. */
const char *html_text(struct pool *pool, const char *text);
/* Escapes a text for an element, and lets its long words wrap after "_", "/", ":" or "<". */
const char *html_prose(struct pool *pool, const char *text);
/* Shows a label. If it differs from the name, the name is its tooltip, unless that is very long. */
const char *html_label(struct pool *pool, const char *label, const char *name);
/* Shortens names for a chart, keeping them distinct, and returns an html_label for each name. */
const char **html_labels(struct pool *pool, const string_list *names);
/* Makes `markup` a link that opens a row of the table for one run, unless `row` is NO_INDEX. */
const char *html_row_link(struct pool *pool, uint32_t row, size_t run, const char *markup);

void open_section(struct output *out, struct section_title title);
/* Writes a caption as a paragraph, or nothing if the text is NULL. */
void write_caption(struct output *out, const char *text);
/* `plots` is NULL, or has the markup for a last column of charts, starting with its title. */
void write_grid(struct output *out, const struct grid *grid, const char *const *plots);

struct axis {
    double low, high;
    bool is_logarithmic;
};

typedef VEC(double) tick_list;

/* Widens the axis to hold a value, unless that is NaN. An empty axis may start with NaN ends. */
void axis_include(struct axis *axis, double value);
/* Returns how far along the axis a value lies, as a percentage between 0 and 100. */
double axis_pct(struct axis axis, double value);
/* Returns a few round values that lie on the axis. */
tick_list axis_ticks(struct pool *pool, struct axis axis);

/* Each function below writes a section, unless the comparison has nothing for it. */
void write_ranking(struct output *out, const comparison *c);
void write_line_charts(struct output *out, const comparison *c);
void write_waterfalls(struct output *out, const struct page_view *view);
void write_categories(struct output *out, const struct page *page);

/* Writes the JSON from which the scripts draw the table and the flame graph. */
void write_page_data(struct output *out, const comparison *c, struct quotes *quotes);
