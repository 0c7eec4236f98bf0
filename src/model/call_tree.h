/*
 * The stacks of one profile. Each distinct one is kept whole, as a path from the root: that takes
 * one look-up a sample, where linked nodes would take one a frame. A path may be listed twice.
 */
#pragma once

#include "base/map.h"
#include "base/vec.h"

/* A tree that no option asked for is kept up to this many frames, so that memory stays flat. */
#define SMALL_TREE_FRAMES 250000

struct call_path {
    const uint32_t *frames; /* They are symbols or places, with the leaf first. */
    size_t depth;
    double weight;    /* Only its share of the tree's weight has a meaning. */
    double wall_time; /* The same holds for this, which is 0 if it is not known. */
    bool is_pruned;   /* It went on below its leaf, in frames that were not saved. */
};

struct stored_path {
    uint32_t start; /* This is an index into the tree's frames. */
    uint32_t depth : 31, is_pruned : 1;
    double weight, wall_time;
};

/* A zeroed tree is empty. */
struct call_tree {
    VEC(struct stored_path) paths;
    id_list frames;
    struct map by_frames; /* It finds a path again, until the tree is sealed. */
    bool is_dropped;      /* It is empty, and stays so. */
    bool outgrew;         /* It was dropped only for its size. */
};

/* Adds a path. Unless the tree `is_wanted`, it is dropped once it is no longer small. */
void call_tree_count(struct pool *pool, struct call_tree *tree, struct call_path path,
                     bool is_wanted);
/*
 * Adds `part`, with its weights and wall times multiplied by `scale`. `symbols` gives the index
 * that each of its symbols has in the whole, or is NULL if they are the same.
 */
void call_tree_absorb(struct pool *pool, struct call_tree *whole, const struct call_tree *part,
                      const uint32_t *symbols, double scale, bool is_wanted);
void call_tree_drop(struct pool *pool, struct call_tree *tree);
/* Frees what only adding needs. */
void call_tree_seal(struct pool *pool, struct call_tree *tree);

/* Returns the weight and the wall time of all its paths, with no frames. */
struct call_path call_tree_sum(const struct call_tree *tree);

static inline struct call_path call_tree_path(const struct call_tree *tree, size_t index)
{
    const struct stored_path *path = &tree->paths.at[index];
    return (struct call_path){tree->frames.at + path->start, path->depth, path->weight,
                              path->wall_time, path->is_pruned};
}
