/* Finds the loops of one function by following its jumps. */
#pragma once

#include "base/vec.h"
#include "code/decoder.h"

/* A larger function is not decoded, and a loop that is nested deeper counts for its parent. */
#define LARGEST_FUNCTION_KIB 512
#define DEEPEST_LOOP 32

/* Bytes of a program, and the address of the first. */
struct code_range {
    uint64_t address;
    struct span bytes;
};

struct function_code {
    struct code_range body;
    /* These two ask about the rest of the program: its jump tables, and the functions called. */
    struct span (*bytes_at)(void *program, uint64_t address);
    bool (*never_returns)(void *program, uint64_t callee);
    void *program;
};

/* A loop of the machine code. Its lists hold indices of instructions, in order of address. */
struct cycle {
    uint64_t header; /* the address at which it is entered */
    uint32_t parent; /* NO_INDEX for an outermost loop */
    id_list own;     /* without padding, and without the instructions of inner loops */
    id_list ends;    /* those of its own that go back to the header or leave the loop */
    bool has_inner_loops;
    bool has_forks;      /* a pass can take more than one way through it */
    bool is_interpreter; /* it jumps through a large table, so a pass runs little of its code */
};

struct control_flow {
    VEC(struct instruction) instructions; /* in order of address */
    uint32_t *cycle_of; /* by instruction, if there are loops: its innermost one, or NO_INDEX */
    VEC(struct cycle) cycles; /* a loop comes before those inside it */
    bool has_frame_pointer;
};

/* Returns false if the function is too large, or if any of it does not decode. */
bool control_flow_find(struct pool *pool, const struct function_code *code,
                       struct control_flow *flow);

/* Whether the code can get back to its caller, by returning or by jumping to another function. */
bool control_flow_can_return(struct code_range code);
