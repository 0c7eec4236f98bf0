/* The page's table as a tree: runtimes hold their functions, and functions their loops or lines. */
#pragma once

#include "compare/hotspot_rows.h"
#include "report/comparison.h"

struct branch {
    struct term term;
    uint32_t parent;            /* an earlier branch, or NO_INDEX */
    uint32_t hotspots_left_out; /* of a function: how many small loops or lines have no branch */
    const struct table *table;  /* the one that its row is from */
};

/* Its shape does not depend on the baseline. */
struct page_outline {
    VEC(struct branch) branches;
    bool adds_up;                  /* the branches without a parent add up to the total */
    const struct remainder *total; /* the term of the last branch */
};

struct page_outline outline_make(struct pool *pool, const comparison *c);

/* The least weight that leaves at most `most` rows, or 0 if there are no more than that. */
double outline_least_weight(struct pool *pool, const struct page_outline *outline, size_t most);

/* The runs that did not fail: each after its baseline, and then those that have none. */
id_list outline_columns(struct pool *pool, const comparison *c);
