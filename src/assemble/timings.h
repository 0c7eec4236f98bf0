/* Timings are runs that have wall times and no functions: QaaS's, hyperfine's and perf stat's. */
#pragma once

#include "model/runs.h"

/*
 * Gives each profiled run the wall times of the timing that has its name. No timing is lost: it
 * joins a run, stays a run of its own, or is named in a remark as left out.
 */
void timings_join(struct pool *scratch, run_list *runs);
/* Labels a timing that is all of its input as a profile would be, unless its command says more. */
void timings_name_lone(struct pool *scratch, run_list *runs);
