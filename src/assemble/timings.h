/* Timings are runs that have a wall time and no functions: QaaS's, hyperfine's and perf stat's. */
#pragma once

#include "read/reading.h"

/* Adds a time to a command's timing, or to a new one if `run` is NULL. Returns its profile. */
struct profile *timing_add(struct reading *reading, struct run *run, struct span command,
                           double seconds);

/* Gives each profiled run the wall times of the timing of its name, which leaves the list. */
void timings_join(struct pool *scratch, run_list *runs);
