/* The parts of the HTML report. */
#pragma once

#include "write/output.h"

extern const char report_css[], report_js[];

void html_text(struct output *out, const char *text);

void write_ranking_chart(struct output *out, const comparison *c);
void write_waterfall(struct output *out, const comparison *c, size_t run);
void write_category_chart(struct output *out, const comparison *c);
/* The figures of the function table, for its script. */
void write_table_data(struct output *out, const comparison *c);
