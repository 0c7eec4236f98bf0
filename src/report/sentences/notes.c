/* The sentences for the notes that compare/findings/ finds. */
#include "report/sentences/phrases.h"

const struct phrase note_phrases[] = {
    /* What the builds printed. */

    /* Scaling. */

    /* What the totals hide. */
    {.kind = "flipped_order",
     .sentence = "{run} has less profiled time than {other_run} ({cost} against {other_cost}) but "
                 "is the slower one: {outside_cost} of its wall time is outside the profile, as "
                 "when a program sleeps or waits for input and output."},
    {0},
};
