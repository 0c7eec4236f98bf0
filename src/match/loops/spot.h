/* A spot is a loop or a line of the source, matched across runs. */
#pragma once

#include "base/map.h"
#include "model/source.h"

enum spot_kind {
    SPOT_LOOP,
    SPOT_LINE
};

struct spot {
    const char *name; /* unique among spots: "kernel.c:54-55", as in the first run that has it */
    uint32_t function;
};

/* The two arrays are beside the symbols. */
struct spots {
    VEC(struct spot) list;
    uint32_t *of_symbol; /* NO_INDEX for the rest of its function */
    /* The loop's range, or the line, as in that run. */
    struct source_range
        *source_of; /* line 0 for the rest of a function, and for a loop with no lines */
};
