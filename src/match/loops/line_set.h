/* Sets of source lines. A line is one number: its file's index, then its line in that file. */
#pragma once

#include "base/map.h"
#include "model/source.h"

struct line_run {
    uint64_t first, last;
    bool in_header;
};

uint32_t line_run_file(const struct line_run *run);

/* In order and with no overlap, once it has been tidied. */
typedef VEC(struct line_run) line_set;

/* Adds the ranges of a place's source. `files` numbers the files. */
void line_set_add(struct pool *pool, line_set *set, struct map *files, const struct source *source);
void line_set_tidy(line_set *set);
/* A copy without the lines in headers, unless it has no others. */
line_set line_set_without_headers(struct pool *pool, const line_set *set);

uint64_t line_set_size(const line_set *set);
/* How many lines of `set` are more than `slack` lines from all of `other`. */
uint64_t line_set_outside(const line_set *set, const line_set *other, uint32_t slack);
/* How many starts and ends of runs in `set` are within `slack` lines of one in `other`. */
size_t line_set_aligned(const line_set *set, const line_set *other, uint32_t slack);
/* The index of the first run that ends at or after the line. */
size_t line_set_find(const line_set *set, uint64_t line);
