/* The parts of the page. One that has nothing to show writes nothing. */
#pragma once

#include "report/page/extras.h"
#include "report/page/quotes.h"
#include "write/html/markup.h"

/* The build joins the files of assets/ into these strings. */
extern const char report_css[], report_js[];

/* A view is all that depends on the baseline. */
struct page_view {
    const comparison *c;
    struct page_outline outline;
    double least_weight; /* The table has no lighter rows. */
    size_t most_loops;   /* It has this many pairs of loops side by side. */
};

/* bar_charts.c */
void write_ranking(struct output *out, const comparison *c);
void write_waterfalls(struct output *out, const struct page_view *view);
void write_categories(struct output *out, const comparison *c);

/* line_charts.c */
void write_line_charts(struct output *out, const comparison *c);

/* flame_data.c */
void write_flame(struct output *out, const comparison *c);

/* Many loops and views share lines and instructions, so the page holds each text once. */
struct page_texts {
    struct quotes quotes;
    struct map by_text;
    string_list list;
};

/* table_data.c writes JSON that assets/data.js describes. The rows come after every view. */
void write_table_changes(struct output *out, const struct page_view *view,
                         struct page_texts *texts);
void write_table_rows(struct output *out, const struct page_view *view, struct page_texts *texts);
