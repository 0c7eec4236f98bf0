/* The sentences for the causes of a change, other than those in a loop's code. */
#include "report/sentences/phrases.h"

static bool is_plain_name(const char *name)
{
    return span_all(span_of(name), is_word) && strlen(name) < 40;
}

/* The option is spelt out only where it can be pasted into a shell. */
static const char *choose_inlining(struct pool *pool, const struct diff *d, const finding *found)
{
    (void)d;
    bool can_paste = is_plain_name(finding_text(found, "function")) &&
                     is_plain_name(finding_text(found, "from_function"));
    return pool_printf(pool,
                       "In {list}, time has moved from {from_function} to {function}. Inlining is "
                       "the likely cause; %s counts them as one.",
                       can_paste ? "--alias '^{function}$={from_function}'" : "an --alias");
}

const struct phrase cause_phrases[] = {
    {.kind = "inlining", .choose = choose_inlining},
    {0},
};
