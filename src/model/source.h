/* Positions in source files. An input's spelling of one is parsed once, when it is read. */
#pragma once

#include "base/span.h"
#include "base/vec.h"

/* Lines `first` to `last` of a file. Line 0 means that the position is not known. */
struct source_range {
    struct span file;
    uint32_t first, last;
};

#define NO_RANGE ((struct source_range){NO_SPAN, 0, 0})

typedef VEC(struct source_range) source_range_list;

/*
 * One line, or a set of lines. A table of symbols holds each source once, so two of its sources are
 * equal only if they are the same pointer. NULL stands for a source that is not known.
 */
struct source {
    const char *spelling; /* The input spells it so: "a.c:12", or "a.c:12-15,b.h:3-3" for a set. */
    bool is_set;
    uint32_t count; /* There are no ranges if the spelling names no line. */
    struct source_range ranges[];
};

/* The result points into `spelling`, and does not copy it. */
struct source *source_parse(struct pool *pool, const char *spelling);
/* Takes the next range off the spelling of a source. It skips pieces that name no line. */
bool source_range_take(struct span *spelling, struct source_range *range);

static inline const char *source_spelling(const struct source *source)
{
    return source ? source->spelling : NULL;
}

/* Returns the first range, with the file's base name, or NO_RANGE if there is none. */
struct source_range source_start(const struct source *source);
/* Compares the spellings, as strcmp does. */
int source_order(const struct source *a, const struct source *b);

/* Returns "a.c:12" or "a.c:12-15", or NULL if the range is not known. */
const char *source_range_spelling(struct pool *pool, struct source_range range);
/* Orders ranges by file and then by line. */
int source_range_order(struct source_range a, struct source_range b);
bool source_ranges_overlap(struct source_range a, struct source_range b);
/* Sorts the ranges, and joins those that have at most `gap` lines between them. */
void source_ranges_join(source_range_list *ranges, uint32_t gap);
/* Returns a joined copy of the source's ranges. The source may be NULL. */
source_range_list source_ranges_of(struct pool *pool, const struct source *source, uint32_t gap);
uint64_t source_ranges_size(const source_range_list *ranges);
/* Counts the lines that two joined lists share, once `shift` is added to those of the second. */
uint64_t source_ranges_shared(const source_range_list *first, const source_range_list *second,
                              int64_t shift);

/* Returns those shared lines as a fraction of the lines that either list has. */
double source_ranges_likeness(const source_range_list *first, const source_range_list *second,
                              int64_t shift);

/* Code from a header was most likely inlined from another function. */
bool source_file_is_header(struct span file);
/* Of two ranges of a function, the longer outside a header is less likely to be inlined code. */
bool source_range_is_likelier_own(struct source_range range, struct source_range other);
