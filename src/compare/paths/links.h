/* The callers and the callees of rows, each with the inclusive cost that passes through it. */
#pragma once

#include "compare/paths/frames.h"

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
    const struct row *other; /* NULL where the stack starts or ends with the subject */
    double cost;             /* the median over repeats */
};

typedef VEC(struct link) link_list;

/* For each run that has paths. The rows must be those of the table that the index is for. */
link_list find_links(struct pool *pool, const struct frame_index *index, const row_list *subjects,
                     enum direction direction);

/* A view of those of one row in one run, largest first. */
link_list links_of(const link_list *links, const struct row *subject, size_t run);

/* By name, with NULL last. */
int link_row_order(const struct row *a, const struct row *b);
