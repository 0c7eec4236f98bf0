#include "read/callgrind/functions.h"

/* Takes a name such as f'2'caller'main apart, and leaves the function's own name in `name`. */
static struct grind_context split_name(struct grind_costs *grind, struct span *name)
{
    struct span callers = *name;
    *name = span_take(&callers, '\'');
    struct span after_level = callers;
    bool is_recursion = span_all(span_take(&after_level, '\''), is_digit);
    return (struct grind_context){
        .callers = is_recursion ? after_level : callers,
        .is_recursion = is_recursion,
        .node = call_graph_node(grind->pool, &grind->graph, key_numbered(*name, is_recursion))};
}

uint32_t grind_context(struct grind_costs *grind, struct span name, struct span object,
                       uint32_t file_index)
{
    struct pool *pool = grind->pool;
    map_clear(pool, &grind->line_index);
    uint32_t at = *map_insert(pool, &grind->context_index, (struct key){name, object, file_index},
                              grind->contexts.count);
    if (at < grind->contexts.count)
        return at;
    struct grind_context context = split_name(grind, &name);
    context.function = *map_insert(pool, &grind->function_index,
                                   (struct key){name, object, file_index}, grind->functions.count);
    if (context.function == grind->functions.count)
        VEC_PUSH(
            pool, grind->functions,
            (struct grind_function){.name = name,
                                    .object = object,
                                    .file = NO_SPAN,
                                    .node = call_graph_node(pool, &grind->graph, key_text(name))});
    VEC_PUSH(pool, grind->contexts, context);
    grind->has_callers |= context.callers.length > 0;
    return at;
}

/* A function may start with code that was inlined from a header. */
static void guess_source(struct grind_function *function, struct span file, uint32_t line)
{
    if (!file.length || !line)
        return;
    if (span_equal(file, function->file)) {
        function->line = line < function->line ? line : function->line;
    } else if (!function->file.length ||
               (source_file_is_header(function->file) && !source_file_is_header(file))) {
        function->file = file;
        function->line = line;
    }
}

void grind_add_self(struct grind_costs *grind, uint32_t context, struct span file,
                    uint32_t file_index, uint32_t line, double cost)
{
    uint32_t function = grind->contexts.at[context].function;
    uint32_t at = *map_insert(grind->pool, &grind->line_index, key_pair(file_index, line),
                              grind->lines.count);
    if (at == grind->lines.count) {
        VEC_PUSH(grind->pool, grind->lines, (struct grind_line){function, file, line, 0});
        guess_source(&grind->functions.at[function], file, line);
    }
    grind->lines.at[at].cost += cost;
    grind->contexts.at[context].self += cost;
    grind->graph.nodes.at[grind->contexts.at[context].node].self += cost;
    if (!grind->contexts.at[context].is_recursion)
        grind->functions.at[function].inclusive += cost;
}

/* The cost of a recursion is already in the call that led to it. */
void grind_add_call(struct grind_costs *grind, uint32_t context, struct span callee, double cost)
{
    const struct grind_context *caller = &grind->contexts.at[context];
    call_graph_add(grind->pool, &grind->graph, caller->node, split_name(grind, &callee).node, cost);
    if (!caller->is_recursion)
        grind->functions.at[caller->function].inclusive += cost;
}

/*
 * Only --separate-callers gives stacks, and it truncates those that are deeper than its number. A
 * whole stack ends in a function that also occurs with no callers.
 */
static void add_paths(struct grind_costs *grind, struct costs *costs)
{
    struct map symbol_by_name = {0}, outermost = {0};
    VEC_EACH (function, grind->functions)
        map_insert(grind->pool, &symbol_by_name, key_text(function->name), function->symbol);
    VEC_EACH (context, grind->contexts)
        if (!context->callers.length)
            map_add(grind->pool, &outermost, key_text(grind->functions.at[context->function].name));
    id_list frames = {0};
    double whole = 0, truncated = 0;
    VEC_EACH (context, grind->contexts) {
        struct span caller = NO_SPAN;
        frames.count = 0;
        VEC_PUSH(grind->pool, frames, grind->functions.at[context->function].symbol);
        for (struct span rest = context->callers; rest.length;) {
            uint32_t symbol = map_get(&symbol_by_name, key_text(caller = span_take(&rest, '\'')));
            if (symbol != NO_INDEX)
                VEC_PUSH(grind->pool, frames, symbol);
        }
        costs_add_path(costs, frames.at, frames.count, context->self);
        if (caller.length)
            *(map_get(&outermost, key_text(caller)) == NO_INDEX ? &truncated : &whole) +=
                context->self;
    }
    if (truncated >= 0.01 * whole)
        costs_drop_paths(costs);
}

void grind_finish(struct grind_costs *grind, struct costs *costs)
{
    /* With --separate-recs=1 nothing marks a recursion, so its calls were counted at each level. */
    const double *bounds = call_graph_bounds(grind->pool, &grind->graph);
    VEC_EACH (function, grind->functions) {
        struct source_range start = {span_base_name(function->file), function->line,
                                     function->line};
        function->symbol = costs_symbol(costs, function->name, function->object,
                                        span_of(source_range_spelling(grind->pool, start)));

        if (grind->graph.calls.count)
            costs_set_inclusive(costs, function->symbol,
                                fmin(function->inclusive, bounds[function->node]));
    }
    VEC_EACH (line, grind->lines)
        if (line->cost > 0)
            costs_add(costs,
                      costs_line(costs, grind->functions.at[line->function].symbol, line->file,
                                 line->line),
                      line->cost);
    if (grind->has_callers)
        add_paths(grind, costs);
}
