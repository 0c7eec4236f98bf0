/*
 * Merges stacks that start alike into a tree of nodes, and prunes the paths that cost least. The
 * flame graph draws such a tree, and JSON saves one for each profile.
 */
#pragma once

#include "model/call_tree.h"

struct call_node {
    uint32_t parent; /* The root's parent is NO_INDEX. */
    /*
     * The frame is NO_INDEX in the root, and in a node that sums the paths pruned under `parent`.
     */
    uint32_t frame;
};

struct call_cost {
    double weight, wall_time;
};

struct merged_tree {
    /*
     * The root comes first. Each node is followed by the sum of its pruned paths, if any, and then
     * by its children's subtrees, hottest first.
     */
    VEC(struct call_node) nodes;
    VEC(struct call_cost) costs;
    size_t columns; /* The tree has a column of costs for each call tree that was merged. */
};

/* Returns the cost, in each column, of the stacks that end at the node. */
static inline struct call_cost *merged_costs(const struct merged_tree *tree, size_t node)
{
    return tree->costs.at + node * tree->columns;
}

struct merge_request {
    const struct call_tree *trees;
    size_t columns;
    bool is_bottom_up; /* The children of a node are to be its callers, and not its callees. */
    /*
     * A node's heat is its fraction of the weight plus its fraction of the wall time, summed over
     * the columns. Nodes under `least_heat` are pruned, and that limit is doubled until at most
     * `most_nodes` are left, not counting the nodes that sum pruned paths.
     */
    double least_heat;
    size_t most_nodes;
    /* Siblings of equal heat are ordered by this function, or by frame number if it is NULL. */
    int (*order)(uint32_t a, uint32_t b, const void *context);
    const void *context;
};

struct merged_tree merge_call_trees(struct pool *pool, const struct merge_request *request);
