#include "code/control_flow.h"

#include "base/limits.h"
#include "base/map.h"

enum {
    INTERPRETER_CASES = 32
};

/*
 * The graph has a node for each instruction, and after those one for each jump table. All jumps
 * through a table share its node, so that an interpreter's edges grow no faster than its code.
 */
struct node {
    uint32_t last_out, last_in; /* These start its two lists of edges, and count from 1. */
    /* The depth-first search came and went at these steps, or 0 if not yet. */
    uint32_t entered, left;
    uint32_t cycle;
    bool is_large_table;
};

struct edge {
    uint32_t from, to;
    uint32_t next_out, next_in;
};

struct graph {
    struct pool *pool;
    const struct function_code *code;
    struct control_flow *flow;
    VEC(struct node) nodes;
    VEC(struct edge) edges;
    id_list preorder, stack;
};

static bool decode_range(struct pool *pool, struct code_range range, struct control_flow *flow)
{
    for (size_t at = 0; at < range.bytes.length; at += VEC_LAST(flow->instructions).length) {
        struct instruction instruction;
        if (!instruction_decode(span_from(range.bytes, at), range.address + at, &instruction))
            return false;
        flow->has_frame_pointer |= instruction.sets_frame_pointer;
        VEC_PUSH(pool, flow->instructions, instruction);
    }
    return true;
}

bool control_flow_can_return(struct code_range code)
{
    struct instruction instruction;
    for (size_t at = 0; at < code.bytes.length; at += instruction.length) {
        if (!instruction_decode(span_from(code.bytes, at), code.address + at, &instruction))
            return true;
        bool jumps = instruction.flow == FLOW_JUMP || instruction.flow == FLOW_BRANCH;
        if (instruction.flow == FLOW_RETURN ||
            (jumps && instruction.target - code.address >= code.bytes.length))
            return true;
    }
    return !code.bytes.length;
}

static int by_address(const void *address, const void *instruction)
{
    return ORDER(*(const uint64_t *)address, ((const struct instruction *)instruction)->address);
}

/* Returns the index of the instruction that starts at the address, or NO_INDEX. */
static uint32_t instruction_at(const struct control_flow *flow, uint64_t address)
{
    const struct instruction *found = bsearch(&address, flow->instructions.at,
                                              flow->instructions.count, sizeof *found, by_address);
    return found ? (uint32_t)(found - flow->instructions.at) : NO_INDEX;
}

static void add_edge(struct graph *graph, uint32_t from, uint32_t to)
{
    if (to == NO_INDEX)
        return;
    struct node *source = &graph->nodes.at[from], *target = &graph->nodes.at[to];
    VEC_PUSH(graph->pool, graph->edges, (struct edge){from, to, source->last_out, target->last_in});
    source->last_out = target->last_in = (uint32_t)graph->edges.count;
}

/* Returns whether the function has a jump whose target is computed. */
static bool add_direct_edges(struct graph *graph)
{
    const struct function_code *code = graph->code;
    struct control_flow *flow = graph->flow;
    bool has_computed_jump = false;
    for (uint32_t i = 0; i < flow->instructions.count; i++) {
        struct instruction *at = &flow->instructions.at[i];
        if (at->flow == FLOW_CALL && at->target && code->never_returns(code->program, at->target))
            at->flow = FLOW_STOP;
        if (at->flow == FLOW_BRANCH || at->flow == FLOW_JUMP)
            add_edge(graph, i, instruction_at(flow, at->target));
        has_computed_jump |= at->flow == FLOW_JUMP && !at->target;
        bool goes_on = at->flow == FLOW_NEXT || at->flow == FLOW_CALL || at->flow == FLOW_BRANCH;
        if (goes_on && i + 1 < flow->instructions.count)
            add_edge(graph, i, i + 1);
    }
    return has_computed_jump;
}

/* A table holds 64-bit addresses, or 32-bit offsets from its own start. */
struct jump_table {
    uint64_t address;
    uint8_t entry_bytes;
};

