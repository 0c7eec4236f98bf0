/*
 * Finds how far the call paths can be trusted.
 *
 * A stack is whole if it holds main or a function that threads start from. Programs in other
 * languages have neither, so any other stack is broken only on evidence: it starts at an address
 * with no name, or in a function that whole stacks show to have a caller, or it has only one frame
 * outside the kernel, in a function that starts no longer stack.
 */
#include "compare/findings/finders.h"
#include "compare/paths/paths.h"
#include "match/functions/categories.h"
#include "model/frames.h"

/*
 * A function's marks help to tell broken stacks from whole ones. They come from its name and from
 * the stacks of all runs.
 */
struct marks {
    bool starts_stack, is_kernel, is_unresolved;
    bool has_caller; /* Some whole stack shows a caller of the function. */
    bool is_root;    /* The function is the outermost of several frames in some stack. */
};

/* Returns each symbol's marks. All symbols of one function point to the same marks. */
static struct marks **mark_by_name(struct pool *pool, const struct evidence *e)
{
    struct marks *of_function = POOL_ARRAY(pool, struct marks, e->functions.list.count);
    for (size_t i = 0; i < e->functions.list.count; i++) {
        const struct function *function = &e->functions.list.at[i];
        /* An OpenMP worker's stack is whole once it reaches the runtime that started the thread. */
        of_function[i].starts_stack = frame_starts_program(span_of(function->name)) ||
                                      !strcmp(function->category, CATEGORY_OPENMP);
        of_function[i].is_kernel = !strcmp(function->category, CATEGORY_KERNEL);
        of_function[i].is_unresolved = function->is_unresolved && !of_function[i].is_kernel;
    }
    struct marks **of_symbol = POOL_ARRAY(pool, struct marks *, e->symbols->list.count);
    for (uint32_t symbol = 0; symbol < e->symbols->list.count; symbol++) {
        uint32_t function = e->functions.of_symbol[symbols_whole(e->symbols, symbol)];
        of_symbol[symbol] = function == NO_INDEX ? NULL : &of_function[function];
    }
    return of_symbol;
}

struct stack_shape {
    bool is_whole;
    size_t user_frames;
};

static struct stack_shape shape_of(struct marks **marks, struct call_path path)
{
    struct stack_shape shape = {0};
    for (size_t i = path.depth; i-- && !shape.is_whole;) {
        shape.is_whole = marks[path.frames[i]]->starts_stack;
        shape.user_frames += shape.is_whole || !marks[path.frames[i]]->is_kernel;
    }
    return shape;
}

static void mark_by_stacks(struct marks **marks, const struct call_tree *tree)
{
    for (size_t i = 0; i < tree->paths.count; i++) {
        struct call_path path = call_tree_path(tree, i);
        struct stack_shape shape = shape_of(marks, path);
        if (!shape.user_frames)
            continue;
        struct marks *outermost = marks[path.frames[path.depth - 1]];
        outermost->is_root |= shape.user_frames > 1;
        for (size_t frame = 0; shape.is_whole && frame < path.depth; frame++)
            marks[path.frames[frame]]->has_caller |= marks[path.frames[frame]] != outermost;
    }
}

static bool is_broken(struct marks **marks, struct call_path path)
{
    struct stack_shape shape = shape_of(marks, path);
    if (shape.is_whole || !shape.user_frames)
        return false;
    const struct marks *outermost = marks[path.frames[path.depth - 1]];
    /* A folded stack starts with the command's name, so its second frame is checked too. */
    return outermost->is_unresolved || outermost->has_caller ||
           (path.depth > 2 && marks[path.frames[path.depth - 2]]->is_unresolved) ||
           (shape.user_frames == 1 && !path.is_pruned && !outermost->is_root);
}

static void find_broken_and_pruned(struct search s, struct marks **marks)
{
    double broken = 0, all = 0;
    VEC_EACH (profile, s.own->repeats) {
        for (size_t i = 0; i < (*profile)->calls.paths.count; i++) {
            struct call_path path = call_tree_path(&(*profile)->calls, i);
            all += path.weight;
            broken += is_broken(marks, path) ? path.weight : 0;
        }
    }
    if (run_has_paths(s.e, s.run) && percent(broken, all) > 50)
        ADD_NOTE(s, "broken_stacks", number_value("share_pct", percent(broken, all)));
    double pruned_pct = run_pruned_pct(s.own);
    if (pruned_pct > 0)
        ADD_NOTE(s, "pruned_paths", number_value("share_pct", pruned_pct));
}

/*
 * The inclusive shares of two symbols may overlap, and only a call tree shows by how much. Tells
 * whether a hot cell joins several symbols in a repeat that has no tree.
 */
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

void find_limits_of_paths(struct search s)
{
    const struct evidence *e = s.e;
    /* A comparison of several runs shows inclusive costs only if an option asks for them. */
    if (!e->basis.has_metric[METRIC_INCLUSIVE] || (!e->wants_paths && e->plan.count > 1))
        return;
    if (s.d->functions->frames) {
        struct marks **marks = mark_by_name(s.pool, e);
        for (size_t run = 0; run < e->plan.count; run++)
            VEC_EACH (profile, e->plan.runs[run].repeats)
                mark_by_stacks(marks, &(*profile)->calls);
        for (size_t run = 0; run < e->plan.count; run++)
            find_broken_and_pruned(search_run(s, run), marks);
    }
    VEC_EACH (row, s.d->table->rows) {
        for (struct cell cell = {0}; cell_next(e, *row, &cell);) {
            if (is_lower_bound(e, cell)) {
                s = search_run(s, cell_run(e, cell));
                bool outgrew = s.own->repeats.at[0]->calls.was_too_large;
                ADD_NOTE(s, outgrew ? "stacks_dropped" : "no_whole_stacks", NO_VALUES);
                return;
            }
        }
    }
}
