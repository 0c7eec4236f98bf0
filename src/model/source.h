/* Represents positions in source files, and computes with sets of source lines. */
#pragma once

#include "base/span.h"
#include "base/vec.h"

/* A range is the lines `first` to `last` of a file. Line 0 means that the position is unknown. */
struct source_range {
    struct span file;
    uint32_t first, last;
};

#define NO_RANGE ((struct source_range){NO_SPAN, 0, 0})

typedef VEC(struct source_range) source_range_list;

/*
 * A source is one line, or a set of lines. A table of symbols holds each source once, so its
 * sources can be compared as pointers. NULL stands for a source that is not known.
 */
struct source {
    const char *spelling; /* The text looks like "a.c:12", or "a.c:12-15,b.h:3-3" for a set. */
    bool is_set;
    uint32_t count; /* A source has no ranges if its text names no line. */
    struct source_range ranges[];
};

/* Parses the text of a source. The result points into that text, and does not copy it. */
struct source *source_parse(struct pool *pool, const char *spelling);
/* Takes the next range off the text of a source, skipping pieces that name no line. */
bool source_range_take(struct span *spelling, struct source_range *range);

static inline const char *source_spelling(const struct source *source)
{
    return source ? source->spelling : NULL;
}

/* Returns a source's first range, without the file's directory, or NO_RANGE if it has none. */
struct source_range source_start(const struct source *source);
/* Compares the texts of two sources, as strcmp does. */
int source_order(const struct source *a, const struct source *b);

/* Returns "a.c:12" or "a.c:12-15", or NULL if the range is not known. */
const char *source_range_spelling(struct pool *pool, struct source_range range);
/* Orders ranges by file and then by line. */
int source_range_order(struct source_range a, struct source_range b);
bool source_ranges_overlap(struct source_range a, struct source_range b);
/* Sorts the ranges, and joins those that have at most `gap` lines between them. */
void source_ranges_join(source_range_list *ranges, uint32_t gap);
/* Returns a copy of a source's ranges, joined by source_ranges_join. The source may be NULL. */
source_range_list source_ranges_of(struct pool *pool, const struct source *source, uint32_t gap);
/* Counts the lines of a list whose ranges do not overlap. */
uint64_t source_ranges_size(const source_range_list *ranges);
/*
 * Counts the lines that are in both lists, after adding `shift` to the second list's line numbers.
 * Both lists must have been through source_ranges_join.
 */
uint64_t source_ranges_shared(const source_range_list *first, const source_range_list *second,
                              int64_t shift);
/* Returns source_ranges_shared as a fraction of the lines that are in either list. */
double source_ranges_likeness(const source_range_list *first, const source_range_list *second,
                              int64_t shift);

/* Code from a header was most likely inlined from another function. */
bool source_file_is_header(struct span file);
/*
 * Tells whether `range` is likelier than `other` to be a function's own code, and not inlined code.
 * A range outside a header is preferred, and after that the longer range.
 */
bool source_range_is_likelier_own(struct source_range range, struct source_range other);
