/*
 * An edition is a set of runs that were built from the same source, as far as their line numbers
 * show. Only within one does a line mean the same code in two runs.
 */
#pragma once

#include "match/functions/function.h"
#include "match/functions/run_set.h"
#include "match/loops/line_set.h"

/* The lines that one function's machine code comes from, inlined code included. */
struct outline {
    uint32_t function;
    line_set lines;
    double share;
    bool is_whole;   /* not only the lines of its loops */
    bool was_edited; /* unlike most of its edition */
};

struct edition {
    run_order runs;
    VEC(struct outline) outlines;
    struct map by_function;
};

typedef VEC(struct edition) edition_list;

/* Whether it has source ranges: a loop, or the rest of a symbol. */
static inline bool has_ranges(const struct symbol *symbol)
{
    return symbol->place && symbol->place->source &&
           (symbol->place->loop || place_is_extent(symbol->place));
}

/* A run may be in several, or in none if it has no ranges. `files` numbers the files of the
 * outlines. */
edition_list editions_find(struct pool *pool, const struct run_set *set,
                           const struct functions *functions, struct map *files);