/* Returns the instruction that the entry at `offset` leads to, or NO_INDEX. */
static uint32_t table_target(const struct graph *graph, struct jump_table table, size_t offset)
{
    struct span entry = graph->code->bytes_at(graph->code->program, table.address + offset);
    if (entry.length < table.entry_bytes)
        return NO_INDEX;
    uint64_t value = 0;
    for (size_t i = table.entry_bytes; i--;)
        value = value << 8 | (unsigned char)entry.at[i];
    if (table.entry_bytes == sizeof(int32_t))
        value = table.address + (uint64_t)(int32_t)value;
    return instruction_at(graph->flow, value);
}

/* Nothing gives a table's length. It ends at the next table, or at an entry that leads nowhere. */
static void add_cases(struct graph *graph, const struct map *tables, struct jump_table table)
{
    uint32_t node = map_get(tables, key_number(table.address)), target;
    size_t offset = 0;
    do {
        target = table_target(graph, table, offset);
        add_edge(graph, node, target);
        offset += table.entry_bytes;
    } while (target != NO_INDEX && map_get(tables, key_number(table.address + offset)) == NO_INDEX);
    graph->nodes.at[node].is_large_table = offset / table.entry_bytes >= INTERPRETER_CASES;
}

/* A computed jump goes through the table that the code just before it has indexed. */
static void add_table_edges(struct graph *graph)
{
    uint64_t address_in[GENERAL_REGISTERS + 1] = {0};
    struct jump_table indexed = {0};
    VEC(struct jump_table) tables = {0};
    struct map nodes_by_table = {0};
    for (uint32_t i = 0; i < graph->flow->instructions.count; i++) {
        const struct instruction *at = &graph->flow->instructions.at[i];
        struct operation operation =
            at->may_use_table ? instruction_operation(at) : (struct operation){0};
        struct memory_access access = operation.access;
        struct jump_table table = {address_in[access.base] + (uint64_t)access.offset, access.scale};
        if (access.scale >= sizeof(int32_t) && table_target(graph, table, 0) != NO_INDEX)
            indexed = table;
        if (operation.address_loaded && operation.written)
            address_in[__builtin_ctz(operation.written)] = operation.address_loaded;
        if (at->flow == FLOW_JUMP && !at->target && indexed.entry_bytes) {
            uint32_t node = *map_insert(graph->pool, &nodes_by_table, key_number(indexed.address),
                                        graph->nodes.count);
            if (node == graph->nodes.count)
                VEC_PUSH(graph->pool, tables, indexed);
            VEC_EXTEND(graph->pool, graph->nodes, (size_t)node + 1);
            add_edge(graph, i, node);
        }
        if (at->flow != FLOW_NEXT)
            indexed = (struct jump_table){0};
    }
    VEC_EACH (table, tables)
        add_cases(graph, &nodes_by_table, *table);
}

/* Numbers the nodes that `root` reaches. It uses up their lists of outgoing edges. */
static void search_from(struct graph *graph, uint32_t root)
{
    VEC_PUSH(graph->pool, graph->stack, root);
    while (graph->stack.count) {
        struct node *node = &graph->nodes.at[VEC_LAST(graph->stack)];
        if (!node->entered) {
            VEC_PUSH(graph->pool, graph->preorder, VEC_LAST(graph->stack));
            node->entered = (uint32_t)graph->preorder.count;
        }
        if (!node->last_out) {
            node->left = node->left ? node->left : (uint32_t)graph->preorder.count;
            graph->stack.count--;
            continue;
        }
        const struct edge *edge = &graph->edges.at[node->last_out - 1];
        node->last_out = edge->next_out;
        if (!graph->nodes.at[edge->to].entered)
            VEC_PUSH(graph->pool, graph->stack, edge->to);
    }
}

static size_t depth_of(const struct control_flow *flow, uint32_t cycle)
{
    size_t depth = 0;
    for (; cycle != NO_INDEX; cycle = flow->cycles.at[cycle].parent)
        depth++;
    return depth;
}

/*
 * A header's loop is all that the search reached from it, and that leads back to it (Havlak's
 * definition). Unlike dominators, this also finds a loop that is entered in two places.
 */
