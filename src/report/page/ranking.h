/* What the page adds to the ranking: a chart of the changes, and what the columns mean. */
#pragma once

#include "report/page/axis.h"
#include "report/tables/grid.h"

/* All of its figures are percentages of the baseline. */
struct dot {
    enum verdict verdict;
    double change;            /* It is NaN if the run has no dot. */
    struct interval interval; /* It is NaN without enough repeats. */
    struct interval tie;      /* A change within this is a tie. It is NaN with an interval. */
};

struct dot_plot {
    /* There is one dot for each row of the ranking, or none if it has no chart. */
    VEC(struct dot) dots;
    struct axis axis;
    tick_list ticks;
    const char *caption;
};

struct dot_plot dot_plot_make(struct pool *pool, const comparison *c);

/* Returns a sentence on the column with that title, or NULL if the title says it all. */
const char *column_meaning(const char *title);
