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
    uint64_t header; /* The loop is entered at this address. */
    uint32_t parent; /* An outermost loop has NO_INDEX. */
    id_list own;     /* These leave out padding, and the instructions of inner loops. */
    id_list ends;    /* These of its own instructions go back to the header or leave the loop. */
    bool has_inner_loops;
    bool has_forks;      /* A pass can take more than one way through the loop. */
    bool is_interpreter; /* It jumps through a large table, so a pass runs little of its code. */
};

struct control_flow {
    VEC(struct instruction) instructions; /* They are in order of address. */
    /*
     * This gives each instruction's innermost loop, or NO_INDEX. It is NULL if there are no loops.
     */
    uint32_t *cycle_of;
    VEC(struct cycle) cycles; /* A loop comes before those inside it. */
    bool has_frame_pointer;
};

/* Returns false if the function is too large, or if any of it does not decode. */
bool control_flow_find(struct pool *pool, const struct function_code *code,
                       struct control_flow *flow);

/* Whether the code can get back to its caller, by returning or by jumping to another function. */
bool control_flow_can_return(struct code_range code);
