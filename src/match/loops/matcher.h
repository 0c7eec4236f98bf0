/* Declares the steps of matching loops and lines, and the state that they share. */
#pragma once

#include "match/loops/hotspots.h"

struct hotspot_matcher {
    struct pool *pool, *scratch;
    const struct run_set *set;
    const struct symbol *symbols;
    const struct functions *functions;
    const struct source_files *files;
    id_list runs; /* The runs are matched in order of name, so the inputs' order cannot matter. */
    VEC(struct file_history *) histories;
    struct map histories_by_name;
    struct hotspots hotspots;
};

struct tracked_line {
    uint32_t id;    /* A line has the same id in every run, or 0 if it cannot be followed. */
    bool is_edited; /* An edited line is missing from some version of its file. */
};

/* Follows a line through edits by its text, which needs the file of every run that has rows. */
struct tracked_line track_line(struct hotspot_matcher *matcher, size_t run, struct span file,
                               uint32_t line);

/* Makes a hotspot, as yet without a name, of each loop of the source. */
void match_loops(struct hotspot_matcher *matcher);
void add_hotspot_member(struct hotspot_matcher *matcher, uint32_t place,
                        struct hotspot_member member);
