/*
 * Finds how far the call paths can be trusted.
 *
 * A stack is whole if it holds main or a function that threads start from. Programs in other
 * languages have neither, so any other stack is broken only on evidence: it starts at an address
 * with no name, or in a function that whole stacks show to have a caller, or it is one frame.
 */
#include "compare/findings/findings.h"
#include "compare/paths/stacks.h"
#include "match/functions/categories.h"
#include "model/frames.h"

enum mark {
    MARK_START = 1,
    MARK_KERNEL = 2,
    MARK_UNRESOLVED = 4,
    MARK_CALLED = 8, /* It has a caller in a whole stack. */
    MARK_ROOT = 16   /* It is the outermost of several frames. */
};

struct stack_survey {
    const struct evidence *e;
    uint32_t *function_of_frame; /* A place has the function of its whole symbol. */
    uint8_t *marks;              /* There is one set for each function. */
};

struct stack_shape {
    bool is_whole;
    size_t user_frames;
};

static uint8_t mark_by_name(const struct function *function)
{
    struct span name = span_of(function->name);
    /* A worker's stack ends in the OpenMP runtime, which is as far as it says anything. */
    if (frame_starts_program(name) || !strcmp(function->category, CATEGORY_OPENMP))
        return MARK_START;
    if (!strcmp(function->category, CATEGORY_KERNEL))
        return MARK_KERNEL;
    return function->is_unresolved ? MARK_UNRESOLVED : 0;
}

static uint8_t *marks_at(const struct stack_survey *survey, struct call_path path, size_t frame)
{
    return &survey->marks[survey->function_of_frame[path.frames[frame]]];
}

static struct stack_shape shape_of(const struct stack_survey *survey, struct call_path path)
{
    struct stack_shape shape = {0};
    for (size_t i = path.depth; i-- && !shape.is_whole;) {
        uint8_t marks = *marks_at(survey, path, i);
        shape.is_whole = marks & MARK_START;
        shape.user_frames += !(marks & MARK_KERNEL);
    }
    return shape;
}

static void mark_functions(const struct stack_survey *survey, const struct call_tree *tree)
{
    for (size_t i = 0; i < tree->paths.count; i++) {
        struct call_path path = call_tree_path(tree, i);
        struct stack_shape shape = shape_of(survey, path);
        if (!shape.user_frames)
            continue;
        uint8_t *outermost = marks_at(survey, path, path.depth - 1);
        *outermost |= shape.user_frames > 1 ? MARK_ROOT : 0;
        for (size_t frame = 0; shape.is_whole && frame < path.depth; frame++)
            if (marks_at(survey, path, frame) != outermost)
                *marks_at(survey, path, frame) |= MARK_CALLED;
    }
}

static bool is_broken(const struct stack_survey *survey, struct call_path path)
{
    struct stack_shape shape = shape_of(survey, path);
    if (shape.is_whole || !shape.user_frames)
        return false;
    uint8_t outermost = *marks_at(survey, path, path.depth - 1);
    /* Folded stacks start with the command's name. */
    uint8_t second = path.depth > 2 ? *marks_at(survey, path, path.depth - 2) : 0;
    return (outermost & (MARK_UNRESOLVED | MARK_CALLED)) || (second & MARK_UNRESOLVED) ||
           (shape.user_frames == 1 && !path.is_pruned && !(outermost & MARK_ROOT));
}

static double broken_pct(const struct stack_survey *survey, const struct run *run)
{
    double broken = 0, whole = 0;
    VEC_EACH (profile, run->repeats) {
        for (size_t i = 0; i < (*profile)->calls.paths.count; i++) {
            struct call_path path = call_tree_path(&(*profile)->calls, i);
            whole += path.weight;
            broken += is_broken(survey, path) ? path.weight : 0;
        }
    }
    return percent(broken, whole);
}

static void find_broken_and_pruned(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    struct pool *scratch = pool_child(pool);
    struct stack_survey survey = {e, POOL_ARRAY(scratch, uint32_t, e->symbols->list.count),
                                  POOL_ARRAY(scratch, uint8_t, e->functions.list.count)};
    for (uint32_t symbol = 0; symbol < e->symbols->list.count; symbol++)
        survey.function_of_frame[symbol] =
            e->functions.of_symbol[symbols_whole(e->symbols, symbol)];
    for (size_t function = 0; function < e->functions.list.count; function++)
        survey.marks[function] = mark_by_name(&e->functions.list.at[function]);
    for (size_t run = 0; run < e->plan.count; run++)
        VEC_EACH (profile, e->plan.runs[run].repeats)
            mark_functions(&survey, &(*profile)->calls);
    for (size_t run = 0; run < e->plan.count; run++) {
        double broken = run_has_paths(e, run) ? broken_pct(&survey, &e->plan.runs[run]) : 0,
               pruned = run_pruned_pct(&e->plan.runs[run]);
        if (broken > 50)
            ADD_NOTE(pool, d, "broken_stacks", run, number_value("share_pct", broken));
        if (pruned > 0)
            ADD_NOTE(pool, d, "pruned_paths", run, number_value("share_pct", pruned));
    }
    pool_free(scratch);
}

/* Tells whether a hot cell joins several symbols, in a repeat with no tree to count them by. */
static bool is_lower_bound(const struct evidence *e, struct cell cell)
{
    for (size_t i = 1; i < cell.count; i++) {
        const struct reference *a = &cell.references[i - 1], *b = &cell.references[i];
        if (a->repeat == b->repeat && !cell.run->repeats.at[b->repeat]->calls.paths.count &&
            !reference_symbol(e, a)->place && !reference_symbol(e, b)->place)
            return cell_value(cell, METRIC_INCLUSIVE) >= HOT_PCT;
    }
    return false;
}

void find_limits_of_paths(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    /* A comparison shows nothing inclusive unless it is asked to. */
    if (!e->basis.has_metric[METRIC_INCLUSIVE] || (!e->wants_paths && e->plan.count > 1))
        return;
    if (d->functions->frames)
        find_broken_and_pruned(pool, d);
    VEC_EACH (row, d->table->rows) {
        for (struct cell cell = {0}; cell_next(e, *row, &cell);) {
            if (!is_lower_bound(e, cell))
                continue;
            bool outgrew = cell.run->repeats.at[0]->calls.outgrew;
            ADD_NOTE(pool, d, outgrew ? "stacks_dropped" : "no_whole_stacks", cell_run(e, cell),
                     NO_VALUES);
            return;
        }
    }
}
