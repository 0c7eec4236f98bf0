/* The steps of matching loops and lines, and the state that they share. */
#pragma once

#include "match/loops/hotspots.h"

struct edits;

/* A line as all runs know it. */
struct tracked_line {
    uint32_t id;    /* The id is the same in every run, and 0 if the line cannot be followed. */
    bool is_edited; /* Some version of the file lacks the line. */
};

struct edits *edits_new(struct pool *pool, const struct run_set *set,
                        const struct source_files *files);
/* Follows a line through the edits by its text. Every run that has rows must have the file. */
struct tracked_line track_line(struct edits *edits, size_t run, struct span file, uint32_t line);

struct hotspot_matcher {
    struct pool *pool, *scratch;
    const struct run_set *set;
    const struct functions *functions;
    struct edits *edits;
    struct hotspots hotspots;
};

/* These make the hotspots, without their names. */
void match_lines(struct hotspot_matcher *common);
void match_loops(struct hotspot_matcher *common);

void add_hotspot_member(struct hotspot_matcher *matcher, uint32_t place,
                        struct hotspot_member member);
