/* The finished comparison. Writers walk it, and decide nothing. */
#pragma once

#include "compare/history.h"
#include "report/selection.h"
#include "report/sentences/story.h"

/* What the plan decides about the look of a report. */
struct overview {
    const char *subject;      /* This is the report's title, or NULL for the usual one. */
    const struct grid *table; /* It takes the ranking's place, unless it is NULL. */
    bool hides_functions;     /* The table of functions would say little. */
    bool has_fixed_baselines; /* The page offers no other baseline. */
};

struct ovdiff_comparison {
    struct pool *pool;
    const ovdiff_profiles *profiles;
    bool is_whole;                 /* It shows every run, repeat and row that was read. */
    const struct history *history; /* It is NULL unless the inputs are points in time. */
    struct diff diff; /* In a history, this compares the newest point with the levels before it. */
    struct selection shown;
    struct story story;
    struct overview overview;
    struct gate_story gate;
    const struct page_extras *extras; /* It is set only while a page is written. */
};

typedef struct ovdiff_comparison comparison;

/* Fills in c->story and c->overview. No other stage asks which kind of plan is shown. */
void overview_make(struct pool *pool, comparison *c);
