/* Cuts a table down to the terms that people are shown, so that they still add up. */
#pragma once

#include "compare/diff.h"

/* Below this share of a run's total, a line is not worth showing unasked. */
#define WORTH_SHOWING_PCT 0.5

struct line {
    struct term term;
    bool is_nested; /* a part of the runtime above it */
};

typedef VEC(struct line) line_list;

/* Up to `most` of the heaviest and the most changed rows. */
line_list lines_pick(struct pool *pool, const struct evidence *e, const row_list *rows,
                     enum metric metric, size_t most, double least_pct);

/* Adds the large remainders, and one line for all else, so that each column adds up. */
void lines_add_sums(struct pool *pool, const struct diff *d, line_list *lines);

/* Lists each runtime's own functions under it, and those that wait under their remainder. */
line_list lines_unfold(struct pool *pool, const struct diff *d, const line_list *folded);

/* A few lines that add up to each change in total; none if there are no functions. */
line_list lines_of_waterfall(struct pool *pool, const struct diff *d);

/* One term of a run's change in total. */
struct contribution {
    struct term term;
    double delta;
    size_t position; /* keeps equal ones in order */
};

typedef VEC(struct contribution) contribution_list;

/* Those that are not zero, largest first. Past `top`, unless that is 0, the rest is one term. */
contribution_list run_contributions(struct pool *pool, const struct diff *d, size_t run,
                                    size_t top);
