#include "compare/paths/inclusive.h"

#include "base/limits.h"
#include "model/frames.h"

/* Size only orders the rows that did not change. */
static const double weight_of_size = 1e-6;

/* This is what the call tree of one profile says of one row. */
struct inclusive_figure {
    const struct run *run;
    uint32_t repeat;
    bool is_exact; /* If the tree was pruned, the figures are only lower bounds. */
    double pct, cost;
};

struct inclusive_figures {
    VEC(struct inclusive_figure) list; /* They are sorted by run, then by repeat. */
};

struct row_sum {
    uint64_t last_path; /* The row was last counted for this path, so that none counts twice. */
    double weight, cost;
};

struct counter {
    struct pool *pool, *scratch;
    const struct frame_index *index;
    struct row_sum *sums;
    id_list touched; /* These are the rows that this profile's paths hold. */
    uint64_t paths, paths_before;
};

static inline void count_row(struct counter *counter, uint32_t row, double weight, double cost)
{
    struct row_sum *sum = &counter->sums[row];
    if (sum->last_path <= counter->paths_before) {
        *sum = (struct row_sum){0};
        VEC_PUSH(counter->scratch, counter->touched, row);
    }
    double once = sum->last_path != counter->paths;
    *sum = (struct row_sum){counter->paths, sum->weight + once * weight, sum->cost + once * cost};
}

static void count_profile(struct counter *counter, const struct run *run, uint32_t repeat)
{
    const struct call_tree *tree = &run->repeats.at[repeat]->calls;
    struct stack_walk walk = walk_stacks(counter->scratch, counter->index, run->repeats.at[repeat]);
    bool is_exact = true;
    counter->touched.count = 0;
    counter->paths_before = counter->paths;
    while (walk_next(&walk)) {
        is_exact &= !walk.path.is_pruned;
        counter->paths++;
        VEC_EACH (frame, walk.frames) {
            count_row(counter, frame->listed, walk.path.weight, walk.cost);
            if (frame->term != NO_INDEX)
                count_row(counter, frame->term, walk.path.weight, walk.cost);
        }
    }
    double weight = call_tree_sum(tree).weight;
    VEC_EACH (touched, counter->touched) {
        struct row *row = counter->index->rows.at[*touched];
        struct row_sum sum = counter->sums[*touched];
        if (!row->inclusive)
            row->inclusive = POOL_NEW(counter->pool, struct inclusive_figures);
        VEC_PUSH(counter->pool, row->inclusive->list,
                 (struct inclusive_figure){run, repeat, is_exact, percent(sum.weight, weight),
                                           round_noise(sum.cost, sum.cost)});
    }
}

void add_inclusive_figures(struct pool *pool, const struct frame_index *index)
{
    if (!index)
        return;
    const struct plan *plan = &index->e->plan;
    struct pool *scratch = pool_child(pool);
    struct counter counter = {.pool = pool,
                              .scratch = scratch,
                              .index = index,
                              .sums = POOL_ARRAY(scratch, struct row_sum, index->rows.count)};
    for (const struct run *run = plan->runs; run < plan->runs + plan->count; run++)
        for (uint32_t repeat = 0; repeat < run->repeats.count; repeat++)
            if (run->repeats.at[repeat]->calls.paths.count)
                count_profile(&counter, run, repeat);
    pool_free(scratch);
}

/* Counts the row's figures that stand before those of a repeat of the cell's run. */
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
    /* The share is of the samples, which says little of wall time that was measured. */
    double from_rows = e->basis.cost == METRIC_WALL_TIME && !profile->traits[TRAIT_WALL_APPORTIONED]
                           ? cell_value_in_repeat(cell, repeat, METRIC_WALL_TIME)
                           : round_ratio(share / 100 * stacks_cost(e, profile));
    return larger(from_rows, figure ? figure->cost : ABSENT);
}

/* Returns NaN if no repeat has the row. */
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

struct change change_of_costs(const struct evidence *e, size_t run, struct known_cost own,
                              struct known_cost baseline)
{
    struct change change = {.value = own.cost, .baseline = baseline.cost, .delta = ABSENT};
    bool in_run = is_known(own.cost), in_baseline = is_known(baseline.cost);
    if ((!in_run && !own.is_complete) || (!in_baseline && !baseline.is_complete))
        change.presence = PRESENT_UNKNOWN;
    else if (!in_run && !in_baseline)
        change.presence = PRESENT_IN_NEITHER;
    else if (in_run != in_baseline)
        change.presence = in_run ? PRESENT_NEW : PRESENT_GONE;
    if (is_compared(e, run) && change.presence != PRESENT_UNKNOWN && (in_run || in_baseline))
        change.delta = difference(or_zero(own.cost), or_zero(baseline.cost));
    return change;
}

static struct known_cost inclusive_in_run(const struct evidence *e, const struct row *row,
                                          size_t run)
{
    return (struct known_cost){inclusive_cost(e, cell_at(e, row, run)),
                               !e->plan.entries[run].is_truncated &&
                                   profile_has(e->plan.runs[run].repeats.at[0], METRIC_INCLUSIVE)};
}

struct change inclusive_change(const struct evidence *e, const struct row *row, size_t run)
{
    return change_of_costs(e, run, inclusive_in_run(e, row, run),
                           inclusive_in_run(e, row, baseline_of(e, run)));
}

/* A row that holds nearly all of both runs says nothing new, so its change counts for less. */
static double telling_change(const struct evidence *e, const struct row *row, size_t run)
{
    struct change change = inclusive_change(e, row, run);
    double share =
        fmin(or_zero(cell_value(cell_at(e, row, run), METRIC_INCLUSIVE)),
             or_zero(cell_value(cell_at(e, row, baseline_of(e, run)), METRIC_INCLUSIVE)));
    return or_zero(fabs(change.delta)) * (1 - share / 100);
}

/* Every change lies under main, and the OpenMP runtimes of two compilers never match. */
static bool only_passes_changes_on(const struct row *row)
{
    struct span name = span_of(row->about->name);
    return frame_starts_program(name) || row->fold == FOLD_OPENMP;
}

/* There may be thousands of runs, so this visits only those where one side has the row. */
double inclusive_prominence(const struct evidence *e, const struct row *row)
{
    double change = row->largest_change, size = 0;
    bool by_own_change = only_passes_changes_on(row);
    for (struct cell cell = {0}; cell_next(e, row, &cell);) {
        size_t own = cell_run(e, cell);
        size = larger(size, cell_value(cell, METRIC_INCLUSIVE) / 100);
        if (by_own_change)
            continue;
        if (own != baseline_of(e, own))
            change = larger(change, telling_change(e, row, own));
        for (size_t run = 0; own == baseline_of(e, own) && run < e->plan.count; run++)
            if (baseline_of(e, run) == own)
                change = larger(change, telling_change(e, row, run));
    }
    return change + weight_of_size * size * larger(e->totals[e->plan.baseline].value, 0);
}
