/* Declares the rules that name the causes of a change in a loop. */
#pragma once

#include "compare/findings/finders.h"

/* Adds a cause with the reason's function and source, and the values that follow its kind. */
#define ADD_REASON_CAUSE(s, reason, kind, ...)                                                     \
    ADD_FINDING(s, &(reason)->causes, kind, text_value("function", (reason)->function->label),     \
                text_value("source", reason_source((s).pool, reason)), __VA_ARGS__)

/* Spells where the hotspot is in the run, or else in the baseline. Returns NULL if not known. */
const char *reason_source(struct pool *pool, const struct reason *reason);

/* Tells whether the hotspot's change is larger than the noise of its runs. */
bool reason_is_clear(struct search s, const struct reason *reason);

/*
 * Adds the causes that the loop's code and threads show. A difference counts only if the better
 * code is clearly the faster, because better vectors often gain nothing where memory is the limit.
 */
void find_code_causes(struct search s, struct reason *reason);
