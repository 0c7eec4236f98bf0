#include "compare/paths/flame.h"

#include "compare/paths/links.h"
#include "match/functions/categories.h"
#include "model/frames.h"

enum {
    /* These two keep the page small, and quick to draw. The second counts nodes times runs. */
    MOST_NODES = 8000,
    MOST_COSTS = 80000,
    MOST_SKIPPED_FRAMES = 4
};

/* This is about 0.01%. A power of two is not the share of one sample in a round number of them. */
static const double least_heat = 0x1p-13;
/* A run as good as lacks a call if it has under this fraction of another run's share in it. */
static const double negligible = 0.1;

enum role {
    ROLE_PROGRAM,
    ROLE_LIBRARY,
    ROLE_OPENMP,
    ROLE_PROLOGUE /* At the start of a stack, the system's frames and unnamed ones say nothing. */
};

struct gatherer {
    struct pool *pool;
    const struct frame_index *index;
    uint8_t *roles;              /* There is one for each row. */
    VEC(struct call_tree) trees; /* There is one for each run. Their frames are rows. */
    id_list frames;              /* This is the stack in hand, with the outermost frame first. */
};

static enum role role_of(const struct row *row)
{
    const struct function *about = row->about;
    if (row->fold == FOLD_OPENMP)
        return ROLE_OPENMP;
    if (about->is_unresolved || frame_starts_thread(span_of(about->name)))
        return ROLE_PROLOGUE;
    return strcmp(about->category, CATEGORY_APPLICATION) ? ROLE_LIBRARY : ROLE_PROGRAM;
}

/*
 * Leaves out what differs between any builds of one source: how a stack starts, the runtime's
 * frames that lead to an OpenMP region, and a function's calls to itself or to its clones.
 */
static void take_frames(struct gatherer *g, const struct stack_walk *walk)
{
    id_list *kept = &g->frames;
    VEC_EACH (frame, walk->frames) {
        uint32_t row = frame_seen_from_outside(g->index, *frame);
        if (kept->count && g->roles[row] == ROLE_PROGRAM &&
            g->roles[VEC_LAST(*kept)] == ROLE_OPENMP)
            kept->count--;
        if (kept->count == 1 && g->roles[kept->at[0]] == ROLE_PROLOGUE)
            kept->count--;
        if (!kept->count || VEC_LAST(*kept) != row)
            VEC_PUSH(g->pool, *kept, row);
    }
}

/* Moves the stack in hand into a tree. */
static void put_stack(struct gatherer *g, struct call_tree *tree, double cost, bool is_pruned)
{
    id_list_reverse(&g->frames);
    call_tree_count(g->pool, tree,
                    (struct call_path){g->frames.at, g->frames.count, cost, 0, is_pruned}, true);
    g->frames.count = 0;
}

/* Scales the stacks that end in each function, so that they add up to its median in the table. */
static void scale_to_table(struct gatherer *g, struct call_tree *tree, size_t run)
{
    const struct evidence *e = g->index->e;
    struct pool *scratch = pool_child(g->pool);
    double *factors = POOL_ARRAY(scratch, double, g->index->rows.count);
    VEC_EACH (path, tree->paths)
        if (path->depth)
            factors[tree->frames.at[path->start]] += path->weight;
    for (size_t row = 0; row < g->index->rows.count; row++) {
        if (factors[row] == 0)
            continue;
        double cost = cell_value(cell_at(e, g->index->rows.at[row], run), additive_cost(&e->basis));
        factors[row] = is_known(cost) ? cost / factors[row] : 1;
    }
    VEC_EACH (path, tree->paths)
        if (path->depth)
            path->weight *= factors[tree->frames.at[path->start]];
    pool_free(scratch);
}

