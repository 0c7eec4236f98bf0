/*
 * Sorts the stacks by their frames, so that the stacks under any node form one range. The tree then
 * grows from its root, and no time goes into the paths that it leaves out.
 */
#include "model/merged_tree.h"

#include "base/number.h"

/* `least_heat` is doubled until the tree fits. Since 0 cannot be doubled, it is raised to this. */
static const double first_threshold = 0x1p-20;

struct stack {
    const uint32_t *frames;
    uint32_t depth, column, path;
    double heat;
};

/* A node that waits to be added to the tree has the stacks from `first` up to `end`. */
struct pending_node {
    struct call_node node;
    size_t depth, first, end;
    /*
     * The heat is rounded to a float, so that siblings still tie if they differ only by rounding
     * errors.
     */
    float heat;
};

struct merger {
    struct pool *pool, *scratch;
    struct merge_request request;
    VEC(struct stack) stacks;
    VEC(struct pending_node) pending;
    struct merged_tree tree;
};

/* Returns the frame that lies `depth` steps from the tree's root, or NO_INDEX past the last one. */
static uint32_t frame_at(const struct merger *merger, const struct stack *stack, size_t depth)
{
    if (depth >= stack->depth)
        return NO_INDEX;
    return stack->frames[merger->request.is_bottom_up ? depth : stack->depth - 1 - depth];
}

static int by_frames(const void *first, const void *second, void *merger)
{
    for (size_t depth = 0;; depth++) {
        uint32_t a = frame_at(merger, first, depth), b = frame_at(merger, second, depth);
        if (a != b || a == NO_INDEX)
            return ORDER(a, b);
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

static void add_node(struct merger *merger, struct call_node node)
{
    struct merged_tree *tree = &merger->tree;
    VEC_PUSH(merger->pool, tree->nodes, node);
    VEC_EXTEND(merger->pool, tree->costs, tree->nodes.count * tree->columns);
}

/*
 * Adds a stack's cost to the last node of the tree that it passes through. If the stack has deeper
 * frames, the cost goes to a special child of that node, which sums the paths pruned there.
 */
static void charge(struct merger *merger, const struct stack *stack, uint32_t node, bool is_deeper)
{
    struct call_path path = call_tree_path(&merger->request.trees[stack->column], stack->path);
    bool is_pruned = is_deeper || path.is_pruned;
    if (is_pruned && merger->tree.nodes.count == node + 1)
        add_node(merger, (struct call_node){node, NO_INDEX});
    struct call_cost *cost = &merged_costs(&merger->tree, node + is_pruned)[stack->column];
    cost->weight += path.weight;
    cost->wall_time += path.wall_time;
}

/* Adds a node to the tree, and queues those of its children that are hot enough. */
static void expand(struct merger *merger, struct pending_node parent)
{
    const struct stack *stacks = merger->stacks.at;
    uint32_t node = (uint32_t)merger->tree.nodes.count;
    size_t queued = merger->pending.count;
    add_node(merger, parent.node);
    for (size_t first = parent.first, end = first; first < parent.end; first = end) {
        uint32_t frame = frame_at(merger, &stacks[first], parent.depth);
        double heat = 0;
        while (end < parent.end && frame_at(merger, &stacks[end], parent.depth) == frame)
            heat += stacks[end++].heat;
        struct pending_node child = {{node, frame}, parent.depth + 1, first, end, (float)heat};
        if (frame != NO_INDEX && child.heat >= merger->request.least_heat)
            VEC_PUSH(merger->scratch, merger->pending, child);
        else
            for (size_t i = first; i < end; i++)
                charge(merger, &stacks[i], node, frame != NO_INDEX);
    }
    qsort_r(merger->pending.at + queued, merger->pending.count - queued, sizeof parent,
            hottest_last, &merger->request);
}

/* Builds the tree afresh. Returns false if it would have too many nodes. */
static bool grow(struct merger *merger)
{
    merger->tree.nodes.count = merger->tree.costs.count = merger->pending.count = 0;
    VEC_PUSH(merger->scratch, merger->pending,
             (struct pending_node){.node = {NO_INDEX, NO_INDEX}, .end = merger->stacks.count});
    for (size_t made = 0; merger->pending.count; made++) {
        if (made + merger->pending.count > merger->request.most_nodes)
            return false;
        expand(merger, merger->pending.at[--merger->pending.count]);
    }
    return true;
}

struct merged_tree merge_call_trees(struct pool *pool, const struct merge_request *request)
{
    struct merger merger = {pool, pool_child(pool), *request, .tree.columns = request->columns};
    for (uint32_t column = 0; column < request->columns; column++) {
        struct call_path sum = call_tree_sum(&request->trees[column]);
        for (uint32_t i = 0; i < request->trees[column].paths.count; i++) {
            struct call_path path = call_tree_path(&request->trees[column], i);
            /*
             * A bottom-up tree starts from leaves. A pruned path has lost its leaf, so its cost
             * counts as pruned at the root.
             */
            size_t depth = request->is_bottom_up && path.is_pruned ? 0 : path.depth;
            double heat =
                or_zero(path.weight / sum.weight) + or_zero(path.wall_time / sum.wall_time);
            VEC_PUSH(merger.scratch, merger.stacks,
                     (struct stack){path.frames, (uint32_t)depth, column, i, heat});
        }
    }
    if (merger.stacks.count)
        qsort_r(merger.stacks.at, merger.stacks.count, sizeof(struct stack), by_frames, &merger);
    while (!grow(&merger))
        merger.request.least_heat = fmax(first_threshold, 2 * merger.request.least_heat);
    pool_free(merger.scratch);
    return merger.tree;
}
