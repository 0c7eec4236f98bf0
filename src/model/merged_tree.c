/* The tree grows from the root, so that no time goes into the paths that it leaves out. */
#include "model/merged_tree.h"

/* A heat limit of 0 cannot be doubled, so this is the next one to try. */
static const double coldest_heat = 0x1p-20;

/* This refers to one path of one column. Its heat is its share of that column. */
struct stack {
    uint32_t column, path;
    double heat;
};

/* A node that is yet to be made owns a range of the stacks. */
struct pending_node {
    struct call_node node;
    size_t depth, first, count;
    float heat; /* It is rounded, so that the order of addition does not break ties. */
};

/* A bucket counts the stacks that go on from the current node to one frame. */
struct bucket {
    double heat;
    size_t count;
    size_t cursor; /* Its next stack goes here. SIZE_MAX means that the bucket is pruned. */
};

struct merger {
    struct pool *pool;
    const struct merge_request *request;
    VEC(struct stack) stacks;
    struct stack *spare;
    struct bucket *buckets; /* There is one for each frame. */
    id_list used_buckets;
    VEC(struct pending_node) waiting;
    double least_heat;
};

static struct call_path path_of(const struct merger *merger, struct stack stack)
{
    return call_tree_path(&merger->request->trees[stack.column], stack.path);
}

/* Returns NO_INDEX where the stack ends. A pruned path has no leaf to start from. */
static uint32_t frame_at(const struct merger *merger, struct stack stack, size_t depth)
{
    struct call_path path = path_of(merger, stack);
    if (depth >= path.depth)
        return NO_INDEX;
    if (merger->request->is_bottom_up)
        return path.is_pruned ? NO_INDEX : path.frames[depth];
    return path.frames[path.depth - 1 - depth];
}

static void fill_buckets(struct merger *merger, struct pending_node pending)
{
    VEC_EACH (frame, merger->used_buckets)
        merger->buckets[*frame] = (struct bucket){0};
    merger->used_buckets.count = 0;
    for (size_t i = pending.first; i < pending.first + pending.count; i++) {
        uint32_t frame = frame_at(merger, merger->stacks.at[i], pending.depth);
        if (frame == NO_INDEX)
            continue;
        if (!merger->buckets[frame].count++)
            VEC_PUSH(merger->pool, merger->used_buckets, frame);
        merger->buckets[frame].heat += merger->stacks.at[i].heat;
    }
}

static int hottest_last(const void *first, const void *second, void *context)
{
    const struct pending_node *a = first, *b = second;
    const struct merge_request *request = context;
    if (a->heat != b->heat)
        return ORDER(a->heat, b->heat);
    return request->order ? request->order(b->node.frame, a->node.frame, request->context)
                          : ORDER(b->node.frame, a->node.frame);
}

/* Queues the children that are hot enough, and gives each a part of the parent's range. */
static void queue_children(struct merger *merger, struct pending_node pending, uint32_t node)
{
    size_t queued = merger->waiting.count, end = pending.first;
    VEC_EACH (frame, merger->used_buckets) {
        struct bucket *bucket = &merger->buckets[*frame];
        bucket->cursor = (float)bucket->heat >= merger->least_heat ? end : SIZE_MAX;
        if (bucket->cursor == SIZE_MAX)
            continue;
        VEC_PUSH(merger->pool, merger->waiting,
                 (struct pending_node){
                     {node, *frame}, pending.depth + 1, end, bucket->count, (float)bucket->heat});
        end += bucket->count;
    }
    qsort_r(merger->waiting.at + queued, merger->waiting.count - queued, sizeof pending,
            hottest_last, (void *)merger->request);
}

static void add_node(struct pool *pool, struct merged_tree *tree, struct call_node node)
{
    VEC_PUSH(pool, tree->nodes, node);
    VEC_EXTEND(pool, tree->costs, tree->nodes.count * tree->columns);
}

