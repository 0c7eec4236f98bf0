/* Finds the loops of a binary and their source lines, decoding each function when first asked. */
#pragma once

#include "code/decoder.h"
#include "debuginfo/binary.h"
#include "model/places.h"

struct loop_instruction {
    struct instruction code;
    uint32_t line;
    struct span callee;
};

struct machine_loop {
    uint64_t header;                   /* The loop is entered at this address. */
    const struct machine_loop *parent; /* The parent of an outermost loop is NULL. */
    /*
     * The stack leads from the symbol, through inlined calls, to the function whose source has the
     * loop.
     */
    struct inline_stack stack;
    const char *file;        /* A loop without lines has a NULL file. */
    source_range_list lines; /* A loop's lines include those of its inner loops. */
    string_list callees;
    /* The list is empty for a very long loop, and for an interpreter's dispatch loop. */
    VEC(struct loop_instruction) instructions;
    double features[LOOP_FEATURE_COUNT];
};

enum decoding {
    DECODED,
    DECODING_OTHER_PROCESSOR,
    DECODING_TOO_LARGE,
    DECODING_FAILED,
    DECODING_COUNT
};

struct loop_search {
    const struct machine_loop *loop; /* `loop` is the innermost loop at the address, or NULL. */
    enum decoding decoding;
};

/* A loop finder and its loops live as long as the pool. Only one thread may search at a time. */
struct binary_loops *binary_loops_new(struct pool *pool, struct binary *binary);
struct loop_search binary_loops_find(struct binary_loops *loops, uint64_t address);
/* Prints a loop's own instructions, which is too slow to do for every loop. */
loop_listing machine_loop_listing(struct pool *pool, const struct machine_loop *loop);
