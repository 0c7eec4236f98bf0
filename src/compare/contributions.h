/* Splits a run's change in total into a few terms, and a rest that makes them add up. */
#pragma once

#include "compare/diff.h"

/*
 * A balance starts as a run's total and its change. balance_take subtracts a term from it, and
 * balance_left gives what the terms so far do not account for.
 */
struct balance {
    long double value, baseline, delta;
    double scale;
};

struct balance balance_open(const struct evidence *e, size_t run);
void balance_take(struct balance *balance, struct change term);
struct change balance_left(const struct balance *balance);

typedef VEC(struct term) term_list;

/* Returns the name for whatever cost the listed terms leave, such as "everything else". */
const char *rest_name(const struct diff *d);
/* Returns what is left of every run's total, and of its change, once the terms are subtracted. */
const struct remainder *rest_of_totals(struct pool *pool, const struct diff *d,
                                       const term_list *terms);

/* A contribution is one term of a run's change in total. */
struct contribution {
    struct term term;
    double delta;
    size_t position; /* Contributions of equal size keep the order that their terms have. */
};

typedef VEC(struct contribution) contribution_list;

/* Returns the nonzero terms, largest first. Those after the first `top` are summed in one. */
contribution_list run_contributions(struct pool *pool, const struct diff *d, size_t run,
                                    size_t top);
