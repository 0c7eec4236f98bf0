/* Adds up the rows of a callgrind file, and keeps them until each function's source is known. */
#pragma once

#include "read/callgrind/call_graph.h"
#include "read/common/costs.h"

struct grind_function {
    struct span name, object;
    struct span file; /* With `line`, this is the best guess so far at where it is defined. */
    uint32_t line;
    double inclusive;
    uint32_t symbol, node;
};

/* A context is a function as one fn= line names it: f, its recursion f'2, or f'caller'main. */
struct grind_context {
    uint32_t function;
    struct span callers;
    bool is_recursion;
    uint32_t node; /* This is its place in the graph of calls. */
    double self;
};

struct grind_line {
    uint32_t function;
    struct span file;
    uint32_t line;
    double cost;
};

/* The caller sets `pool`, and keeps all texts for as long as that. */
struct grind_costs {
    struct pool *pool;
    VEC(struct grind_function) functions;
    VEC(struct grind_context) contexts;
    VEC(struct grind_line) lines;
    struct map function_index, context_index;
    struct map line_index; /* It covers only the latest context, so that it stays small. */
    struct call_graph graph;
    bool has_callers;
};

/* Starts the rows of a context. `file_index` tells static functions of one name apart. */
uint32_t grind_context(struct grind_costs *grind, struct span name, struct span object,
                       uint32_t file_index);
void grind_add_self(struct grind_costs *grind, uint32_t context, struct span file,
                    uint32_t file_index, uint32_t line, double cost);
void grind_add_call(struct grind_costs *grind, uint32_t context, struct span callee, double cost);
void grind_finish(struct grind_costs *grind, struct costs *costs);