/* Medians of paths would not add up. So this pools the middle half of the repeats, by cost. */
static struct call_tree tree_of_run(struct gatherer *g, size_t run)
{
    const struct run *own = &g->index->e->plan.runs[run];
    size_t count = own->repeats.count, trimmed = (count + 1) / 4;
    double *costs = POOL_ARRAY(g->pool, double, count),
           *sorted = POOL_ARRAY(g->pool, double, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = costs[i] = or_zero(stacks_cost(g->index->e, own->repeats.at[i]));
    double middle = median(sorted, count), pooled = 0;
    for (size_t i = 0; i < count; i++) {
        if (costs[i] < sorted[trimmed] || costs[i] > sorted[count - 1 - trimmed])
            costs[i] = 0;
        pooled += costs[i];
    }
    struct call_tree tree = {0};
    for (size_t i = 0; i < count; i++) {
        struct stack_walk walk = walk_stacks(g->pool, g->index, own->repeats.at[i]);
        while (costs[i] > 0 && walk_next(&walk)) {
            take_frames(g, &walk);
            put_stack(g, &tree, walk.cost * middle / pooled, walk.path.is_pruned);
        }
    }
    if (run_has_all_paths(g->index->e, run))
        scale_to_table(g, &tree, run);
    return tree;
}

/* These are the shares of the runs that pass from one function directly to another. */
struct call {
    double lowest, highest;
    size_t highest_column;
    size_t columns; /* This many runs have the call. */
    double current; /* This is the share of the run that is being counted. */
};

struct calls {
    struct map by_rows;
    VEC(struct call) list;
};

static void count_calls(struct pool *pool, struct calls *calls, const struct call_tree *tree,
                        size_t column)
{
    double total = call_tree_sum(tree).weight;
    id_list touched = {0};
    for (size_t i = 0; i < tree->paths.count; i++) {
        struct call_path path = call_tree_path(tree, i);
        for (size_t frame = 1; frame < path.depth && path.weight > 0; frame++) {
            uint32_t at = *map_insert(pool, &calls->by_rows,
                                      key_pair(path.frames[frame], path.frames[frame - 1]),
                                      calls->list.count);
            VEC_EXTEND(pool, calls->list, (size_t)at + 1);
            if (calls->list.at[at].current == 0)
                VEC_PUSH(pool, touched, at);
            calls->list.at[at].current += path.weight / total;
        }
    }
    VEC_EACH (at, touched) {
        struct call *call = &calls->list.at[*at];
        call->lowest = call->columns++ ? fmin(call->lowest, call->current) : call->current;
        call->highest_column = call->current > call->highest ? column : call->highest_column;
        call->highest = fmax(call->highest, call->current);
        call->current = 0;
    }
}

static struct call call_between(const struct gatherer *g, const struct calls *calls,
                                uint32_t caller, uint32_t callee)
{
    uint32_t at = map_get(&calls->by_rows, key_pair(caller, callee));
    struct call call = at < calls->list.count ? calls->list.at[at] : (struct call){0};
    call.lowest = call.columns == g->trees.count ? call.lowest : 0;
    return call;
}

/*
 * A tail call or inlining takes a caller off the stack. Its sign is that some run lacks the call,
 * and has far more of a direct one from an outer frame. Returns how many frames lie between the
 * two.
 */
static size_t frames_to_skip(const struct gatherer *g, const struct calls *calls, uint32_t callee)
{
    const id_list *outer = &g->frames;
    if (outer->count < 2)
        return 0;
    struct call call = call_between(g, calls, VEC_LAST(*outer), callee);
    /* A call that is too cold to draw is not worth the search. */
    if (call.lowest >= negligible * call.highest || call.highest < least_heat)
        return 0;
    for (size_t skipped = 1; skipped < outer->count && skipped <= MOST_SKIPPED_FRAMES; skipped++) {
        const uint32_t *caller = &outer->at[outer->count - 1 - skipped];
        struct call direct = call_between(g, calls, *caller, callee);
        /* The skipped frames may have other callers, whose shares the direct call cannot show. */
        double through = fmin(call.highest, call_between(g, calls, caller[0], caller[1]).highest);
        if (direct.highest_column != call.highest_column && direct.highest > 2 * direct.lowest &&
            direct.highest - direct.lowest > negligible * through)
            return skipped;
    }
    return 0;
}

/* Takes the callers that one run lacks out of every run's stacks. Their own cost stays. */
static void line_up(struct gatherer *g)
{
    struct calls calls = {0};
    for (size_t column = 0; column < g->trees.count; column++)
        count_calls(g->pool, &calls, &g->trees.at[column], column);
    VEC_EACH (tree, g->trees) {
        struct call_tree lined_up = {0};
        for (size_t i = 0; i < tree->paths.count; i++) {
            struct call_path path = call_tree_path(tree, i);
            for (size_t frame = path.depth; frame--;) {
                g->frames.count -= frames_to_skip(g, &calls, path.frames[frame]);
                VEC_PUSH(g->pool, g->frames, path.frames[frame]);
            }
            put_stack(g, &lined_up, path.weight, path.is_pruned);
        }
        call_tree_drop(g->pool, tree);
        *tree = lined_up;
    }
}

/* Returns about the least cost that differs from nothing by more than noise. */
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
    struct gatherer g = {.pool = pool_child(pool), .index = index};
    g.roles = POOL_ARRAY(g.pool, uint8_t, index->rows.count);
    for (size_t row = 0; row < index->rows.count; row++)
        g.roles[row] = (uint8_t)role_of(index->rows.at[row]);
    bool has_calls = false;
    for (uint32_t run = 0; run < e->plan.count; run++) {
        if (!run_has_paths(e, run))
            continue;
        struct call_tree tree = tree_of_run(&g, run);
        has_calls |= tree.frames.count > tree.paths.count;
        flame.noise[flame.runs.count] = least_sure_cost(e, &tree, run);
        VEC_PUSH(g.pool, g.trees, tree);
        VEC_PUSH(pool, flame.runs, run);
    }
    if (has_calls && g.trees.count) {
        if (g.trees.count > 1)
            line_up(&g);
        struct merge_request request = {.trees = g.trees.at,
                                        .columns = g.trees.count,
                                        .frame_count = index->rows.count,
                                        .least_heat = least_heat,
                                        .most_nodes =
                                            at_most(MOST_COSTS / g.trees.count, MOST_NODES)};
        flame.top_down = merge_call_trees(pool, &request);
        request.is_bottom_up = true;
        flame.bottom_up = merge_call_trees(pool, &request);
    }
    pool_free(g.pool);
    return flame;
}
