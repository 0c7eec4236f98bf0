/* What the options chose to show: --metric, --filter, --function, --top and --all. */
#pragma once

#include "report/lines.h"

struct selection {
    enum metric metric;
    bool metric_was_chosen;
    bool was_asked_for;  /* Some option says which rows to show. */
    row_list chosen;     /* the rows after --filter and --top, for machine formats */
    row_list tracked;    /* for dashboards: the contributors worth a series */
    row_list detailed;   /* by --function */
    line_list lines;     /* the table, in the chosen metric */
    line_list waterfall; /* a few lines that add up to each change in total */
    bool lines_add_up, shows_all;
    size_t top, hidden_rows;
};

struct selection select_rows(struct pool *pool, const struct diff *d,
                             const ovdiff_options *options);
