/* A waterfall goes, term by term, from a baseline's total to that of a run. */
#pragma once

#include "report/comparison.h"
#include "report/page/axis.h"

struct waterfall_bar {
    struct term term;
    struct change change;
    double from, to; /* These are the change so far, before and after this term. */
};

struct waterfall {
    const char *title;
    const struct diff *diff;
    size_t run;
    enum verdict verdict;
    VEC(struct waterfall_bar) bars;
};

struct waterfalls {
    VEC(struct waterfall) list;
    struct axis axis; /* All share one, so that a small change looks small. */
    size_t left_out;
    bool has_significant_bar;
};

/* The largest changes come first, and ties last. */
struct waterfalls waterfalls_of_runs(struct pool *pool, const comparison *c);
/* Returns those of a history's steps, the latest first. */
struct waterfalls waterfalls_of_steps(struct pool *pool, const comparison *c);