static void find_cycle(struct pool *pool, struct graph *graph, uint32_t index)
{
    struct control_flow *flow = graph->flow;
    const struct node header = graph->nodes.at[index];
    uint32_t cycle = (uint32_t)flow->cycles.count;
    if (depth_of(flow, header.cycle) == DEEPEST_LOOP)
        return;
    VEC_PUSH(graph->pool, graph->stack, index);
    while (graph->stack.count) {
        const struct node *node = &graph->nodes.at[graph->stack.at[--graph->stack.count]];
        for (uint32_t in = node->last_in; in; in = graph->edges.at[in - 1].next_in) {
            struct node *from = &graph->nodes.at[graph->edges.at[in - 1].from];
            if (from->entered < header.entered || from->entered > header.left ||
                from->cycle == cycle)
                continue;
            from->cycle = cycle;
            VEC_PUSH(graph->pool, graph->stack, graph->edges.at[in - 1].from);
        }
    }
    if (graph->nodes.at[index].cycle != cycle)
        return;
    /* A table has no address in the code, so one of the jumps through it stands for it. */
    if (index >= flow->instructions.count)
        index = graph->edges.at[graph->nodes.at[index].last_in - 1].from;
    VEC_PUSH(
        pool, flow->cycles,
        (struct cycle){.header = flow->instructions.at[index].address, .parent = header.cycle});
    if (header.cycle != NO_INDEX)
        flow->cycles.at[header.cycle].has_inner_loops = true;
}

static bool lies_in(const struct control_flow *flow, uint32_t cycle, uint32_t outer)
{
    while (cycle != NO_INDEX && cycle != outer)
        cycle = flow->cycles.at[cycle].parent;
    return cycle == outer;
}

static void fill_cycles(struct pool *pool, const struct graph *graph)
{
    struct control_flow *flow = graph->flow;
    size_t count = flow->instructions.count;
    flow->cycle_of = POOL_ARRAY(pool, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        flow->cycle_of[i] = graph->nodes.at[i].cycle;
        if (flow->cycle_of[i] != NO_INDEX && !flow->instructions.at[i].is_padding)
            VEC_PUSH(pool, flow->cycles.at[flow->cycle_of[i]].own, i);
    }
    uint32_t last_inside = NO_INDEX;
    VEC_EACH (edge, graph->edges) {
        const struct node *to = &graph->nodes.at[edge->to];
        if (edge->from >= count || flow->cycle_of[edge->from] == NO_INDEX)
            continue;
        struct cycle *cycle = &flow->cycles.at[flow->cycle_of[edge->from]];
        cycle->is_interpreter |= to->is_large_table;
        bool goes_back =
            edge->to < count && flow->instructions.at[edge->to].address == cycle->header;
        bool is_listed = cycle->ends.count && VEC_LAST(cycle->ends) == edge->from;
        bool stays = lies_in(flow, to->cycle, flow->cycle_of[edge->from]);
        if (!is_listed && (goes_back || !stays))
            VEC_PUSH(pool, cycle->ends, edge->from);
        /* The two edges of a branch are neighbours in the list. */
        cycle->has_forks |= stays && (edge->from == last_inside || edge->to >= count);
        last_inside = stays ? edge->from : last_inside;
    }
}

/* A loop needs a jump that goes backwards. A computed one has the target 0, and so may be one. */
static bool may_have_loop(const struct control_flow *flow)
{
    VEC_EACH (at, flow->instructions)
        if ((at->flow == FLOW_BRANCH || at->flow == FLOW_JUMP) && at->target <= at->address)
            return true;
    return false;
}

bool control_flow_find(struct pool *pool, const struct function_code *code,
                       struct control_flow *flow)
{
    *flow = (struct control_flow){0};
    if (!code->body.bytes.length || code->body.bytes.length > LARGEST_FUNCTION_KIB * KIBIBYTE ||
        !decode_range(pool, code->body, flow))
        return false;
    if (!may_have_loop(flow))
        return true;
    struct graph graph = {.pool = pool_child(pool), .code = code, .flow = flow};
    VEC_EXTEND(graph.pool, graph.nodes, flow->instructions.count);
    if (add_direct_edges(&graph))
        add_table_edges(&graph);
    /* The search starts at the entry, and again at code that no jump leads to, such as handlers. */
    for (uint32_t i = 0; i < graph.nodes.count; i++) {
        search_from(&graph, i);
        graph.nodes.at[i].cycle = NO_INDEX;
    }
    VEC_EACH (node, graph.preorder)
        find_cycle(pool, &graph, *node);
    fill_cycles(pool, &graph);
    pool_free(graph.pool);
    return true;
}
