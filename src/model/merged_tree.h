/*
 * Stacks merged into a tree of nodes, with the coldest paths pruned. The flame graph draws this
 * form, and JSON saves it.
 */
#pragma once

#include "model/call_tree.h"

struct call_node {
    uint32_t parent; /* It is NO_INDEX for the root. */
    uint32_t frame;  /* It is NO_INDEX for the root, and for all pruned paths under the parent. */
};

struct call_cost {
    double weight, wall_time;
};

struct merged_tree {
    /* The root comes first, and each node is followed by its subtree, hottest child first. */
    VEC(struct call_node) nodes;
    /* Each node has a cost for each column: that of the stacks that end at the node. */
    VEC(struct call_cost) costs;
    size_t columns;
};

static inline struct call_cost *merged_costs(const struct merged_tree *tree, size_t node)
{
    return tree->costs.at + node * tree->columns;
}

struct merge_request {
    const struct call_tree *trees; /* Each tree becomes a column of the result. */
    size_t columns;
    size_t frame_count; /* Every frame is less than this. */
    bool is_bottom_up;  /* The children of a node are its callers, and not its callees. */
    /*
     * A node is kept if its shares of the columns add up to this. The limit is doubled until the
     * tree has at most `most_nodes`.
     */
    double least_heat;
    size_t most_nodes;
    /* This orders siblings that are equally hot. Without it, the lower frame comes first. */
    int (*order)(uint32_t a, uint32_t b, const void *context);
    const void *context;
};

struct merged_tree merge_call_trees(struct pool *pool, const struct merge_request *request);

/* Adds the stacks of a top-down tree with one column to `calls`, as call_tree_count does. */
void unmerge_call_tree(struct pool *pool, const struct merged_tree *tree, struct call_tree *calls,
                       bool is_wanted);
