#include "compare/paths/main_caller.h"

#include "compare/paths/stacks.h"
#include "model/frames.h"
#include "model/merged_tree.h"

enum {
    MOST_LEVELS = 12,
    MOST_NODES = 1000
};

/* A function is shared if its other callers have this fraction of its cost in either run. */
static const double shared_from = 0.05;
/*
 * The caller's change must lie between these fractions of the function's. Past the upper one, cost
 * moved between callers, as it seems to where one build inlines a caller or skips its frame.
 */
static const double least_of_change = 0.7, most_of_change = 1.5;

/* The tree has the function's callers, with a column for each repeat. The baseline's come first. */
struct search {
    struct pool *pool;
    struct merged_tree tree;
    size_t baseline_repeats;
};

/* Returns the callers on the stacks that end in the row. */
static struct call_tree callers_in(struct pool *pool, const struct frame_index *index,
                                   const struct profile *profile, const struct row *row)
{
    struct call_tree tree = {0};
    struct stack_walk walk = walk_stacks(pool, index, profile);
    for (walk.leaf = row; walk_next(&walk);) {
        uint32_t callers[MOST_LEVELS];
        size_t depth = 0;
        for (size_t i = walk.frames.count; i-- && depth < MOST_LEVELS;) {
            struct frame_rows frame = walk.frames.at[i];
            if (!frame_is(index, frame, row) && (!depth || callers[depth - 1] != frame.listed))
                callers[depth++] = frame.listed;
        }
        call_tree_count(pool, &tree, (struct call_path){callers, depth, walk.cost, 0, false}, true);
    }
    return tree;
}

static struct search start_search(struct pool *pool, const struct frame_index *index,
                                  const struct row *row, const struct run *const runs[2])
{
    VEC(struct call_tree) trees = {0};
    for (size_t side = 0; side < 2; side++)
        VEC_EACH (profile, runs[side]->repeats)
            VEC_PUSH(pool, trees, callers_in(pool, index, *profile, row));
    struct merged_tree tree =
        merge_call_trees(pool, &(struct merge_request){.trees = trees.at,
                                                       .columns = trees.count,
                                                       .frame_count = index->rows.count,
                                                       .is_bottom_up = true,
                                                       .most_nodes = MOST_NODES});
    /* From here on, a node's cost includes that of its subtree. */
    for (size_t node = tree.nodes.count; --node;)
        for (size_t column = 0; column < tree.columns; column++)
            merged_costs(&tree, tree.nodes.at[node].parent)[column].weight +=
                merged_costs(&tree, node)[column].weight;
    return (struct search){pool, tree, runs[0]->repeats.count};
}

/* Returns the medians of the function's own cost through the node. */
static struct change change_through(const struct search *search, size_t node)
{
    size_t columns = search->tree.columns, split = search->baseline_repeats;
    double *costs = POOL_ARRAY(search->pool, double, columns);
    for (size_t column = 0; column < columns; column++)
        costs[column] = merged_costs(&search->tree, node)[column].weight;
    double baseline = median(costs, split), value = median(costs + split, columns - split);
    return (struct change){.value = value, .baseline = baseline, .delta = value - baseline};
}

/* Returns the caller under `node` that changed most in the direction, or 0 if none did. */
static size_t most_changed_child(const struct search *search, size_t node, double direction)
{
    size_t best = 0;
    double largest = 0;
    for (size_t child = node + 1; child < search->tree.nodes.count; child++) {
        if (search->tree.nodes.at[child].parent != node)
            continue;
        double size = direction * change_through(search, child).delta;
        if (size > largest && search->tree.nodes.at[child].frame != NO_INDEX) {
            largest = size;
            best = child;
        }
    }
    return best;
}

static bool is_worth_naming(const struct row *row)
{
    return !row->about->is_unresolved && row->fold != FOLD_OPENMP &&
           !frame_starts_thread(span_of(row->about->name));
}

static const struct row *climb(const struct search *search, const struct frame_index *index,
                               struct change change, size_t run)
{
    double direction = change.delta > 0 ? 1 : -1, size = fabs(change.delta);
    struct change all = change_through(search, 0);
    /* What pruned paths hide may all have come through one caller on the cheaper side. */
    double hidden = fmax(0, direction > 0 ? or_zero(change.baseline) - all.baseline
                                          : or_zero(change.value) - all.value);
    for (size_t node = 0; (node = most_changed_child(search, node, direction));) {
        struct change part = change_through(search, node);
        double through = fabs(part.delta);
        if (through - hidden < least_of_change * size || through > most_of_change * size ||
            through <= row_noise(index->e, part.baseline, part.value, run))
            return NULL;
        const struct row *caller = index->rows.at[search->tree.nodes.at[node].frame];
        if (part.baseline < (1 - shared_from) * all.baseline ||
            part.value < (1 - shared_from) * all.value)
            return is_worth_naming(caller) ? caller : NULL;
        all = part;
    }
    return NULL;
}

const struct row *find_main_caller(struct pool *pool, const struct evidence *e,
                                   const struct table *table, const struct row *row, size_t run)
{
    size_t baseline = baseline_of(e, run);
    struct change change = row_change(e, row, run, e->basis.cost);
    if (!table->frames || table->grouping != GROUP_FUNCTION || or_zero(change.delta) == 0 ||
        !run_has_paths(e, run) || !run_has_paths(e, baseline))
        return NULL;
    const struct run *const runs[] = {&e->plan.runs[baseline], &e->plan.runs[run]};
    struct search search = start_search(pool_child(pool), table->frames, row, runs);
    const struct row *caller = climb(&search, table->frames, change, run);
    pool_free(search.pool);
    return caller;
}
