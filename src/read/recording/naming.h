/* Turns addresses into the model's symbols and places, each address once. */
#pragma once

#include "read/recording/images.h"

/* An address that was sampled. */
struct hit {
    /* This is a place within the symbol if the line or an inlined call is known. */
    uint32_t symbol;
    const struct image *image;
    const char *producer, *build_directory;
    const char *source_files[2]; /* These are the files of its outermost and innermost frames. */
    uint32_t loop;               /* This is an index of the naming's `loops`, or NO_INDEX. */
    enum decoding decoding;
    enum debug_state debug_state;
    bool is_named, has_unlinked_frame;
    double samples; /* The caller counts these. */
};

/* The caller sets `images` and zeroes the rest. */
struct naming {
    struct images *images;
    VEC(struct hit) hits;
    VEC(struct image_addresses) by_image;
    VEC(struct named_loop) loops;
    struct map loops_by_address;
    struct recent_address *recent_hits, *recent_callers;
};

/* Returns the index of the address's hit, whose place has the line, inlined calls and loop. */
uint32_t naming_hit(struct naming *naming, struct code_address address);
/* Returns the place of a calling frame, which has the inlined calls but no lines. */
uint32_t naming_caller(struct naming *naming, struct code_address address);
/* Returns NULL if the frame cannot be unwound. The rule is valid until the next call. */
const struct unwind_rule *naming_unwind_rule(struct naming *naming, struct code_address address);

/* Once the hits are counted, this lists the hottest loops, and says why hot code has no loops. */
void naming_describe_loops(const struct naming *naming, struct profile *profile);

/* Tells the profile how the hottest code was built, and why some code has no name or no lines. */
void naming_describe(const struct naming *naming, struct profile *profile);
