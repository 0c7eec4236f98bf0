/* Chooses what a report shows, as --metric, --filter, --function, --top and --all ask. */
#pragma once

#include "compare/contributions.h"

/* A line with less than this percentage of a run's total is shown only if an option asks for it. */
#define WORTH_SHOWING_PCT 0.5

/* A line of the report's table shows one row of the comparison, or a remainder. */
struct line {
    struct term term;
    bool is_nested; /* A nested line is a part of the runtime or the remainder above it. */
};

typedef VEC(struct line) line_list;

struct selection {
    enum metric metric;
    bool metric_was_chosen;
    bool was_asked_for;      /* True if an option such as --top or --metric says what to show. */
    row_list chosen;         /* JSON and CSV get these rows, which --filter and --top have left. */
    row_list dashboard_rows; /* The dashboards' formats get these rows: by default, the hot ones. */
    row_list detailed;       /* --function names these rows. */
    line_list lines;         /* The table in the terminal and in Markdown has these lines. */
    bool lines_add_up, shows_all, has_all_rows;
    size_t top, hidden_rows;
};

struct selection select_rows(struct pool *pool, const struct diff *d,
                             const ovdiff_options *options);

/*
 * Returns lines that add up to each run's change in total: up to `most` rows that have at least
 * `least_pct` of some run's total, then the kernel and the remainders.
 */
line_list lines_of_change(struct pool *pool, const struct diff *d, size_t most, double least_pct);
/* Returns a few lines that add up to each change in total, or none if there are no functions. */
line_list lines_of_waterfall(struct pool *pool, const struct diff *d);
/* Adds the time outside the profile and one line for all else, so that each column adds up. */
void lines_add_sums(struct pool *pool, const struct diff *d, line_list *lines);
/* Adds the functions of each runtime, the kernel and waiting under the line that sums them. */
line_list lines_unfold(struct pool *pool, const struct diff *d, const line_list *folded);
