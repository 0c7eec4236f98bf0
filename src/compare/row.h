/* A row of the comparison is a function, or whatever else the grouping makes rows of. */
#pragma once

#include "compare/evidence.h"

/* A function is hot from this share of a run's total. */
#define HOT_PCT 1.0
/* With this fraction of its share in another run, a function is as good as absent. */
#define NEXT_TO_NOTHING 0.01

/* A reference points to one row of the profile of one repeat. */
struct reference {
    uint32_t index;
    uint16_t run, repeat;
};

/* A test tells whether a hot function's change in one run stands out from its repeats. */
struct function_test {
    double p_value; /* It is NaN if the function was not tested. */
    bool significant;
};

/* The runtimes differ between compilers, so their functions never match and count as one. */
enum fold {
    FOLD_NONE,
    FOLD_OPENMP,
    FOLD_MPI,
    FOLD_WAITING /* Where slowest threads explain the change, a remainder takes all waiting. */
};

struct row {
    const struct function *about; /* Its module or category is NULL if the row has several. */
    const struct function
        *within;       /* A loop or a line lies in this function. Otherwise it is NULL. */
    const char *label; /* This is the name, with the module if the name is not unique. */
    struct reference *references;        /* They are sorted by run, then by repeat. */
    struct inclusive_figures *inclusive; /* It is NULL if no call tree has the row. */
    struct function_test *tests;         /* There is one for each run, or it is NULL. */
    double weight;                       /* This is its largest cost in any run. */
    float largest_change;
    float share;           /* This is its largest percentage of a total. */
    uint32_t count;        /* It has this many references. */
    uint32_t fastest;      /* A hot function costs least in this run. Otherwise it is NO_INDEX. */
    bool has_clear_lead;   /* That run's lead over the next is more than a tie. */
    bool is_listed;        /* It is a row of the grouping, and does not exist only to contribute. */
    bool contributes;      /* It is one of the terms that add up to a change in total. */
    bool counts_if_unseen; /* It is a term even where one side may only have failed to show it. */
    bool is_hotspot;       /* It is a loop or a line, and not the rest of a function. */
    bool is_runtime;       /* It is the sum of a runtime's functions. */
    uint8_t fold;          /* This enum fold names the runtime that it is, or that it adds to. */
};

typedef VEC(struct row *) row_list;

/* This order does not depend on the order of the input. */
int row_name_order(const struct row *a, const struct row *b);

static inline const char *row_module(const struct row *row)
{
    return row->about->module ? row->about->module->name : NULL;
}
