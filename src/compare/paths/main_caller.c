#include "compare/paths/main_caller.h"

#include "compare/paths/frames.h"
#include "compare/paths/path_costs.h"
#include "model/frames.h"

enum {
    MOST_LEVELS = 12
};

/* A function is shared if its other callers have this fraction of its cost in either run. */
static const double shared_from = 0.05;
/*
 * The caller's change must lie between these fractions of the function's. Past the upper one, cost
 * moved between callers, as it seems to where one build inlines a caller or skips its frame.
 */
static const double least_of_change = 0.7, most_of_change = 1.5;

/* A stack that ends in the function. */
struct tail {
    uint32_t callers[MOST_LEVELS]; /* rows, innermost first; NO_INDEX past the outermost */
    size_t column;                 /* the baseline's repeats, then the run's */
    double cost;
};

struct search {
    struct pool *pool;
    const struct frame_index *index;
    const struct row *row;
    size_t baseline_repeats, repeats;
    VEC(struct tail) tails;
};

static bool is_subject(const struct search *search, struct frame_rows frame)
{
    const row_list *rows = &search->index->rows;
    return rows->at[frame.listed] == search->row ||
           (frame.term != NO_INDEX && rows->at[frame.term] == search->row);
}

static void add_tail(struct search *search, const frame_list *frames, size_t column, double cost)
{
    struct tail tail = {.column = column, .cost = cost};
    size_t levels = 0;
    for (size_t i = frames->count; i-- && levels < MOST_LEVELS;)
        if (!is_subject(search, frames->at[i]) &&
            (!levels || tail.callers[levels - 1] != frames->at[i].listed))
            tail.callers[levels++] = frames->at[i].listed;
    while (levels < MOST_LEVELS)
        tail.callers[levels++] = NO_INDEX;
    VEC_PUSH(search->pool, search->tails, tail);
}

static void gather_tails(struct search *search, const struct run *run, size_t first_column)
{
    frame_list frames = {0};
    for (size_t repeat = 0; repeat < run->repeats.count; repeat++) {
        const struct call_tree *tree = &run->repeats.at[repeat]->calls;
        struct path_scale scale = path_scale_of(search->index->e, run->repeats.at[repeat]);
        for (size_t i = 0; i < tree->paths.count; i++) {
            struct call_path path = call_tree_path(tree, i), leaf = path;
            leaf.depth = path.depth && !path.is_pruned;
            path_frames(search->pool, search->index, leaf, &frames);
            if (!frames.count || !is_subject(search, VEC_LAST(frames)))
                continue;
            path_frames(search->pool, search->index, path, &frames);
            add_tail(search, &frames, first_column + repeat, path_cost(path, scale));
        }
    }
}

/* The function's own cost through one caller. */
struct part {
    uint32_t caller;
    double baseline, value;
};

struct fork {
    struct part most_changed; /* in the direction of the function's change */
    double baseline, value;   /* through all callers */
};

static struct fork split_by_caller(const struct search *search, size_t level, double direction)
{
    struct ledger ledger = {.pool = search->pool};
    VEC_EACH (tail, search->tails)
        ledger_add(&ledger, tail->callers[level], tail->column, tail->cost);
    struct fork fork = {.most_changed.caller = NO_INDEX};
    VEC_EACH (slot, ledger.slots) {
        struct part part = {
            (uint32_t)slot->key, ledger_median(&ledger, *slot, 0, search->baseline_repeats),
            ledger_median(&ledger, *slot, search->baseline_repeats, search->repeats)};
        fork.baseline += part.baseline;
        fork.value += part.value;
        if (direction * (part.value - part.baseline) >
            direction * (fork.most_changed.value - fork.most_changed.baseline))
            fork.most_changed = part;
    }
    return fork;
}

static void keep_tails_through(struct search *search, size_t level, uint32_t caller)
{
    size_t kept = 0;
    VEC_EACH (tail, search->tails)
        if (tail->callers[level] == caller)
            search->tails.at[kept++] = *tail;
    search->tails.count = kept;
}

static bool is_worth_naming(const struct row *row)
{
    return !row->about->is_unresolved && row->fold != FOLD_OPENMP &&
           !frame_starts_thread(span_of(row->about->name));
}

static const struct row *climb(struct search *search, struct change change, size_t run)
{
    double direction = change.delta > 0 ? 1 : -1, size = fabs(change.delta), doubt = 0;
    for (size_t level = 0; level < MOST_LEVELS; level++) {
        struct fork fork = split_by_caller(search, level, direction);
        struct part part = fork.most_changed;
        /* What pruned paths hide may all have come through this caller on the cheaper side. */
        if (!level)
            doubt = fmax(0, direction > 0 ? or_zero(change.baseline) - fork.baseline
                                          : or_zero(change.value) - fork.value);
        double through = direction * (part.value - part.baseline);
        if (part.caller == NO_INDEX || through - doubt < least_of_change * size ||
            through > most_of_change * size ||
            through <= row_noise(search->index->e, part.baseline, part.value, run))
            return NULL;
        const struct row *caller = search->index->rows.at[part.caller];
        if (part.baseline < (1 - shared_from) * fork.baseline ||
            part.value < (1 - shared_from) * fork.value)
            return is_worth_naming(caller) ? caller : NULL;
        keep_tails_through(search, level, part.caller);
    }
    return NULL;
}

const struct row *find_main_caller(struct pool *pool, const struct evidence *e,
                                   const struct table *table, const struct row *row, size_t run)
{
    size_t baseline = baseline_of(e, run);
    struct change change = row_change(e, row, run, e->basis.cost);
    if (!table->frames || table->grouping != GROUP_FUNCTION || !(fabs(change.delta) > 0) ||
        !run_has_paths(e, run) || !run_has_paths(e, baseline))
        return NULL;
    struct search search = {.pool = pool_child(pool),
                            .index = table->frames,
                            .row = row,
                            .baseline_repeats = e->plan.runs[baseline].repeats.count,
                            .repeats = e->plan.runs[run].repeats.count};
    gather_tails(&search, &e->plan.runs[baseline], 0);
    gather_tails(&search, &e->plan.runs[run], search.baseline_repeats);
    const struct row *caller = climb(&search, change, run);
    pool_free(search.pool);
    return caller;
}
