/* --fail-on-regression and --fail-on-function. A gate passes only what it has checked. */
#pragma once

#include "compare/ranking.h"
#include "compare/table.h"

enum objection_kind {
    /* These are regressions. */
    OBJECTION_FAILED,
    OBJECTION_SLOWER,
    OBJECTION_FUNCTION_GREW,
    /* These leave the gate undecided. */
    OBJECTION_ONE_RUN,
    OBJECTION_NO_PAIR,
    OBJECTION_NO_BASELINE,
    OBJECTION_NO_COUNTERPART,
    OBJECTION_LEFT_OUT,
    OBJECTION_NOT_RANKED,
    OBJECTION_NO_FUNCTIONS,
    OBJECTION_UNCLEAR,
    OBJECTION_COUNTS_DIFFER,      /* Samples were lost, or the numbers of parts differ. */
    OBJECTION_LIST_TRUNCATED,     /* A function that is not listed could be over the floor. */
    OBJECTION_UNNAMED,            /* A function that has no name could be over the floor. */
    OBJECTION_FUNCTION_UNSEEN,    /* The baseline's list does not show what it cost. */
    OBJECTION_FUNCTION_UNCLEAR,   /* Its growth could be noise. */
    OBJECTION_FUNCTION_IMPRECISE, /* It seems within its allowance, but may be well past it. */
    OBJECTION_FUNCTION_MOVED      /* Its growth could be inlining. */
};

#define FIRST_UNDECIDED OBJECTION_ONE_RUN

/* An objection keeps a gate from passing. */
struct objection {
    enum objection_kind kind;
    const char *run;
    const struct row *row; /* It is NULL unless the objection is to a function. */
    double growth_pct;     /* It is NaN for a function that is new. */
    bool is_least_growth;  /* The growth is measured from the most that it can have cost before. */
};

typedef VEC(struct objection) objection_list;

struct gate {
    ovdiff_gate_result result;
    objection_list objections;
};

/* `functions` is the table by function, whichever rows are shown. */
struct gate gate_check(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       const struct table *functions, const ovdiff_options *options);

void check_functions(struct pool *pool, const struct evidence *e, const struct table *functions,
                     size_t run, const ovdiff_options *options, objection_list *objections);

/* Tells whether the run has enough repeats for that check to be trusted, and to leave no doubt. */
bool functions_are_precise(struct pool *pool, const struct evidence *e,
                           const struct table *functions, size_t run,
                           const ovdiff_options *options);
