/* Defines loops, and places. A place is one line of a symbol, with its inlined calls and loop. */
#pragma once

#include "model/source.h"

/* A feature describes a loop's machine code. Counts are for one iteration of the machine loop. */
enum loop_feature {
    LOOP_VECTORIZATION, /* MAQAO gives the percentage of instructions that are vector ones. */
    LOOP_VECTOR_LENGTH, /* MAQAO gives the percentage of the vector width that is used. */
    LOOP_INSTRUCTIONS,
    LOOP_STACK_REFERENCES,
    LOOP_OPERATIONS, /* Only operations on floating-point numbers count. */
    LOOP_DIVISIONS,
    LOOP_UNROLL_FACTOR,
    LOOP_SPEEDUP_IF_VECTORIZED,
    /* The features from here on are known only for loops that ovdiff decoded. */
    LOOP_PROFILER_FEATURES,
    LOOP_VECTOR_BITS = LOOP_PROFILER_FEATURES, /* A scalar loop has a vector width of 0. */
    /*
     * Vector instructions do this percentage of the floating-point operations. A loop without such
     * operations has 100 if it is vectorised, and otherwise 0.
     */
    LOOP_PACKED,
    /*
     * One iteration covers this many array elements. The number is known only for an innermost loop
     * that has a single path and walks its arrays at one stride, without gaps.
     */
    LOOP_ELEMENTS,
    LOOP_FMAS,
    LOOP_GATHERS,             /* Scatters count as gathers. */
    LOOP_LANE_ADDITIONS,      /* Lane additions are scalar ones that sum the lanes of a vector. */
    LOOP_VECTOR_VERSION_BITS, /* A scalar loop may have a vector version of this width. */
    /* The features from here on serve the analysis, and tables omit them. */
    LOOP_SHOWN_FEATURES,
    /* The value is 1 for a loop with no inner loop, and otherwise 0. */
    LOOP_INNERMOST = LOOP_SHOWN_FEATURES,
    LOOP_FINGERPRINT, /* This hash of the instructions ignores their registers and numbers. */
    LOOP_FEATURE_COUNT
};

struct loop_feature_info {
    const char *key; /* The key is the feature's name in JSON. */
    const char *title;
    /* To keep JSON short, a decoded loop omits such a feature when its value is 0. */
    bool is_often_zero;
};

extern const struct loop_feature_info loop_features[LOOP_FEATURE_COUNT];

/* An inlined call is one that the compiler replaced by the body of the called function. */
struct inlined_call {
    uint32_t symbol;             /* The inlined function's symbol need not have a row. */
    const struct source *source; /* The line within the inlined function may be NULL. */
};

struct listed_instruction {
    /* The line is in the source of the function where the loop is written, or is 0 if unknown. */
    uint32_t line;
    const char *text;
};

typedef VEC(struct listed_instruction) loop_listing;

/* Describes a loop of the machine code. One loop of the source may have become several. */
struct loop {
    double id;      /* A loop's id is unique within one module of one build. */
    uint32_t index; /* The loop is at this index in the `loops` of its table of symbols. */
    /* Inlined calls, outermost first, lead from the symbol to the function that has the loop. */
    const struct inlined_call *calls;
    size_t call_count;
    /* A loop's lines include those of its inner loops, and are NULL if unknown. */
    const struct source *lines;
    const struct loop *parent; /* The parent of an outermost loop is NULL. */
    /*
     * A decoded loop is one that ovdiff found in the machine code. Any other loop was listed by a
     * profiler such as MAQAO, which gives one cost for the whole loop and none for its lines.
     */
    bool is_decoded;
    double features[LOOP_FEATURE_COUNT]; /* A feature that is not known is NaN. */
    string_list callees;  /* A decoded loop calls these symbols, not counting its inner loops. */
    loop_listing listing; /* Only the hottest loops of a recording keep their instructions. */
};

/* Tells whether the loop is `outer` itself, or lies inside it. */
bool loop_lies_in(const struct loop *loop, const struct loop *outer);
/*
 * A profiler lists a loop's lines together with those of the code inlined in it. Returns the range
 * likeliest to be the loop's own, preferably the first that reaches `function_start` or lies after
 * it in the same file, or NO_RANGE if the loop has no lines.
 */
struct source_range loop_own_range(struct pool *pool, const struct loop *loop,
                                   struct source_range function_start);

struct place {
    uint32_t whole; /* The place is a part of this symbol. */
    /* The line may be NULL. For inlined code, it is where the symbol makes the outermost call. */
    const struct source *source;
    const struct inlined_call *calls; /* The outermost call comes first. */
    size_t call_count;
    const struct loop *loop; /* The place lies in this innermost loop, or in none if NULL. */
};

/*
 * MAQAO lists all the lines that a function has code from. An extent is the place that keeps that
 * list. Its row has whatever cost of the function lies outside loops.
 */
bool place_is_extent(const struct place *place);
/* Tells whether a place says on which line, or in which inlined call, its samples fell. */
bool place_has_line(const struct place *place);

/* Returns a place's symbol at depth 0, and its inlined calls at depths 1 to `call_count`. */
static inline struct inlined_call place_frame(const struct place *place, size_t depth)
{
    return depth ? place->calls[depth - 1] : (struct inlined_call){place->whole, place->source};
}
