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
    LOOP_PROFILER_FEATURES, /* Later features are known only for loops that ovdiff decoded. */
    LOOP_VECTOR_BITS = LOOP_PROFILER_FEATURES, /* A scalar loop has a vector width of 0. */
    LOOP_PACKED,   /* Vector instructions do this percentage of the floating-point operations. */
    LOOP_ELEMENTS, /* An iteration advances this many elements, if all arrays have one stride. */
    LOOP_FMAS,
    LOOP_GATHERS,             /* Scatters count as gathers. */
    LOOP_LANE_ADDITIONS,      /* Lane additions are scalar ones that sum the lanes of a vector. */
    LOOP_VECTOR_VERSION_BITS, /* A scalar loop may have a vector version of this width. */
    LOOP_SHOWN_FEATURES,      /* Later features serve the analysis, and reports omit them. */
    LOOP_INNERMOST = LOOP_SHOWN_FEATURES, /* An innermost loop has 1, and others 0. */
    LOOP_FINGERPRINT, /* This hash of the instructions ignores their registers and numbers. */
    LOOP_FEATURE_COUNT
};

struct loop_feature_info {
    const char *key; /* The key is the feature's name in JSON. */
    const char *title;
    bool is_often_zero; /* To stay short, JSON leaves out a decoded loop's 0 for this feature. */
};

extern const struct loop_feature_info loop_features[LOOP_FEATURE_COUNT];

/* An inlined call is one that the compiler replaced by the body of the called function. */
struct inlined_call {
    uint32_t symbol;             /* The inlined function's symbol need not have a row. */
    const struct source *source; /* The line within the inlined function may be NULL. */
};

struct listed_instruction {
    uint32_t line; /* The line is in the function that has the loop, or is 0 if unknown. */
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
/* Returns the lines of a profiler's loop, without those of the code that was inlined in it. */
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
