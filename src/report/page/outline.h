/* The page's table as a tree: runtimes hold their functions, and functions their loops and lines.
 */
#pragma once

#include "report/comparison.h"

/* A line is listed, and its text is quoted, from this share of a run's total. */
#define HOT_LINE_PCT 0.25

struct branch {
    struct term term;
    const struct table *table; /* Its row is from this table. */
    uint32_t parent;           /* This is the id of an earlier branch, or NO_INDEX. */
    uint32_t id;               /* The page knows it by this, whatever the baseline. */
};

struct page_outline {
    VEC(struct branch) branches; /* The last is the total. */
    bool is_whole;               /* No option has left rows out. */
    bool adds_up;                /* The branches without a parent add up to the total. */
    struct map by_term, by_key;
};

/*
 * `first` is NULL for the comparison that the page opens with, and its outline for any other
 * baseline. The result then has only the branches that `first` has too, under the same ids.
 */
struct page_outline outline_make(struct pool *pool, const comparison *c,
                                 const struct page_outline *first);

/* Returns the id of the term's branch, or NO_INDEX. */
uint32_t outline_find(const struct page_outline *outline, struct term term);

/* Returns the least weight that leaves at most `most` rows, or 0 if there are no more than that. */
double outline_least_weight(struct pool *pool, const struct page_outline *outline, size_t most);

/* Returns the runs that did not fail: each after its baseline, and then those that have none. */
id_list outline_columns(struct pool *pool, const comparison *c);

/* Returns the runs that have a baseline, with the largest gain and the largest loss first. */
id_list runs_by_interest(struct pool *pool, const comparison *c);

/* This is a part of a sentence. If it names a branch, it has that one's id. */
struct passage {
    const char *text;
    uint32_t branch;
};

typedef VEC(struct passage) passage_list;

/* Splits a sentence about a run at the functions, loops and lines that explain its change. */
passage_list outline_passages(struct pool *pool, const comparison *c,
                              const struct page_outline *outline, size_t run, const char *sentence);
