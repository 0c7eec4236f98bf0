/* Builds the control-flow graph of a function, and finds the loops in it. */
#include "code/control_flow.h"

#include "base/limits.h"
#include "base/map.h"

#define INTERPRETER_CASES 32
#define MOVE_RSP_TO_RBP "\x48\x89\xe5"

/*
 * The graph has a node for each instruction, and after those one for each jump table. All jumps
 * through a table share its node, so that an interpreter's edges grow no faster than its code.
 */
struct node {
    id_list successors, predecessors;
    uint32_t followed; /* The depth-first search has followed this many of the node's edges. */
    /* The depth-first search numbers nodes from 1, and a node's descendants directly after it. */
    uint32_t number, last_descendant;
    uint32_t cycle;
};

struct graph {
    struct pool *pool;
    const struct function_code *code;
    struct control_flow *flow;
    VEC(struct node) nodes;
    id_list preorder, stack;
};

static bool is_jump(const struct instruction *instruction)
{
    return instruction->flow == FLOW_JUMP || instruction->flow == FLOW_BRANCH;
}

bool control_flow_can_return(struct code_range code)
{
    struct instruction instruction;
    for (size_t at = 0; at < code.bytes.length; at += instruction.bytes.length)
        if (!instruction_decode(span_from(code.bytes, at), code.address + at, &instruction) ||
            instruction.flow == FLOW_RETURN ||
            (is_jump(&instruction) && instruction.target - code.address >= code.bytes.length))
            return true;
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
    if (to >= graph->nodes.count)
        return;
    VEC_PUSH(graph->pool, graph->nodes.at[from].successors, to);
    VEC_PUSH(graph->pool, graph->nodes.at[to].predecessors, from);
}

/* Returns whether the function has a jump whose target is computed. */
static bool add_direct_edges(struct graph *graph)
{
    const struct function_code *code = graph->code;
    bool has_computed_jump = false;
    for (uint32_t i = 0; i < graph->flow->instructions.count; i++) {
        struct instruction *at = &graph->flow->instructions.at[i];
        if (at->flow == FLOW_CALL && at->target && code->never_returns(code->program, at->target))
            at->flow = FLOW_STOP;
        if (is_jump(at))
            add_edge(graph, i, instruction_at(graph->flow, at->target));
        if (at->flow == FLOW_NEXT || at->flow == FLOW_CALL || at->flow == FLOW_BRANCH)
            add_edge(graph, i, i + 1);
        has_computed_jump |= at->flow == FLOW_JUMP && !at->target;
    }
    return has_computed_jump;
}

/* A jump table holds 64-bit addresses, or 32-bit offsets from its own start. */
struct jump_table {
    uint64_t address;
    uint8_t entry_bytes;
};

/* Returns the instruction that the table's entry at `offset` leads to, or NO_INDEX. */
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

