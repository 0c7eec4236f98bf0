/* Follows each line of a file through the edits between the runs, by its text. */
#pragma once

#include "match/source_files.h"

struct edits;

/* A line as all runs know it. */
struct tracked_line {
    uint32_t id;    /* the same in every run; 0 if the line cannot be followed */
    bool is_edited; /* some version of the file lacks the line */
};

struct edits *edits_new(struct pool *pool, const struct run_set *set,
                        const struct source_files *files);
/* A line can be followed only if the file is at hand for every run that has samples. */
struct tracked_line track_line(struct edits *edits, size_t run, struct span file, uint32_t line);
