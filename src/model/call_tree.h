/*
 * Stores the call stacks of one profile. Each distinct stack is kept whole, as a path, so counting
 * a sample takes one look-up and not one for each frame. A tree may list the same path twice.
 */
#pragma once

#include "base/map.h"
#include "base/vec.h"

/*
 * Without an option that needs call paths, such as --inclusive, a tree is a mere extra. It is then
 * dropped once it has this many frames, so that memory does not grow with the input.
 */
#define SMALL_TREE_FRAMES 250000

struct call_path {
    const uint32_t *frames; /* A frame is a symbol or a place, and the leaf comes first. */
    size_t depth;
    /* A path's weight and wall time have meaning only as fractions of the whole tree's. */
    double weight, wall_time;
    /* A pruned path lacks its innermost frames, which were too cold to be kept in saved JSON. */
    bool is_pruned;
};

struct stored_path {
    uint32_t start; /* The path's frames start at this index of the tree's `frames`. */
    uint32_t depth : 31, is_pruned : 1;
    double weight, wall_time;
};

/* A zeroed tree is empty. */
struct call_tree {
    VEC(struct stored_path) paths;
    id_list frames;
    struct map by_frames;
    bool is_dropped;    /* A dropped tree is empty, and ignores any path that is added later. */
    bool was_too_large; /* The tree was dropped because it grew past SMALL_TREE_FRAMES. */
};

/*
 * Adds a path. `is_wanted` means that an option needs call paths. Without it, a tree that grows
 * past SMALL_TREE_FRAMES is dropped.
 */
void call_tree_add_path(struct pool *pool, struct call_tree *tree, struct call_path path,
                        bool is_wanted);
/*
 * Adds the paths of `part` to `whole`, with their weights and wall times multiplied by `scale`.
 * `symbols` maps the part's symbols to the whole's, or is NULL if both use one table of symbols. If
 * `part` was dropped, `whole` is dropped too.
 */
void call_tree_add_tree(struct pool *pool, struct call_tree *whole, const struct call_tree *part,
                        const uint32_t *symbols, double scale, bool is_wanted);
void call_tree_drop(struct pool *pool, struct call_tree *tree);
/* Frees the tree's index of paths, once no more paths will be added. */
void call_tree_seal(struct pool *pool, struct call_tree *tree);

/* Returns a path with no frames, whose weight and wall time are those of the whole tree. */
struct call_path call_tree_sum(const struct call_tree *tree);

static inline struct call_path call_tree_path(const struct call_tree *tree, size_t index)
{
    const struct stored_path *path = &tree->paths.at[index];
    return (struct call_path){tree->frames.at + path->start, path->depth, path->weight,
                              path->wall_time, path->is_pruned};
}
