/* The call paths that the flame graph shows, over matched functions, with a cost for each run. */
#pragma once

#include "compare/paths/stacks.h"
#include "model/merged_tree.h"

struct flame {
    id_list runs;         /* These runs have paths, and each is a column of the trees. */
    const row_list *rows; /* A node's frame is an index into these. */
    /* Both are empty if there is nothing to draw. A function's own cost is that of the table. */
    struct merged_tree top_down, bottom_up;
    double *noise; /* A path of a column that costs less may be missing from another by chance. */
};

/* `functions` is the table by function. */
struct flame flame_make(struct pool *pool, const struct evidence *e, const struct table *functions);