/* A jump table's length is not stored, so it ends at the next table or at an invalid entry. */
static void add_cases(struct graph *graph, const struct map *tables, struct jump_table table)
{
    uint32_t node = map_get(tables, key_number(table.address)), target;
    size_t offset = 0;
    do {
        target = table_target(graph, table, offset);
        add_edge(graph, node, target);
        offset += table.entry_bytes;
    } while (target != NO_INDEX && map_get(tables, key_number(table.address + offset)) == NO_INDEX);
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

/* Numbers the nodes that `root` reaches, depth first. A branch's fall-through is followed first. */
static void search_from(struct graph *graph, uint32_t root)
{
    if (!graph->nodes.at[root].number)
        VEC_PUSH(graph->pool, graph->stack, root);
    while (graph->stack.count) {
        struct node *node = &graph->nodes.at[VEC_LAST(graph->stack)];
        if (!node->number) {
            VEC_PUSH(graph->pool, graph->preorder, VEC_LAST(graph->stack));
            node->number = (uint32_t)graph->preorder.count;
            node->cycle = NO_INDEX;
        }
        if (node->followed == node->successors.count) {
            node->last_descendant = (uint32_t)graph->preorder.count;
            graph->stack.count--;
            continue;
        }
        uint32_t next = node->successors.at[node->successors.count - ++node->followed];
        if (!graph->nodes.at[next].number)
            VEC_PUSH(graph->pool, graph->stack, next);
    }
}

/*
 * Finds the loop whose header is the given node: those of the node's depth-first descendants that
 * lead back to it (Havlak's definition). Unlike dominators, this also finds loops with two entries.
 */
static void find_cycle(struct pool *pool, struct graph *graph, uint32_t index)
{
    struct control_flow *flow = graph->flow;
    const struct node header = graph->nodes.at[index];
    uint32_t cycle = (uint32_t)flow->cycles.count;
    uint32_t depth = header.cycle == NO_INDEX ? 0 : flow->cycles.at[header.cycle].depth + 1;
    if (depth == DEEPEST_LOOP)
        return;
    VEC_PUSH(graph->pool, graph->stack, index);
    while (graph->stack.count) {
        const struct node *node = &graph->nodes.at[graph->stack.at[--graph->stack.count]];
        VEC_EACH (predecessor, node->predecessors) {
            struct node *from = &graph->nodes.at[*predecessor];
            if (from->number >= header.number && from->number <= header.last_descendant &&
                from->cycle != cycle) {
                from->cycle = cycle;
                VEC_PUSH(graph->pool, graph->stack, *predecessor);
            }
        }
    }
    if (graph->nodes.at[index].cycle != cycle)
        return;
    /*
     * A jump table's node has no address. If such a node is the loop's header, the loop takes the
     * address of a jump through that table.
     */
    if (index >= flow->instructions.count)
        index = VEC_LAST(header.predecessors);
    VEC_PUSH(pool, flow->cycles,
             (struct cycle){.header = flow->instructions.at[index].address,
                            .parent = header.cycle,
                            .depth = depth});
    if (header.cycle != NO_INDEX)
        flow->cycles.at[header.cycle].has_inner_loops = true;
}

static bool lies_in(const struct control_flow *flow, uint32_t cycle, uint32_t outer)
{
    while (cycle != NO_INDEX && cycle != outer)
        cycle = flow->cycles.at[cycle].parent;
    return cycle == outer;
}

static void add_to_cycle(struct pool *pool, const struct graph *graph, uint32_t instruction)
{
    const struct control_flow *flow = graph->flow;
    const struct node *node = &graph->nodes.at[instruction];
    struct cycle *cycle = &flow->cycles.at[node->cycle];
    if (!flow->instructions.at[instruction].is_padding)
        VEC_PUSH(pool, cycle->own, instruction);
    bool is_end = false;
    size_t ways_on = 0;
    VEC_EACH (next, node->successors) {
        const struct node *to = &graph->nodes.at[*next];
        bool is_table = *next >= flow->instructions.count;
        bool stays = lies_in(flow, to->cycle, node->cycle);
        is_end |= !stays || (!is_table && flow->instructions.at[*next].address == cycle->header);
        cycle->has_forks |= stays && (++ways_on > 1 || is_table);
        cycle->is_interpreter |= to->successors.count >= INTERPRETER_CASES;
    }
    if (is_end)
        VEC_PUSH(pool, cycle->ends, instruction);
}

bool control_flow_find(struct pool *pool, const struct function_code *code,
                       struct control_flow *flow)
{
    *flow = (struct control_flow){0};
    struct code_range body = code->body;
    if (!body.bytes.length || body.bytes.length > LARGEST_FUNCTION_KIB * KIBIBYTE)
        return false;
    struct instruction instruction;
    for (size_t at = 0; at < body.bytes.length; at += instruction.bytes.length) {
        if (!instruction_decode(span_from(body.bytes, at), body.address + at, &instruction))
            return false;
        flow->has_frame_pointer |= span_starts(span_from(body.bytes, at), MOVE_RSP_TO_RBP);
        VEC_PUSH(pool, flow->instructions, instruction);
    }
    struct graph graph = {.pool = pool_child(pool), .code = code, .flow = flow};
    VEC_EXTEND(graph.pool, graph.nodes, flow->instructions.count);
    if (add_direct_edges(&graph))
        add_table_edges(&graph);
    /* The search starts at the entry, and again at unreached code such as exception handlers. */
    for (uint32_t i = 0; i < graph.nodes.count; i++)
        search_from(&graph, i);
    VEC_EACH (node, graph.preorder)
        find_cycle(pool, &graph, *node);
    flow->cycle_of = POOL_ARRAY(pool, uint32_t, flow->instructions.count);
    for (uint32_t i = 0; i < flow->instructions.count; i++) {
        flow->cycle_of[i] = graph.nodes.at[i].cycle;
        if (flow->cycle_of[i] != NO_INDEX)
            add_to_cycle(pool, &graph, i);
    }
    pool_free(graph.pool);
    return true;
}
