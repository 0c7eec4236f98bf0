/* The loops of a binary, with their source lines. A function is decoded when first asked about. */
#pragma once

#include "debuginfo/binary.h"
#include "model/places.h"

struct machine_loop {
    uint64_t header;                   /* The loop is entered at this address. */
    const struct machine_loop *parent; /* An outermost loop has NULL. */
    /* The symbol, then the inlined calls down to the function whose source has the loop. */
    const struct source_frame *frames;
    size_t frame_count;
    const char *file;        /* It is NULL if the loop has no lines. */
    source_range_list lines; /* These are its lines in that function, with those of inner loops. */
    string_list callees;
    loop_listing listing; /* It is filled in by binary_loops_list. */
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
    const struct machine_loop *loop; /* This is the innermost loop, or NULL if none is known. */
    enum decoding decoding;
};

/* The result and its loops live as long as the pool. It is for one thread at a time. */
struct binary_loops *binary_loops_new(struct pool *pool, struct binary *binary);
struct loop_search binary_loops_find(struct binary_loops *loops, uint64_t address);

/* Spells the loop's own instructions. The list is empty for a very long loop. */
loop_listing binary_loops_list(struct binary_loops *loops, const struct machine_loop *loop);
