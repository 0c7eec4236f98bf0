/* The parts of the HTML report. */
#pragma once

#include "write/output.h"

extern const char report_css[], report_js[];

void html_text(struct output *out, const char *text);

void write_ranking_chart(struct output *out, const comparison *c);
struct range {
    double low, high;
};

/* All waterfalls share one scale, so that a tie looks small. */
struct range waterfall_range(const comparison *c);
void write_waterfall(struct output *out, const comparison *c, size_t run, struct range range);
void write_category_chart(struct output *out, const comparison *c);
/* The figures of the function table, for its script. */
void write_table_data(struct output *out, const comparison *c);
