/* Something that keeps a gate from passing. */
#pragma once

#include "compare/row.h"

enum objection_kind {
    OBJECTION_FAILED,
    OBJECTION_SLOWER,
    OBJECTION_FUNCTION_GREW,
    /* From here on, the gate could not judge. */
    OBJECTION_ONE_RUN,
    OBJECTION_NO_PAIR,
    OBJECTION_NOT_RANKED,
    OBJECTION_NO_FUNCTIONS,
    OBJECTION_UNCLEAR,
    OBJECTION_COUNTS_DIFFER,      /* lost samples, or different numbers of parts */
    OBJECTION_LIST_CUT,           /* a function that is not listed could be over the floor */
    OBJECTION_UNNAMED,            /* so could one that has no name */
    OBJECTION_FUNCTION_UNSEEN,    /* the baseline's list does not have it */
    OBJECTION_FUNCTION_UNCLEAR,   /* its growth could be noise */
    OBJECTION_FUNCTION_IMPRECISE, /* It seems within its allowance, but may be well past it. */
    OBJECTION_FUNCTION_MOVED      /* or could be inlining */
};

#define FIRST_UNDECIDED OBJECTION_ONE_RUN

struct objection {
    enum objection_kind kind;
    const char *run;
    const struct row *row; /* or NULL */
    double growth_pct;     /* NaN for a function that is new */
    bool is_least_growth;  /* it is measured from the most that the function can have cost */
};

typedef VEC(struct objection) objection_list;
