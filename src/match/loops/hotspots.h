/* A hotspot is a loop or a line of the source, matched across runs. */
#pragma once

#include "match/functions/functions.h"
#include "match/source_files.h"

enum hotspot_kind {
    HOTSPOT_LOOP,
    HOTSPOT_LINE
};

/* What a hotspot's match between the runs rests on, from the strongest to the weakest. */
enum hotspot_match {
    MATCHED_BY_TEXT,
    MATCHED_BY_NUMBER,
    MATCHED_BY_GUESS
};

struct hotspot {
    const char *name; /* The name is unique among hotspots: "kernel.c:54-55". */
    uint32_t function;
    enum hotspot_match match;
    bool is_edited; /* The line is missing from some run's source. */
};

/* A place that belongs to a hotspot in one run. Another run can have other code at the same lines.
 */
struct hotspot_member {
    uint32_t hotspot, run;
    struct source_range source; /* These are the hotspot's lines in that run, or NO_RANGE. */
};

struct hotspots {
    VEC(struct hotspot) list;
    VEC(struct hotspot_member) members;
    struct map by_place; /* This maps a run and a place to an index in `members`. */
};

/* A hotspot is named after its lines in the last run that has it, other than the baseline. */
struct hotspots hotspots_match(struct pool *pool, enum hotspot_kind kind, const struct run_set *set,
                               const struct functions *functions, const struct source_files *files);

/* Returns NULL if the symbol counts for the rest of its function in that run. */
const struct hotspot_member *hotspot_member_of(const struct hotspots *hotspots, size_t run,
                                               uint32_t symbol);
