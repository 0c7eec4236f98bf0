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

/* Returns the lines of a profiler's loop or of an extent, or else NULL. */
static inline const struct source *ranges_of(const struct place *place)
{
    if (place->loop)
        return place->loop->is_decoded ? NULL : place->loop->lines;
    return place_is_extent(place) ? place->source : NULL;
}

static inline bool has_ranges(const struct symbol *symbol)
{
    return symbol->place && ranges_of(symbol->place);
}

/* A run may be in several, or in none if it has no ranges. `files` numbers the files of the
 * outlines. */
edition_list editions_find(struct pool *pool, const struct run_set *set,
                           const struct functions *functions, struct map *files);
