/* Bounds the inclusive cost of functions that call one another in a cycle. */
#pragma once

#include "base/map.h"
#include "base/vec.h"

struct call_node {
    double self;
    uint32_t first_call; /* Its calls form a list, which NO_INDEX ends. */
};

struct call_edge {
    uint32_t caller, callee, next;
    double cost; /* It includes all that the callee calls. */
};

/* A zeroed graph is empty. */
struct call_graph {
    struct map by_key;
    VEC(struct call_node) nodes;
    VEC(struct call_edge) calls;
};

/* Finds the node, or adds it. */
uint32_t call_graph_node(struct pool *pool, struct call_graph *graph, struct key key);
void call_graph_add(struct pool *pool, struct call_graph *graph, uint32_t caller, uint32_t callee,
                    double cost);
/* Returns, for each node, the own cost of its whole cycle plus that of the calls that leave it. */
const double *call_graph_bounds(struct pool *pool, const struct call_graph *graph);