/* Hands each stack to a child, or counts it for the last node or for that node's pruned paths. */
static void deal_stacks(struct pool *pool, struct merger *merger, struct pending_node pending,
                        struct merged_tree *tree)
{
    struct stack *stacks = merger->stacks.at;
    size_t node = tree->nodes.count - 1, rest = pending.first + pending.count;
    for (size_t i = pending.first; i < pending.first + pending.count; i++) {
        uint32_t frame = frame_at(merger, stacks[i], pending.depth);
        if (frame != NO_INDEX && merger->buckets[frame].cursor != SIZE_MAX) {
            merger->spare[merger->buckets[frame].cursor++] = stacks[i];
            continue;
        }
        merger->spare[--rest] = stacks[i];
        struct call_path path = path_of(merger, stacks[i]);
        bool is_pruned = frame != NO_INDEX || path.is_pruned;
        if (is_pruned && tree->nodes.count == node + 1)
            add_node(pool, tree, (struct call_node){(uint32_t)node, NO_INDEX});
        struct call_cost *cost = &merged_costs(tree, node + is_pruned)[stacks[i].column];
        cost->weight += path.weight;
        cost->wall_time += path.wall_time;
    }
    if (pending.count)
        memcpy(stacks + pending.first, merger->spare + pending.first,
               pending.count * sizeof *stacks);
}

/* Returns false if the tree does not fit. */
static bool grow(struct pool *pool, struct merger *merger, struct merged_tree *tree)
{
    tree->nodes.count = tree->costs.count = merger->waiting.count = 0;
    VEC_PUSH(merger->pool, merger->waiting,
             (struct pending_node){.node = {NO_INDEX, NO_INDEX}, .count = merger->stacks.count});
    for (size_t made = 0; merger->waiting.count; made++) {
        if (made + merger->waiting.count > merger->request->most_nodes)
            return false;
        struct pending_node pending = merger->waiting.at[--merger->waiting.count];
        fill_buckets(merger, pending);
        queue_children(merger, pending, (uint32_t)tree->nodes.count);
        add_node(pool, tree, pending.node);
        deal_stacks(pool, merger, pending, tree);
    }
    return true;
}

static double share_of(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

struct merged_tree merge_call_trees(struct pool *pool, const struct merge_request *request)
{
    struct merger merger = {
        .pool = pool_child(pool), .request = request, .least_heat = request->least_heat};
    for (uint32_t column = 0; column < request->columns; column++) {
        const struct call_tree *calls = &request->trees[column];
        struct call_path sum = call_tree_sum(calls);
        for (uint32_t i = 0; i < calls->paths.count; i++)
            VEC_PUSH(merger.pool, merger.stacks,
                     (struct stack){column, i,
                                    share_of(calls->paths.at[i].weight, sum.weight) +
                                        share_of(calls->paths.at[i].wall_time, sum.wall_time)});
    }
    merger.spare = POOL_ARRAY(merger.pool, struct stack, merger.stacks.count);
    merger.buckets = POOL_ARRAY(merger.pool, struct bucket, request->frame_count);
    struct merged_tree tree = {.columns = request->columns};
    while (!grow(pool, &merger, &tree))
        merger.least_heat = merger.least_heat < coldest_heat ? coldest_heat : 2 * merger.least_heat;
    pool_free(merger.pool);
    return tree;
}

void unmerge_call_tree(struct pool *pool, const struct merged_tree *tree, struct call_tree *calls,
                       bool is_wanted)
{
    id_list frames = {0};
    for (uint32_t node = 1; node < tree->nodes.count && !calls->is_dropped; node++) {
        struct call_cost cost = *merged_costs(tree, node);
        if (cost.weight == 0 && cost.wall_time == 0)
            continue;
        frames.count = 0;
        for (uint32_t at = node; at; at = tree->nodes.at[at].parent)
            if (tree->nodes.at[at].frame != NO_INDEX)
                VEC_PUSH(pool, frames, tree->nodes.at[at].frame);
        call_tree_count(pool, calls,
                        (struct call_path){frames.at, frames.count, cost.weight, cost.wall_time,
                                           tree->nodes.at[node].frame == NO_INDEX},
                        is_wanted);
    }
    pool_resize(pool, frames.at, 0, 0);
    call_tree_seal(pool, calls);
}
