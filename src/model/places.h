/* A place is a part of one symbol's code: a line, with its inlined calls and its loop. */
#pragma once

#include "model/source.h"

/* What the compiler made of a loop, as a tool analysed it. Counts are for one pass through it. */
enum loop_feature {
    LOOP_VECTORIZATION, /* percent of its instructions */
    LOOP_VECTOR_LENGTH, /* percent of the register's width that they use */
    LOOP_INSTRUCTIONS,
    LOOP_STACK_REFERENCES,
    LOOP_OPERATIONS, /* on floating-point numbers */
    LOOP_DIVISIONS,
    LOOP_UNROLL_FACTOR,
    LOOP_SPEEDUP_IF_VECTORIZED,
    LOOP_PROFILER_FEATURES, /* The features from here on are known only if a loop was decoded. */
    LOOP_VECTOR_BITS = LOOP_PROFILER_FEATURES, /* 0 if it is not vectorised */
    LOOP_PACKED,   /* percent of its floating-point operations that vector instructions do */
    LOOP_ELEMENTS, /* of its arrays, where they all advance alike */
    LOOP_FMAS,
    LOOP_GATHERS,                         /* and scatters */
    LOOP_LANE_ADDITIONS,                  /* scalar additions that sum the lanes of its vectors */
    LOOP_VECTOR_VERSION_BITS,             /* of the widest other version of a scalar loop */
    LOOP_SHOWN_FEATURES,                  /* The features from here on are of no use to a reader. */
    LOOP_INNERMOST = LOOP_SHOWN_FEATURES, /* 1 or 0 */
    LOOP_FINGERPRINT, /* equal for the same instructions, apart from registers and numbers */
    LOOP_FEATURE_COUNT
};

struct loop_feature_info {
    const char *key; /* in JSON */
    const char *title;
    bool is_often_zero; /* Saved JSON leaves out its 0 from a decoded loop's description. */
};

extern const struct loop_feature_info loop_features[LOOP_FEATURE_COUNT];

/* A call that the compiler replaced by the body of the function. */
struct inlined_call {
    uint32_t symbol;             /* the function that was called; it need not have a row */
    const struct source *source; /* the line within that function, or NULL */
};

struct listed_instruction {
    uint32_t line; /* in the function whose source has the loop; 0 if it is not known */
    const char *text;
};

typedef VEC(struct listed_instruction) loop_listing;

/* A loop of the machine code. One loop of the source may have become several. */
struct loop {
    double id; /* tells it from the others of its module in one build */
    /* The inlined calls that lead to the function whose source has the loop, outermost first. */
    const struct inlined_call *calls;
    size_t call_count;
    const struct source *lines; /* of its code in that function, inner loops included; or NULL */
    const struct loop *parent;  /* the loop that it is nested in, or NULL */
    /* It was found in the binary. Other loops are a profiler's, and have no lines within them. */
    bool is_decoded;
    double features[LOOP_FEATURE_COUNT]; /* NaN where one is not known */
    string_list callees;  /* the symbols that a decoded loop calls, without its inner loops */
    loop_listing listing; /* its own instructions, if it is one of the hottest in a recording */
};

/* Whether the loop is `outer` itself, or lies inside it. */
bool loop_lies_in(const struct loop *loop, const struct loop *outer);

struct place {
    uint32_t whole; /* the symbol that it is a part of, which has no place itself */
    /* Its line in the symbol's source, or NULL. If calls follow, this is the line of the first. */
    const struct source *source;
    const struct inlined_call *calls; /* outermost first */
    size_t call_count;
    const struct loop *loop; /* the innermost loop that holds it, or NULL */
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
