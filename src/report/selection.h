/* What the options chose to show: --metric, --filter, --function, --top and --all. */
#pragma once

#include "report/lines.h"

struct selection {
    enum metric metric;
    bool metric_was_chosen;
    bool was_asked_for;  /* Some option says which rows to show. */
    row_list chosen;     /* Machine formats get these rows, after --filter and --top. */
    row_list tracked;    /* Dashboards get a series for each of these rows. */
    row_list detailed;   /* --function names these rows. */
    line_list lines;     /* These are the lines of the table, in the chosen metric. */
    line_list waterfall; /* These few lines add up to each change in total. */
    bool lines_add_up, shows_all, has_all_rows;
    size_t top, hidden_rows;
};

struct selection select_rows(struct pool *pool, const struct diff *d,
                             const ovdiff_options *options);
