/* Declares the state that the matching of lines shares with the matching of loops. */
#pragma once

#include "match/hotspots.h"

struct hotspot_matcher {
    struct pool *pool, *scratch;
    const struct run_set *set;
    const struct symbol *symbols;
    const struct functions *functions;
    const struct source_files *files;
    struct hotspots hotspots;
};

void add_hotspot_member(struct hotspot_matcher *matcher, uint32_t place,
                        struct hotspot_member member);
void match_loops(struct hotspot_matcher *matcher);
