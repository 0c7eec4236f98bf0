/* The call paths that the flame graph shows, over matched functions, with a cost for each run. */
#pragma once

#include "compare/diff.h"
#include "report/paths/hot_tree.h"

struct flame {
    id_list runs;         /* those that have paths; each is a column of the tree */
    const row_list *rows; /* by a node's id */
    hot_tree tree;        /* empty if there is nothing to draw */
};

struct flame flame_make(struct pool *pool, const struct diff *d);
