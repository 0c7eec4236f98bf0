/*
 * What a build prints, and whether another build prints the same. Lines are matched by their words,
 * and then their numbers are compared. What varies between a build's own executions, such as a time
 * or the order of its threads' lines, is ignored.
 */
#pragma once

#include "base/map.h"
#include "record/child.h"

/* A zeroed one has seen no execution. */
struct program_output {
    VEC(struct output_line) lines; /* These are the lines of the first execution. */
    VEC(struct output_number) numbers;
    struct map by_wording;
    size_t executions;
    bool is_truncated; /* Only the start was split into lines. A hash stands for the rest. */
    uint64_t rest_hash;
    bool rest_varies;
    bool has_errors; /* Every execution wrote to standard error. */
};

/* Takes in the output of one more execution. */
void output_learn(struct pool *pool, struct program_output *output, const struct child *child);

struct output_difference {
    bool differs;
    /* This is the largest difference between numbers, or NaN if words differ too. */
    double largest_pct;
    const char *lines; /* The first few that differ. They are for the terminal alone. */
};

struct output_difference output_compare(struct pool *pool, const struct program_output *before,
                                        const struct program_output *after);

/* Returns the last lines of one of a child's files, indented and safe for a terminal. */
const char *output_tail(struct pool *pool, int file);
/* Returns a hash of a file from that offset to its end. */
uint64_t hash_file(struct pool *pool, int file, off_t offset);
