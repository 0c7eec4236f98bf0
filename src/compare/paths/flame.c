/* Prepares the stacks of all runs for one flame graph, in which different builds line up. */
#include "compare/paths/walk.h"
#include "match/functions/categories.h"
#include "model/frames.h"

enum {
    /* The limits on nodes, and on nodes times runs, keep the page small and quick to draw. */
    MOST_NODES = 8000,
    MOST_COSTS = 80000,
    MOST_SKIPPED_FRAMES = 4
};

/*
 * Paths under this fraction of the cost are pruned. It is near 0.01% but not equal to it, so that a
 * path with one sample in 10,000 does not lie exactly on the limit.
 */
static const double least_heat = 0x1p-13;
/* A run is taken to lack a call if it has under this fraction of another run's share in it. */
static const double negligible = 0.1;

enum role {
    ROLE_PROGRAM,
    ROLE_LIBRARY,
    ROLE_OPENMP,
    ROLE_START_UP /* Start-up code and unnamed frames are left off the outer end of a stack. */
};

/* A call from one function to another has a share of each run's cost. */
struct call {
    uint32_t callee;
    /*
     * `share` is the call's share in the run that is being counted. `lowest` and `highest` are its
     * extremes over all runs, and `highest_column` is the tree that has the highest.
     */
    double share;
    double lowest, highest;
    size_t highest_column;
};

struct flame_builder {
    struct pool *pool;
    const struct frame_index *index;
    enum role *roles;
    VEC(struct call_tree) trees; /* Each run has a tree, whose frames are rows of the index. */
    VEC(struct call) calls;
    struct map calls_by_rows;
};

static enum role role_of(const struct row *row)
{
    const struct function *about = row->about;
    if (row->fold == FOLD_OPENMP)
        return ROLE_OPENMP;
    if (about->is_unresolved || frame_starts_thread(span_of(about->name)))
        return ROLE_START_UP;
    return strcmp(about->category, CATEGORY_APPLICATION) ? ROLE_LIBRARY : ROLE_PROGRAM;
}

/*
 * Puts a stack's rows in `kept`, leaf first, without what differs between any two builds: start-up
 * code, the runtime's frames that lead to an OpenMP region, and calls to oneself or to a clone.
 */
static void keep_frames(const struct flame_builder *b, const struct stack_walk *walk, id_list *kept)
{
    kept->count = 0;
    VEC_EACH (frame, walk->frames) {
        uint32_t row = comparable_row(b->index, *frame);
        if (kept->count && b->roles[row] == ROLE_PROGRAM &&
            b->roles[VEC_LAST(*kept)] == ROLE_OPENMP)
            kept->count--;
        if (kept->count == 1 && b->roles[kept->at[0]] == ROLE_START_UP)
            kept->count--;
        if (!kept->count || VEC_LAST(*kept) != row)
            VEC_PUSH(b->pool, *kept, row);
    }
    id_list_reverse(kept);
}

/* Scales the stacks that end in each function, so that they add up to its median in the table. */
static void scale_to_table(const struct flame_builder *b, struct call_tree *tree, size_t run)
{
    const struct evidence *e = b->index->e;
    struct pool *scratch = pool_child(b->pool);
    double *factors = POOL_ARRAY(scratch, double, b->index->rows.count);
    VEC_EACH (path, tree->paths)
        if (path->depth)
            factors[tree->frames.at[path->start]] += path->weight;
    for (size_t row = 0; row < b->index->rows.count; row++) {
        if (factors[row] == 0)
            continue;
        double cost = cell_value(cell_at(e, b->index->rows.at[row], run), additive_cost(&e->basis));
        factors[row] = is_known(cost) ? cost / factors[row] : 1;
    }
    VEC_EACH (path, tree->paths)
        if (path->depth)
            path->weight *= factors[tree->frames.at[path->start]];
    pool_free(scratch);
}

/*
 * Adds up the stacks of the repeats whose total lies between the quartiles. Taking the median of
 * each path would give paths that do not add up to their callers.
 */
