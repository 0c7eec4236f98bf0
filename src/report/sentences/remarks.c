/* The sentences for what readers notice about an input. */
#include "report/sentences/phrases.h"

const struct phrase remark_phrases[] = {
    /* Recording a command. */

    /* perf.data. */

    /* perf's text. */

    /* MAQAO, and timings. */

    /* Other profilers. */
    {.kind = "gprof_start_up",
     .sentence = "gprof charges {list} to start-up code such as frame_dummy. That time belongs to "
                 "functions whose symbols it skipped, such as clones.",
     .item = "{share_pct} of {run}"},
    {0},
};
