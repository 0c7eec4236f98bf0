/*
 * Tells whether two builds print the same. Lines are matched by their words, and then their numbers
 * are compared. What varies between one build's own executions, such as a time or the order of its
 * threads' lines, is ignored.
 */
#pragma once

#include "base/map.h"
#include "record/child.h"

/* Holds the lines that a build first printed, and marks what varied in its later executions. */
struct program_output {
    size_t executions;
    VEC(struct output_line) lines;
    struct map lines_by_key;
    /* Of a long output, only the start is split into lines. The rest is compared by its hash. */
    bool is_truncated;
    uint64_t rest_hash;
    bool rest_varies;
    bool has_errors; /* has_errors is set only if every execution wrote to standard error. */
};

void output_add_execution(struct pool *pool, struct program_output *output,
                          const struct child *child);

struct output_difference {
    /*
     * `lines` quotes the first lines that differ, for the terminal. It is NULL for equal outputs.
     */
    const char *lines;
    /*
     * The largest relative difference between matching numbers is NaN if it is not finite, or if
     * the outputs differ in more than numbers.
     */
    double largest_pct;
};

struct output_difference output_compare(struct pool *pool, const struct program_output *before,
                                        const struct program_output *after);

/* Returns the last lines of a child's output or errors, indented and safe for a terminal. */
const char *output_tail(struct pool *pool, int file);
