/* Computes each row's cost with all that it calls. A recursive stack counts once for the row. */
#include "base/limits.h"
#include "compare/paths/walk.h"
#include "model/frames.h"

/* Rows are scored by their change. Size has this tiny weight, so that it only breaks ties. */
static const double weight_of_size = 1e-6;

/* An inclusive figure is what the call tree of one profile says about one row. */
struct inclusive_figure {
    const struct run *run;
    uint32_t repeat;
    bool is_exact; /* The figures from a pruned tree are only lower bounds. */
    double pct, cost;
};

struct inclusive_figures {
    VEC(struct inclusive_figure) list; /* The list is sorted by run, then by repeat. */
};

struct row_sum {
    /* `last_stack` numbers, from 1, the latest stack that was counted for the row. */
    size_t last_stack;
    double weight, cost;
};

static inline void count_row(const struct stack_walk *walk, uint32_t row, struct row_sum *sums,
                             id_list *seen)
{
    struct row_sum *sum = &sums[row];
    if (!sum->last_stack)
        VEC_PUSH(walk->pool, *seen, row);
    if (sum->last_stack != walk->next)
        *sum =
            (struct row_sum){walk->next, sum->weight + walk->path.weight, sum->cost + walk->cost};
}

/* `sums` has a zeroed element for each row, and is left so for the next profile. */
static void count_profile(struct pool *pool, const struct frame_index *index, const struct run *run,
                          uint32_t repeat, struct row_sum *sums)
{
    struct stack_walk walk = walk_stacks(pool, index, run->repeats.at[repeat]);
    id_list seen = {0};
    bool is_exact = true;
    while (walk_next(&walk)) {
        is_exact &= !walk.path.is_pruned;
        VEC_EACH (frame, walk.frames) {
            count_row(&walk, frame->listed, sums, &seen);
            if (frame->sum != NO_INDEX)
                count_row(&walk, frame->sum, sums, &seen);
        }
    }
    double weight = call_tree_sum(walk.tree).weight;
    VEC_EACH (at, seen) {
        struct row *row = index->rows.at[*at];
        struct row_sum sum = sums[*at];
        if (!row->inclusive)
            row->inclusive = POOL_NEW(pool, struct inclusive_figures);
        VEC_PUSH(pool, row->inclusive->list,
                 (struct inclusive_figure){run, repeat, is_exact, percent(sum.weight, weight),
                                           round_noise(sum.cost, sum.cost)});
        sums[*at] = (struct row_sum){0};
    }
    pool_resize(pool, seen.at, 0, 0);
}

void add_inclusive_figures(struct pool *pool, const struct frame_index *index)
{
    const struct plan *plan = &index->e->plan;
    struct pool *scratch = pool_child(pool);
    struct row_sum *sums = POOL_ARRAY(scratch, struct row_sum, index->rows.count);
    for (const struct run *run = plan->runs; run < plan->runs + plan->count; run++)
        for (uint32_t repeat = 0; repeat < run->repeats.count; repeat++)
            if (run->repeats.at[repeat]->calls.paths.count)
                count_profile(pool, index, run, repeat, sums);
    pool_free(scratch);
}

/* Returns the index in the row's list at which the figure for a repeat is, or would be. */
static size_t figures_before(struct cell cell, size_t repeat)
{
    size_t low = 0;
    for (size_t end = cell.inclusive ? cell.inclusive->list.count : 0; low < end;) {
        size_t middle = (low + end) / 2;
        const struct inclusive_figure *figure = &cell.inclusive->list.at[middle];
        if (figure->run < cell.run || (figure->run == cell.run && figure->repeat < repeat))
            low = middle + 1;
        else
            end = middle;
    }
    return low;
}

static const struct inclusive_figure *figure_of(struct cell cell, size_t repeat)
{
    size_t index = figures_before(cell, repeat);
    return figures_before(cell, repeat + 1) > index ? &cell.inclusive->list.at[index] : NULL;
}

size_t repeats_in_call_trees(struct cell cell)
{
    return figures_before(cell, cell.run->repeats.count) - figures_before(cell, 0);
}

double inclusive_share_in_tree(struct cell cell, size_t repeat)
{
    const struct inclusive_figure *figure = figure_of(cell, repeat);
    return figure ? figure->pct : ABSENT;
}

static double cost_in_repeat(const struct evidence *e, struct cell cell, size_t repeat)
{
    const struct inclusive_figure *figure = figure_of(cell, repeat);
    if (figure && figure->is_exact)
        return figure->cost;
    double share = cell_value_in_repeat(cell, repeat, METRIC_INCLUSIVE);
    if (!is_known(share))
        return ABSENT;
    const struct profile *profile = cell.run->repeats.at[repeat];
    /*
     * Threads overlap, so an inclusive share of the samples cannot be converted to measured wall
     * time. The row's self wall time then serves as a lower bound on its inclusive time.
     */
    double from_rows = e->basis.cost == METRIC_WALL_TIME && !profile->traits[TRAIT_WALL_APPORTIONED]
                           ? cell_value_in_repeat(cell, repeat, METRIC_WALL_TIME)
                           : round_ratio(share / 100 * stacks_cost(e, profile));
    return larger(from_rows, figure ? figure->cost : ABSENT);
}

