/* Chooses the terms of a table that people are shown, so that they still add up. */
#pragma once

#include "compare/diff.h"

/* Below this share of a run's total, a line is not worth showing unasked. */
#define WORTH_SHOWING_PCT 0.5

struct line {
    struct term term;
    bool is_nested; /* It is a part of the runtime or the sum above it. */
};

typedef VEC(struct line) line_list;

/* Returns up to `most` of the heaviest and the most changed rows, heaviest first. */
line_list lines_pick(struct pool *pool, const struct evidence *e, const row_list *rows,
                     enum metric metric, size_t most, double least_pct);

/* Picks lines from the contributors, and adds the kernel and a remainder so that they add up. */
line_list lines_of_change(struct pool *pool, const struct diff *d, size_t most, double least_pct);

/* Returns the name of the line that holds what no other line does. */
const char *rest_name(const struct diff *d);

/* Adds the time outside the profile and one line for all else, so that each column adds up. */
void lines_add_sums(struct pool *pool, const struct diff *d, line_list *lines);

/* Lists the functions of each runtime, of the kernel and of waiting under their line. */
line_list lines_unfold(struct pool *pool, const struct diff *d, const line_list *folded);

/* Returns a few lines that add up to each change in total, or none if there are no functions. */
line_list lines_of_waterfall(struct pool *pool, const struct diff *d);

/* One term of a run's change in total. */
struct contribution {
    struct term term;
    double delta;
    size_t position; /* It keeps equal ones in order. */
};

typedef VEC(struct contribution) contribution_list;

/* Returns the terms that are not zero, largest first. Past `top`, unless 0, the rest is one term.
 */
contribution_list run_contributions(struct pool *pool, const struct diff *d, size_t run,
                                    size_t top);