static struct call_tree tree_of_run(const struct flame_builder *b, size_t run)
{
    const struct run *own = &b->index->e->plan.runs[run];
    size_t count = own->repeats.count, trimmed = (count + 1) / 4;
    double *costs = POOL_ARRAY(b->pool, double, count),
           *sorted = POOL_ARRAY(b->pool, double, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = costs[i] = or_zero(stacks_cost(b->index->e, own->repeats.at[i]));
    double middle = median(sorted, count), pooled = 0;
    for (size_t i = 0; i < count; i++) {
        if (costs[i] < sorted[trimmed] || costs[i] > sorted[count - 1 - trimmed])
            costs[i] = 0;
        pooled += costs[i];
    }
    struct call_tree tree = {0};
    id_list rows = {0};
    for (size_t i = 0; i < count; i++) {
        struct stack_walk walk = walk_stacks(b->pool, b->index, own->repeats.at[i]);
        while (costs[i] > 0 && walk_next(&walk)) {
            keep_frames(b, &walk, &rows);
            call_tree_add_path(b->pool, &tree,
                               (struct call_path){rows.at, rows.count, walk.cost * middle / pooled,
                                                  0, walk.path.is_pruned},
                               true);
        }
    }
    if (b->index->has_all_paths[run])
        scale_to_table(b, &tree, run);
    return tree;
}

static void count_calls(struct flame_builder *b, size_t column)
{
    const struct call_tree *tree = &b->trees.at[column];
    double total = call_tree_sum(tree).weight;
    for (size_t i = 0; i < tree->paths.count; i++) {
        struct call_path path = call_tree_path(tree, i);
        for (size_t frame = 1; frame < path.depth && path.weight > 0; frame++) {
            uint32_t callee = path.frames[frame - 1];
            size_t at = *map_insert(b->pool, &b->calls_by_rows,
                                    key_pair(path.frames[frame], callee), b->calls.count);
            if (at == b->calls.count)
                VEC_PUSH(b->pool, b->calls, (struct call){.callee = callee});
            b->calls.at[at].share += path.weight / total;
        }
    }
    VEC_EACH (call, b->calls) {
        call->lowest = column ? fmin(call->lowest, call->share) : call->share;
        call->highest_column = call->share > call->highest ? column : call->highest_column;
        call->highest = fmax(call->highest, call->share);
        call->share = 0;
    }
}

static struct call call_between(const struct flame_builder *b, uint32_t caller, uint32_t callee)
{
    uint32_t at = map_get(&b->calls_by_rows, key_pair(caller, callee));
    return at < b->calls.count ? b->calls.at[at] : (struct call){0};
}

/* Tells whether a call is hot enough to be drawn, and some run lacks it. */
static bool is_one_sided(struct call call)
{
    return call.highest >= least_heat && call.lowest < negligible * call.highest;
}

/*
 * A tail call or inlining takes callers off one build's stacks: where one build has A > B > C, the
 * other has A > C. `callers` lists the frames above `callee`, innermost first. Returns how many of
 * them some run skips in this way, which is 1 in the example.
 */
static size_t frames_to_skip(const struct flame_builder *b, uint32_t callee,
                             const uint32_t *callers, size_t count)
{
    struct call call = call_between(b, callers[0], callee);
    for (size_t i = 1; is_one_sided(call) && i < count && i <= MOST_SKIPPED_FRAMES; i++) {
        struct call direct = call_between(b, callers[i], callee);
        /*
         * B, the skipped frame, may have other callers than A. The direct call A > C then stands
         * for only the part of B > C that came from A, which is at most A > B.
         */
        double through = fmin(call.highest, call_between(b, callers[i], callers[i - 1]).highest);
        if (direct.highest_column != call.highest_column && direct.highest > 2 * direct.lowest &&
            direct.highest - direct.lowest > negligible * through)
            return i;
    }
    return 0;
}

/* Removes, from every run's stacks, the callers that one run skips. Their self cost stays. */
static void line_up(struct flame_builder *b)
{
    for (size_t column = 0; column < b->trees.count; column++)
        count_calls(b, column);
    bool *may_skip = POOL_ARRAY(b->pool, bool, b->index->rows.count);
    VEC_EACH (call, b->calls)
        may_skip[call->callee] |= is_one_sided(*call);
    VEC_EACH (tree, b->trees) {
        VEC_EACH (path, tree->paths) {
            /* A path is rewritten in place, from its outermost frame down to its leaf. */
            uint32_t *frames = tree->frames.at, end = path->start + path->depth, kept = end;
            for (uint32_t at = end; at-- > path->start;) {
                if (kept < end && may_skip[frames[at]])
                    kept += (uint32_t)frames_to_skip(b, frames[at], &frames[kept], end - kept);
                frames[--kept] = frames[at];
            }
            path->start = kept;
            path->depth = (end - kept) & INT32_MAX;
        }
    }
}

/* Returns roughly the least cost of a path that sampling noise alone could not hide. */
static double least_sure_cost(const struct evidence *e, const struct call_tree *tree, size_t run)
{
    double cost = call_tree_sum(tree).weight;
    while (cost > 0 && cost / 2 > row_noise(e, cost / 2, 0, run))
        cost /= 2;
    return cost;
}

struct flame flame_make(struct pool *pool, const struct evidence *e, const struct table *functions)
{
    const struct frame_index *index = functions->frames;
    if (!index)
        return (struct flame){0};
    struct flame flame = {.rows = &index->rows, .noise = POOL_ARRAY(pool, double, e->plan.count)};
    struct flame_builder b = {.pool = pool_child(pool), .index = index};
    b.roles = POOL_ARRAY(b.pool, enum role, index->rows.count);
    for (size_t row = 0; row < index->rows.count; row++)
        b.roles[row] = role_of(index->rows.at[row]);
    bool has_calls = false;
    for (uint32_t run = 0; run < e->plan.count; run++) {
        if (!run_has_paths(e, run))
            continue;
        struct call_tree tree = tree_of_run(&b, run);
        has_calls |= tree.frames.count > tree.paths.count;
        flame.noise[flame.runs.count] = round_ratio(least_sure_cost(e, &tree, run));
        VEC_PUSH(b.pool, b.trees, tree);
        VEC_PUSH(pool, flame.runs, run);
    }
    if (has_calls && b.trees.count) {
        if (b.trees.count > 1)
            line_up(&b);
        struct merge_request request = {b.trees.at, b.trees.count, .least_heat = least_heat,
                                        .most_nodes =
                                            at_most(MOST_COSTS / b.trees.count, MOST_NODES)};
        flame.top_down = merge_call_trees(pool, &request);
        request.is_bottom_up = true;
        flame.bottom_up = merge_call_trees(pool, &request);
    }
    pool_free(b.pool);
    return flame;
}