/* Returns the median inclusive cost over the repeats, or NaN if no repeat has the row. */
static double inclusive_cost(const struct evidence *e, struct cell cell)
{
    double share = cell_value(cell, METRIC_INCLUSIVE);
    if (or_zero(share) == 0)
        return share;
    double costs[LIMIT_REPEATS];
    size_t count = 0;
    for (size_t repeat = 0; repeat < cell.run->repeats.count; repeat++) {
        const struct profile *profile = cell.run->repeats.at[repeat];
        double cost = cost_in_repeat(e, cell, repeat);
        if (is_known(cost) ||
            (profile_has(profile, METRIC_INCLUSIVE) && !profile->traits[TRAIT_TRUNCATED]))
            costs[count++] = or_zero(cost);
    }
    return median(costs, count);
}

/*
 * Compares two costs, each of which is NaN if its run lacks the row. A complete run would have
 * listed any such cost, so its NaN counts as 0. Otherwise the change is unknown.
 */
static struct change change_of_costs(const struct evidence *e, size_t run, double cost,
                                     double baseline, bool is_complete, bool is_baseline_complete)
{
    bool in_run = is_known(cost), in_baseline = is_known(baseline),
         is_certain = (in_run || is_complete) && (in_baseline || is_baseline_complete);
    struct change change = {presence_of(in_run, in_baseline, is_certain), cost, baseline,
                            .delta = ABSENT};
    if (is_compared(e, run) && is_certain && (in_run || in_baseline))
        change.delta = difference(or_zero(cost), or_zero(baseline));
    return change;
}

static bool lists_all_inclusive_costs(const struct evidence *e, size_t run)
{
    return !e->plan.entries[run].is_truncated &&
           profile_has(e->plan.runs[run].repeats.at[0], METRIC_INCLUSIVE);
}

struct change inclusive_change(const struct evidence *e, const struct row *row, size_t run)
{
    size_t base = baseline_of(e, run);
    return change_of_costs(e, run, inclusive_cost(e, cell_at(e, row, run)),
                           inclusive_cost(e, cell_at(e, row, base)),
                           lists_all_inclusive_costs(e, run), lists_all_inclusive_costs(e, base));
}

struct change neighbour_change(const struct frame_index *index, const struct neighbour *neighbour,
                               size_t run)
{
    size_t base = baseline_of(index->e, run);
    return change_of_costs(index->e, run, neighbour->costs[run], neighbour->costs[base],
                           index->has_all_paths[run], index->has_all_paths[base]);
}

/* Discounts the change of a row that holds most of both runs, as it only repeats the total's. */
static double discounted_change(const struct evidence *e, const struct row *row, size_t run)
{
    struct change change = inclusive_change(e, row, run);
    double share =
        fmin(or_zero(cell_value(cell_at(e, row, run), METRIC_INCLUSIVE)),
             or_zero(cell_value(cell_at(e, row, baseline_of(e, run)), METRIC_INCLUSIVE)));
    return or_zero(fabs(change.delta)) * (1 - share / 100);
}

/* There may be thousands of runs, so a run is visited only if it or its baseline has the row. */
double inclusive_prominence(const struct evidence *e, const struct row *row)
{
    double change = row->largest_change, size = 0;
    /*
     * The inclusive change of main or of an OpenMP runtime only repeats the changes of what they
     * call, so such rows are scored by the change in their self cost.
     */
    bool by_own_change =
        frame_starts_program(span_of(row->about->name)) || row->fold == FOLD_OPENMP;
    for (struct cell cell = {0}; cell_next(e, row, &cell);) {
        size_t own = cell_run(e, cell);
        size = larger(size, cell_value(cell, METRIC_INCLUSIVE) / 100);
        if (by_own_change)
            continue;
        if (own != baseline_of(e, own))
            change = larger(change, discounted_change(e, row, own));
        for (size_t run = 0; own == baseline_of(e, own) && run < e->plan.count; run++)
            if (baseline_of(e, run) == own)
                change = larger(change, discounted_change(e, row, run));
    }
    return change + weight_of_size * size * larger(e->totals[e->plan.baseline].value, 0);
}

bool row_is_hot_with_callees(const struct evidence *e, const struct row *row)
{
    for (struct cell cell = {0}; cell_next(e, row, &cell);)
        if (cell_value(cell, METRIC_INCLUSIVE) >= HOT_PCT)
            return true;
    return row->share >= HOT_PCT;
}
