/* Maps the symbols on stacks to rows, and walks the stacks of a profile. */
#include "compare/paths/walk.h"

static bool has_any_tree(const struct plan *plan)
{
    for (size_t run = 0; run < plan->count; run++)
        VEC_EACH (profile, plan->runs[run].repeats)
            if ((*profile)->calls.paths.count)
                return true;
    return false;
}

static struct frame_rows *rows_for(struct pool *pool, size_t count)
{
    struct frame_rows *rows = POOL_ARRAY(pool, struct frame_rows, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = (struct frame_rows){NO_INDEX, NO_INDEX};
    return rows;
}

static void add_row(struct pool *pool, struct frame_index *index, struct row *row)
{
    const struct evidence *e = index->e;
    for (size_t i = 0; i < row->count; i++) {
        uint32_t symbol = reference_symbol_id(e, &row->references[i]);
        struct frame_rows *rows =
            e->symbols->list.at[symbol].place ? index->of_place : index->of_symbol;
        if (row->is_listed)
            rows[symbol].listed = (uint32_t)index->rows.count;
        else
            rows[symbol].sum = (uint32_t)index->rows.count;
    }
    VEC_PUSH(pool, index->rows, row);
}

const struct frame_index *index_frames(struct pool *pool, const struct evidence *e,
                                       const struct table *table)
{
    if (!has_any_tree(&e->plan))
        return NULL;
    size_t symbols = e->symbols->list.count;
    struct frame_index *index = POOL_NEW(pool, struct frame_index);
    *index = (struct frame_index){.e = e,
                                  .of_symbol = rows_for(pool, symbols),
                                  .of_place = rows_for(pool, symbols),
                                  .has_all_paths = POOL_ARRAY(pool, bool, e->plan.count)};
    for (size_t run = 0; run < e->plan.count; run++)
        index->has_all_paths[run] =
            run_has_paths(e, run) && run_pruned_pct(&e->plan.runs[run]) == 0;
    VEC_EACH (row, table->rows)
        add_row(pool, index, *row);
    VEC_EACH (row, table->contributors)
        if (!(*row)->is_listed)
            add_row(pool, index, *row);
    enum grouping grouping = table->grouping;
    if (grouping == GROUP_FUNCTION || grouping == GROUP_SOURCE || grouping == GROUP_CATEGORY)
        index->of_function = rows_for(pool, e->functions.list.count);
    for (size_t symbol = 0; index->of_function && symbol < symbols; symbol++)
        if (index->of_symbol[symbol].listed != NO_INDEX)
            index->of_function[e->functions.of_symbol[symbol]] = index->of_symbol[symbol];
    add_inclusive_figures(pool, index);
    return index;
}

static void push(struct stack_walk *walk, struct frame_rows frame)
{
    if (frame.listed != NO_INDEX)
        VEC_PUSH(walk->pool, walk->frames, frame);
}

/*
 * Adds a frame for a place's symbol, and one for each call that was inlined there. The last frame
 * of a stack must be the function that the table charges the place to, or else self costs would
 * differ from the table's, so at a leaf any calls below that function are left out.
 */
static void push_place(struct stack_walk *walk, uint32_t symbol, bool is_leaf)
{
    const struct frame_index *index = walk->index;
    const uint32_t *function_of_symbol = index->e->functions.of_symbol;
    const struct place *place = index->e->symbols->list.at[symbol].place;
    size_t depth = index->of_function ? place->call_count : 0;
    while (is_leaf && depth &&
           function_of_symbol[place->calls[depth - 1].symbol] != function_of_symbol[symbol])
        depth--;
    push(walk, index->of_symbol[place->whole]);
    for (size_t i = 0; i < depth; i++)
        push(walk, index->of_function[function_of_symbol[place->calls[i].symbol]]);
    if (is_leaf)
        push(walk, index->of_place[symbol]);
}

/* Sets the walk's frames to the rows of the innermost `depth` frames of its current path. */
static void take_frames(struct stack_walk *walk, size_t depth)
{
    const struct frame_index *index = walk->index;
    walk->frames.count = 0;
    for (size_t i = depth; i--;) {
        uint32_t symbol = walk->path.frames[i];
        if (index->of_symbol[symbol].listed != NO_INDEX)
            VEC_PUSH(walk->pool, walk->frames, index->of_symbol[symbol]);
        else if (index->e->symbols->list.at[symbol].place)
            push_place(walk, symbol, !i && !walk->path.is_pruned);
    }
}

static bool ends_in_leaf(struct stack_walk *walk)
{
    take_frames(walk, walk->path.depth && !walk->path.is_pruned);
    return walk->frames.count && frame_counts_for(walk->index, VEC_LAST(walk->frames), walk->leaf);
}

struct stack_walk walk_stacks(struct pool *pool, const struct frame_index *index,
                              const struct profile *profile)
{
    struct stack_walk walk = {.pool = pool, .index = index, .tree = &profile->calls};
    struct call_path sum = call_tree_sum(&profile->calls);
    double cost = or_zero(stacks_cost(index->e, profile));
    if (index->e->basis.cost == METRIC_WALL_TIME && sum.wall_time > 0)
        walk.cost_per_wall_time = cost / sum.wall_time;
    else if (sum.weight > 0)
        walk.cost_per_weight = cost / sum.weight;
    return walk;
}

bool walk_next(struct stack_walk *walk)
{
    while (walk->next < walk->tree->paths.count) {
        struct call_path path = walk->path = call_tree_path(walk->tree, walk->next++);
        if (walk->leaf && !ends_in_leaf(walk))
            continue;
        walk->cost =
            path.weight * walk->cost_per_weight + path.wall_time * walk->cost_per_wall_time;
        take_frames(walk, path.depth);
        return true;
    }
    walk->frames.at = pool_resize(walk->pool, walk->frames.at, 0, 0);
    return false;
}

/*
 * Returns the whole wall time of a profile whose rows were given wall times in proportion to their
 * shares. One row's time and share give it, even for a truncated list, without a pass over all
 * rows.
 */
static double apportioned_wall_time(const struct profile *profile)
{
    for (size_t row = 0; row < profile->symbols.count; row++) {
        double share = profile_value(profile, row, METRIC_COVERAGE);
        if (share >= 0.01)
            return round_ratio(100 * profile_value(profile, row, METRIC_WALL_TIME) / share);
    }
    return profile_sum(profile, METRIC_WALL_TIME);
}

double stacks_cost(const struct evidence *e, const struct profile *profile)
{
    enum metric cost = additive_cost(&e->basis);
    struct measure own = profile_measure(profile);
    if (cost == METRIC_COVERAGE)
        return 100;
    if (cost == METRIC_WALL_TIME && profile->traits[TRAIT_WALL_APPORTIONED] &&
        !profile->calls.paths.count)
        return apportioned_wall_time(profile);
    return own.cost == cost && own.total != FIGURE_COUNT ? profile->figures[own.total]
                                                         : profile_sum(profile, cost);
}

bool run_has_paths(const struct evidence *e, size_t run)
{
    VEC_EACH (profile, e->plan.runs[run].repeats)
        if (!(*profile)->calls.paths.count)
            return false;
    return !e->plan.entries[run].failed;
}

double run_pruned_pct(const struct run *run)
{
    double largest = 0;
    VEC_EACH (profile, run->repeats) {
        struct call_path sum = call_tree_sum(&(*profile)->calls);
        double pruned = 0;
        VEC_EACH (path, (*profile)->calls.paths)
            pruned += path->is_pruned ? path->weight : 0;
        largest = larger(largest, percent(pruned, sum.weight));
    }
    return largest;
}
