/*
 * A stack is whole if it holds main or a function that threads start from. Programs in other
 * languages have neither, so any other stack is broken only on evidence: it starts at an address
 * with no name, or in a function that whole stacks show to have a caller, or it is one frame.
 */
#include "compare/paths/broken.h"

#include "compare/paths/path_costs.h"
#include "match/functions/categories.h"
#include "model/frames.h"

enum mark {
    MARK_START = 1,
    MARK_KERNEL = 2,
    MARK_UNRESOLVED = 4,
    MARK_CALLED = 8, /* in a whole stack */
    MARK_ROOT = 16   /* the outermost of several frames */
};

struct stack_survey {
    const struct evidence *e;
    uint32_t *function_of_frame; /* by symbol; for a place, that of its whole symbol */
    uint8_t *marks;              /* by function */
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
    return !strcmp(function->category, CATEGORY_KERNEL) ? MARK_KERNEL
           : function->is_unresolved                    ? MARK_UNRESOLVED
                                                        : 0;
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

const double *broken_stacks_pct(struct pool *pool, const struct evidence *e)
{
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
    double *pct = POOL_ARRAY(pool, double, e->plan.count);
    for (size_t run = 0; run < e->plan.count; run++)
        pct[run] = run_has_paths(e, run) ? broken_pct(&survey, &e->plan.runs[run]) : ABSENT;
    pool_free(scratch);
    return pct;
}
