/*
 * Turns findings into sentences. Each kind of finding has a phrase, with blanks in braces:
 *
 *   {run}, {baseline}  the finding's run, and the run that it is compared with
 *   {list}             the `item` of each finding that has the same sentence: "a, b and c"
 *   {one|many}         the first if that list has one item, else the second
 *   {KEY}              the finding's value of that key, in a form that follows from how KEY ends:
 *                      function, _pct, _s, cost, delta (the last two in the comparison's unit)
 *
 * A part in square brackets is left out if the finding lacks one of its values.
 */
#pragma once

#include "report/sentences/story.h"

struct phrase {
    const char *kind;
    const char *sentence;
    const char *item; /* NULL stands for "{run}". */
    /* Chooses the sentence, where that depends on the values. NULL leaves it unsaid. */
    const char *(*choose)(struct pool *pool, const struct diff *d, const finding *found);
};

/* Each table ends with an empty row. Sentences are printed in the order of the rows. */
extern const struct phrase cause_phrases[], note_phrases[], remark_phrases[];

/* Imbalance is a cause where it explains a change, and otherwise may be a note. */
const char *choose_imbalance(struct pool *pool, const struct diff *d, const finding *found);

/*
 * Returns the notes. A cause goes under the explanation of its run, or is a note if the run has
 * none. A kind that has no phrase is skipped, as report/why/ words the causes of loops together.
 */
string_list word_findings(struct pool *pool, const struct diff *d, explanation_list *explanations);
