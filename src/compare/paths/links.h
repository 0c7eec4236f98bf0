/* The callers and the callees of rows, each with the inclusive cost that passes through it. */
#pragma once

#include "compare/paths/stacks.h"

/*
 * In a recursion, the caller is that of the outermost call and the callee that of the innermost,
 * so that each list adds up to the row's inclusive cost.
 */
enum direction {
    TO_CALLERS,
    TO_CALLEES
};

struct link {
    const struct row *subject;
    size_t run;
    const struct row *other; /* It is NULL where the stack starts or ends with the subject. */
    double cost;             /* This is the median over the repeats. */
};

typedef VEC(struct link) link_list;

/* Tells whether a row is large enough for its links to be shown unasked. */
bool row_is_hot_with_callees(const struct evidence *e, const struct row *row);

/* Finds them in each run that has paths. The subjects must be rows of the index. */
link_list find_links(struct pool *pool, const struct frame_index *index, const row_list *subjects,
                     enum direction direction);

/* Returns a view of the links of one row in one run, largest first. */
link_list links_of(const link_list *links, const struct row *subject, size_t run);

/* A neighbour is one caller or callee in all runs. */
struct neighbour {
    const struct row *row; /* It is NULL as in a link, and for a sum. */
    size_t summed;         /* It is the sum of this many small ones, or 0 for a single one. */
    double *costs;         /* Each run has one, which is NaN if the run has no such link. */
    double prominence;
};

typedef VEC(struct neighbour) neighbour_list;

/*
 * Returns the row's neighbours, most changed first. Past `most`, the rest are summed. The list is
 * empty if all that it could say is that the row has no neighbour.
 */
neighbour_list neighbours_of(struct pool *pool, const struct evidence *e, const link_list *links,
                             const struct row *subject, size_t most);

/* Tells whether the run has all of its paths, so that a link which it lacks costs nothing. */
static inline bool run_has_all_paths(const struct evidence *e, size_t run)
{
    return run_has_paths(e, run) && or_zero(run_pruned_pct(&e->plan.runs[run])) == 0;
}
