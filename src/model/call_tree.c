#include "model/call_tree.h"

static bool is_same(struct call_path a, struct call_path b)
{
    return a.depth == b.depth && a.is_pruned == b.is_pruned &&
           (!a.depth || !memcmp(a.frames, b.frames, a.depth * sizeof *a.frames));
}

static void store(struct pool *pool, struct call_tree *tree, struct call_path path)
{
    size_t start = tree->frames.count;
    if (start + path.depth >= INT32_MAX)
        pool_fail_memory(pool);
    VEC_RESERVE(pool, tree->frames, start + path.depth);
    if (path.depth)
        memcpy(tree->frames.at + start, path.frames, path.depth * sizeof *path.frames);
    tree->frames.count += path.depth;
    VEC_PUSH(pool, tree->paths,
             (struct stored_path){(uint32_t)start, path.depth & INT32_MAX, path.is_pruned,
                                  path.weight, path.wall_time});
}

void call_tree_add_path(struct pool *pool, struct call_tree *tree, struct call_path path,
                        bool is_wanted)
{
    if (tree->is_dropped)
        return;
    /* The map is keyed by a hash of the frames, as copies of them would double the memory. */
    struct span bytes = {(const char *)path.frames, path.depth * sizeof *path.frames};
    size_t index = *map_insert(pool, &tree->by_frames,
                               key_number(hash_span(bytes) + path.is_pruned), tree->paths.count);
    if (index < tree->paths.count && is_same(call_tree_path(tree, index), path)) {
        tree->paths.at[index].weight += path.weight;
        tree->paths.at[index].wall_time += path.wall_time;
        return;
    }
    store(pool, tree, path);
    if (!is_wanted && tree->frames.count > SMALL_TREE_FRAMES) {
        call_tree_drop(pool, tree);
        tree->was_too_large = true;
    }
}

void call_tree_add_tree(struct pool *pool, struct call_tree *whole, const struct call_tree *part,
                        const uint32_t *symbols, double scale, bool is_wanted)
{
    if (part->is_dropped && !whole->is_dropped) {
        call_tree_drop(pool, whole);
        whole->was_too_large = part->was_too_large;
    }
    id_list renamed = {0};
    for (size_t i = 0; i < part->paths.count && !whole->is_dropped; i++) {
        struct call_path path = call_tree_path(part, i);
        if (symbols) {
            VEC_RESERVE(pool, renamed, path.depth);
            for (size_t frame = 0; frame < path.depth; frame++)
                renamed.at[frame] = symbols[path.frames[frame]];
            path.frames = renamed.at;
        }
        path.weight *= scale;
        path.wall_time *= scale;
        /*
         * `symbols` is given when a file was read in a few pieces by parallel threads. Storing a
         * path again for each piece costs less than searching for an equal path.
         */
        if (symbols && is_wanted)
            store(pool, whole, path);
        else
            call_tree_add_path(pool, whole, path, is_wanted);
    }
    pool_resize(pool, renamed.at, 0, 0);
}

void call_tree_drop(struct pool *pool, struct call_tree *tree)
{
    call_tree_seal(pool, tree);
    pool_resize(pool, tree->paths.at, 0, 0);
    pool_resize(pool, tree->frames.at, 0, 0);
    *tree = (struct call_tree){.is_dropped = true};
}

void call_tree_seal(struct pool *pool, struct call_tree *tree)
{
    map_clear(pool, &tree->by_frames);
}

struct call_path call_tree_sum(const struct call_tree *tree)
{
    struct call_path sum = {0};
    VEC_EACH (path, tree->paths) {
        sum.weight += path->weight;
        sum.wall_time += path->wall_time;
    }
    return sum;
}
