/* Matches the loops or the lines of the source across runs. A matched loop or line is a hotspot. */
#pragma once

#include "match/functions/functions.h"
#include "match/source_files.h"

enum hotspot_kind {
    HOTSPOT_LOOP,
    HOTSPOT_LINE
};

/* A hotspot's match says how its runs were found to be the same code, from surest to least sure. */
enum hotspot_match {
    MATCHED_BY_TEXT,
    MATCHED_BY_NUMBER,
    MATCHED_BY_GUESS
};

struct hotspot {
    const char *name; /* A name, such as "kernel.c:54-55", is unique among hotspots. */
    uint32_t function;
    enum hotspot_match match;
    bool is_edited; /* An edited line is missing from some run's version of the source. */
};

/* Records that a place belongs to a hotspot in one run, and the hotspot's lines in that run. */
struct hotspot_member {
    uint32_t hotspot, run;
    struct source_range source;
};

struct hotspots {
    VEC(struct hotspot) list;
    VEC(struct hotspot_member) members;
    struct map by_place; /* The map takes a run and a place to an index in `members`. */
};

/*
 * Matches the runs' loops or lines. A hotspot is named after its lines in the last run that has it,
 * and the baseline's lines are used only if no other run has it.
 */
struct hotspots hotspots_match(struct pool *pool, enum hotspot_kind kind, const struct run_set *set,
                               const struct functions *functions, const struct source_files *files);

/* Returns NULL for a symbol that is in no hotspot, and so counts for the rest of its function. */
const struct hotspot_member *hotspot_member_of(const struct hotspots *hotspots, size_t run,
                                               uint32_t symbol);
