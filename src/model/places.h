/* A place is a part of one symbol's code: a line, with its inlined calls and its loop. */
#pragma once

#include "model/source.h"

/* What the compiler made of a loop, as a tool analysed it. Counts are for one pass through it. */
enum loop_feature {
    LOOP_VECTORIZATION, /* This percentage of the instructions are vector ones. */
    LOOP_VECTOR_LENGTH, /* They use this percentage of the register's width. */
    LOOP_INSTRUCTIONS,
    LOOP_STACK_REFERENCES,
    LOOP_OPERATIONS, /* Only operations on floating-point numbers count. */
    LOOP_DIVISIONS,
    LOOP_UNROLL_FACTOR,
    LOOP_SPEEDUP_IF_VECTORIZED,
    LOOP_PROFILER_FEATURES, /* The features from here on are known only if a loop was decoded. */
    LOOP_VECTOR_BITS = LOOP_PROFILER_FEATURES, /* The width is 0 in a scalar loop. */
    LOOP_PACKED,   /* Vector instructions do this percentage of the floating-point operations. */
    LOOP_ELEMENTS, /* A pass covers this many array elements, if all arrays advance alike. */
    LOOP_FMAS,
    LOOP_GATHERS,             /* Scatters count too. */
    LOOP_LANE_ADDITIONS,      /* This counts the scalar additions that sum the lanes of a vector. */
    LOOP_VECTOR_VERSION_BITS, /* A scalar loop may have a vector version of this width. */
    LOOP_SHOWN_FEATURES,      /* The features from here on are of no use to a reader. */
    LOOP_INNERMOST = LOOP_SHOWN_FEATURES, /* It is 1 for an innermost loop, and otherwise 0. */
    LOOP_FINGERPRINT, /* Loops that differ only in registers and numbers have the same hash. */
    LOOP_FEATURE_COUNT
};

struct loop_feature_info {
    const char *key; /* JSON uses this name. */
    const char *title;
    bool is_often_zero; /* Saved JSON leaves out its 0 from a decoded loop's description. */
};

extern const struct loop_feature_info loop_features[LOOP_FEATURE_COUNT];

/* A call that the compiler replaced by the body of the function. */
struct inlined_call {
    uint32_t symbol;             /* The function that was called need not have a row. */
    const struct source *source; /* This is the line within that function, or NULL. */
};

struct listed_instruction {
    uint32_t line; /* This is a line of the loop's function, or 0 if it is not known. */
    const char *text;
};

typedef VEC(struct listed_instruction) loop_listing;

/* A loop of the machine code. One loop of the source may have become several. */
struct loop {
    double id; /* The id is unique within one module of one build. */
    /* The inlined calls that lead to the function whose source has the loop, outermost first. */
    const struct inlined_call *calls;
    size_t call_count;
    /* These are its lines in that function, with those of inner loops. They may be NULL. */
    const struct source *lines;
    const struct loop *parent; /* An outermost loop has NULL. */
    /* It was found in the binary. Other loops are a profiler's, and have no lines within them. */
    bool is_decoded;
    double features[LOOP_FEATURE_COUNT]; /* A feature that is not known is NaN. */
    string_list callees;  /* A decoded loop calls these symbols, not counting its inner loops. */
    loop_listing listing; /* Only the hottest loops of a recording keep their instructions. */
};

/* Whether the loop is `outer` itself, or lies inside it. */
bool loop_lies_in(const struct loop *loop, const struct loop *outer);
/* Returns the lines of a profiler's loop, without those of the code that was inlined in it. */
struct source_range loop_own_range(struct pool *pool, const struct loop *loop,
                                   struct source_range function_start);

struct place {
    uint32_t whole; /* The place is a part of this symbol, which is no place itself. */
    /* Its line in the symbol's source, or NULL. If calls follow, this is the line of the first. */
    const struct source *source;
    const struct inlined_call *calls; /* The outermost call comes first. */
    size_t call_count;
    const struct loop *loop; /* This is the innermost loop that holds the place, or NULL. */
};

/* An extent stands for all of a symbol outside its loops. Its source is all the symbol's lines. */
bool place_is_extent(const struct place *place);
/* Whether it says on which line, or in which inlined call, its samples fell. */
bool place_has_line(const struct place *place);

/* Returns a frame of the place's chain. Depth 0 is the symbol, and `call_count` is the innermost.
 */
static inline struct inlined_call place_frame(const struct place *place, size_t depth)
{
    return depth ? place->calls[depth - 1] : (struct inlined_call){place->whole, place->source};
}
