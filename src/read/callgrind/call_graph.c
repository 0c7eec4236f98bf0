#include "read/callgrind/call_graph.h"

uint32_t call_graph_node(struct pool *pool, struct call_graph *graph, struct key key)
{
    uint32_t node = *map_insert(pool, &graph->by_key, key, graph->nodes.count);
    if (node == graph->nodes.count)
        VEC_PUSH(pool, graph->nodes, (struct call_node){0, NO_INDEX});
    return node;
}

void call_graph_add(struct pool *pool, struct call_graph *graph, uint32_t caller, uint32_t callee,
                    double cost)
{
    uint32_t *first = &graph->nodes.at[caller].first_call;
    VEC_PUSH(pool, graph->calls, (struct call_edge){caller, callee, *first, cost});
    *first = (uint32_t)graph->calls.count - 1;
}

struct visit {
    uint32_t order, lowest; /* They count from 1, so 0 means that the node was not seen yet. */
    uint32_t next_call;
    uint32_t cycle; /* This is the cycle's first node, or NO_INDEX while the cycle is open. */
};

/* This is Tarjan's search for strongly connected components, with a stack in place of recursion. */
static void find_cycles(struct pool *pool, const struct call_graph *graph, struct visit *visits)
{
    id_list path = {0}, open = {0};
    for (uint32_t start = 0, seen = 0; start < graph->nodes.count; start++) {
        if (!visits[start].order)
            VEC_PUSH(pool, path, start);
        while (path.count) {
            uint32_t node = VEC_LAST(path);
            struct visit *visit = &visits[node];
            if (!visit->order) {
                seen++;
                *visit = (struct visit){seen, seen, graph->nodes.at[node].first_call, NO_INDEX};
                VEC_PUSH(pool, open, node);
            }
            if (visit->next_call == NO_INDEX) {
                path.count--;
                while (visit->lowest == visit->order && visit->cycle == NO_INDEX)
                    visits[open.at[--open.count]].cycle = node;
                continue;
            }
            const struct call_edge *call = &graph->calls.at[visit->next_call];
            const struct visit *callee = &visits[call->callee];
            if (!callee->order) {
                VEC_PUSH(pool, path, call->callee);
                continue;
            }
            if (callee->cycle == NO_INDEX && callee->lowest < visit->lowest)
                visit->lowest = callee->lowest;
            visit->next_call = call->next;
        }
    }
}

const double *call_graph_bounds(struct pool *pool, const struct call_graph *graph)
{
    struct visit *visits = POOL_ARRAY(pool, struct visit, graph->nodes.count);
    find_cycles(pool, graph, visits);
    double *bounds = POOL_ARRAY(pool, double, graph->nodes.count);
    for (size_t node = 0; node < graph->nodes.count; node++)
        bounds[visits[node].cycle] += graph->nodes.at[node].self;
    VEC_EACH (call, graph->calls)
        if (visits[call->caller].cycle != visits[call->callee].cycle)
            bounds[visits[call->caller].cycle] += call->cost;
    for (size_t node = 0; node < graph->nodes.count; node++)
        bounds[node] = bounds[visits[node].cycle];
    return bounds;
}
