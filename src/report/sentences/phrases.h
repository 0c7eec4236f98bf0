/*
 * A phrase is a sentence with blanks, which are filled from named values:
 *
 *   {KEY}        the value of KEY. The end of KEY chooses the format: "function" is a shortened
 *                name, "_pct" a percentage, "_s" seconds, and "cost" or "delta" the totals' unit
 *   {?KEY}       prints nothing, but requires that KEY has a value other than 0
 *   {!KEY}       requires the opposite
 *   {?KEY=TEXT}  requires that the value of KEY reads TEXT
 *   [PART]       is left out if it lacks a value or fails a requirement
 *   <ITEM>       lists ITEM for each subject of the sentence, as in "a, b and c"
 *   {one|many}   the first word if the sentence has one subject, and else the second
 */
#pragma once

#include "report/sentences/sentences.h"

/*
 * A subject is what a sentence is about, such as a run or a finding. It holds the values that fill
 * the blanks. If a key is set twice, the last value wins.
 */
struct subject {
    struct pool *pool;
    const struct diff *d;
    VEC(struct finding_value) values;
    size_t most_listed; /* A list with more items than this ends in "and 5 more". */
};

typedef VEC(struct subject) subject_list;

/*
 * Both functions return a subject with a value for the blank {measure}, and for {run} and
 * {baseline} unless the run is NO_INDEX. A finding's subject also has the finding's values.
 */
struct subject subject_of_run(struct pool *pool, const struct diff *d, size_t run);
struct subject subject_of_finding(struct pool *pool, const struct diff *d, const finding *found);

void subject_text(struct subject *subject, const char *key, const char *text);
void subject_number(struct subject *subject, const char *key, double number);

/*
 * Returns the phrase with its blanks filled, or NULL if it fails a requirement outside square
 * brackets. <ITEM> is filled from each of `count` subjects, and all other blanks from the first
 * subject, which must exist even if `count` is 0.
 */
const char *fill_phrase(const char *phrase, const struct subject *subjects, size_t count);

/* A table of phrases ends with an empty row, and keeps the rows of one kind together. */
struct phrase {
    const char *kind, *text;
};

/* Fills the first phrase of a kind whose requirements are met. Returns NULL if there is none. */
const char *fill_from_table(const struct phrase *table, const char *kind,
                            const struct subject *subjects, size_t count);
