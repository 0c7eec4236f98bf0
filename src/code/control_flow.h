/* Finds the loops of one function by following its jumps, and describes what each loop does. */
#pragma once

#include "code/decoder.h"
#include "model/places.h"

/* A function over the size limit is not decoded. A loop past the depth limit joins its parent. */
#define LARGEST_FUNCTION_KIB 512
#define DEEPEST_LOOP 32

struct code_range {
    uint64_t address;
    struct span bytes;
};

struct function_code {
    struct code_range body;
    /* `bytes_at` reads jump tables, and `never_returns` recognises callees such as abort. */
    struct span (*bytes_at)(void *program, uint64_t address);
    bool (*never_returns)(void *program, uint64_t callee);
    void *program;
};

/* A cycle is a loop in the control-flow graph. Its lists hold indices of instructions, in order. */
struct cycle {
    uint64_t header; /* The loop is entered at this address. */
    uint32_t parent; /* The parent of an outermost loop is NO_INDEX. */
    uint32_t depth;
    id_list own; /* A loop's own instructions leave out padding and its inner loops. */
    /* The ends are the instructions that jump back to the header or leave the loop. */
    id_list ends;
    bool has_inner_loops;
    bool has_forks; /* A loop has forks if an iteration can take more than one path through it. */
    bool is_interpreter; /* An interpreter's loop dispatches through a large jump table. */
};

struct control_flow {
    VEC(struct instruction) instructions;
    uint32_t *cycle_of;       /* `cycle_of` gives each instruction's innermost loop, or NO_INDEX. */
    VEC(struct cycle) cycles; /* An outer loop is listed before its inner loops. */
    bool has_frame_pointer;
};

/* Returns false if the function is too large, or if any of it does not decode. */
bool control_flow_find(struct pool *pool, const struct function_code *code,
                       struct control_flow *flow);

/*
 * Tells whether code can get back to its caller, by returning or by jumping to another function.
 * Code that is empty or does not decode is assumed to return.
 */
bool control_flow_can_return(struct code_range code);

/*
 * Fills in the features that a loop's own instructions show, and makes the others NaN. An
 * interpreter's dispatch loop gets NaN for all of them.
 */
void features_count(struct pool *pool, const struct control_flow *flow, const struct cycle *cycle,
                    double features[LOOP_FEATURE_COUNT]);
