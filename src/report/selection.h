/* Chooses what a report shows, as --metric, --filter, --function, --top and --all ask. */
#pragma once

#include "compare/contributions.h"

/*
 * By default, the table of functions in text and Markdown leaves out a function that has less than
 * this percentage of every run's total, unless it is the costliest.
 */
#define WORTH_SHOWING_PCT 0.5

/* A line of the table of functions shows a row, or a sum such as "everything else". */
struct line {
    struct term term;
    bool is_nested; /* A nested line is indented under a sum that includes it, such as "MPI". */
};

typedef VEC(struct line) line_list;

struct selection {
    enum metric metric;
    bool metric_was_chosen;
    bool was_asked_for; /* An option such as --top or --metric asks for the table of functions. */
    /* JSON, CSV and the page list the rows that --filter, --function and --top have chosen. */
    row_list chosen;
    row_list dashboard_rows; /* Formats for dashboards list only hot rows by default. */
    row_list detailed;       /* Each row that --function names gets a detailed section. */
    /* In text and Markdown, the table of functions consists of these lines. */
    line_list lines;
    bool lines_add_up, shows_all, has_all_rows;
    size_t top, hidden_rows;
};

struct selection select_rows(struct pool *pool, const struct diff *d,
                             const ovdiff_options *options);
/*
 * Returns how many rows a table may have: the value of --top, any number under --all, or the
 * default.
 */
size_t most_shown(const struct selection *shown, size_t by_default);
/* Narrows shown->chosen to the rows that --function and --filter name, and sets shown->detailed. */
void select_by_name(struct pool *pool, const struct diff *d, const ovdiff_options *options,
                    struct selection *shown);

/*
 * Returns lines that add up to each run's change in total: up to `most` rows, then the kernel and
 * the remainders. Every row but the costliest must have `least_pct` of some run's total.
 */
line_list lines_of_change(struct pool *pool, const struct diff *d, size_t most, double least_pct);
/*
 * Returns the few lines that the page's waterfall charts draw, or none if there are no functions.
 */
line_list lines_of_waterfall(struct pool *pool, const struct diff *d);
/*
 * Appends a line for the wall time that the profile does not cover, unless that is small, and one
 * for everything else, so that the lines add up to each run's total.
 */
void lines_add_sums(struct pool *pool, const struct diff *d, line_list *lines);
/* After each line that sums functions, such as "OpenMP runtime", lists those functions nested. */
line_list lines_unfold(struct pool *pool, const struct diff *d, const line_list *folded);
