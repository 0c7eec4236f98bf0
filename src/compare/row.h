/* A row of the comparison: a function, or whatever else the grouping makes rows of. */
#pragma once

#include "compare/evidence.h"

/* A function is hot from this share of a run's total. */
#define HOT_PCT 1.0
/* With this fraction of its share in another run, a function is as good as absent. */
#define NEXT_TO_NOTHING 0.01

/* One row of one profile. */
struct reference {
    uint32_t index;
    uint16_t run, repeat;
};

/* Whether a hot function's change in one run stands out from its repeats. */
struct function_test {
    double p_value; /* NaN if it was not tested */
    bool significant;
};

/* The runtimes differ between compilers, so their functions never match and count as one. */
enum fold {
    FOLD_NONE,
    FOLD_OPENMP,
    FOLD_MPI,
    FOLD_WAITING /* waiting, where the slowest threads explain the change; a remainder takes it */
};

struct row {
    const struct function *about;  /* module and category are NULL where the row has several */
    const struct function *within; /* in a table by loop or line, its function; else NULL */
    const char *label;             /* its name, with the module if another row has that name */
    struct reference *references;  /* by run, then repeat */
    struct inclusive_figures *inclusive; /* what the call trees say of it, or NULL */
    struct function_test *tests;         /* one per run; NULL if none was made */
    double weight;                       /* its largest cost in any run */
    float largest_change;                /* its largest change, either way */
    float share;                         /* its largest percentage of a run's total */
    uint32_t count;
    uint32_t fastest;      /* for a hot function, the run in which it costs least; else NO_INDEX */
    bool has_clear_lead;   /* that run's lead over the next is more than a tie */
    bool is_listed;        /* a row of the grouping */
    bool contributes;      /* a term of each change in total */
    bool counts_if_unseen; /* It is a term even where one side may only have failed to show it. */
    bool is_spot;          /* a loop or a line, not the rest of a function */
    bool is_runtime;       /* the sum of a runtime's functions */
    uint8_t fold; /* what takes its place if it does not contribute; a runtime's own kind */
};

typedef VEC(struct row *) row_list;

static inline const char *row_module(const struct row *row)
{
    return row->about->module ? row->about->module->name : NULL;
}
