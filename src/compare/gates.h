/*
 * The gates are the options --fail-on-regression and --fail-on-function. A gate passes only what it
 * has checked.
 */
#pragma once

#include "compare/ranking.h"
#include "compare/table.h"

enum objection_kind {
    /* The first three kinds are regressions, and fail the gate. */
    OBJECTION_FAILED,
    OBJECTION_SLOWER,
    OBJECTION_FUNCTION_GREW,
    /* The kinds from here on leave the gate undecided, which is neither a pass nor a failure. */
    OBJECTION_ONE_RUN,
    OBJECTION_NO_PAIR,
    OBJECTION_NO_BASELINE,
    OBJECTION_NO_COUNTERPART,
    OBJECTION_LEFT_OUT,
    OBJECTION_NOT_RANKED,
    OBJECTION_NO_FUNCTIONS,
    OBJECTION_UNCLEAR,
    /*
     * The run lost many samples, or --sum added another number of parts for it than for its
     * baseline.
     */
    OBJECTION_COUNTS_DIFFER,
    /*
     * The run's list of functions is truncated, and may omit one that is large enough to be judged.
     */
    OBJECTION_LIST_TRUNCATED,
    /*
     * Samples without a symbol could hide a function's growth, as they cannot be matched by name.
     */
    OBJECTION_UNNAMED,
    OBJECTION_FUNCTION_HIDDEN, /* The baseline does not show what a function cost. */
    /* A function grew too much, but noise or counts that do not compare could explain that. */
    OBJECTION_FUNCTION_UNCLEAR,
    /* A function's measured growth is allowed, but its interval reaches well beyond the limit. */
    OBJECTION_FUNCTION_IMPRECISE,
    OBJECTION_FUNCTION_MOVED /* A function's growth could be due to inlining. */
};

#define FIRST_UNDECIDED OBJECTION_ONE_RUN

/* An objection keeps a gate from passing. */
struct objection {
    enum objection_kind kind;
    const char *run;
    const struct row *row; /* Only an objection to a function has a row. */
    double growth_pct;     /* A new function has NaN for its growth. */
    bool is_least_growth;  /* The baseline's cost is an upper bound, so the growth may be more. */
};

struct gate {
    ovdiff_gate_result result;
    VEC(struct objection) objections;
};

/* `functions` is the table by function, whichever rows are shown. */
struct gate gate_check(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       const struct table *functions, const ovdiff_options *options);

/* Tells whether the run has enough repeats for --fail-on-function to reach a sure result. */
bool functions_are_precise(struct pool *pool, const struct evidence *e,
                           const struct table *functions, size_t run,
                           const ovdiff_options *options);
