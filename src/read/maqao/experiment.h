/* An experiment directory: shared/lprof*_run_N holds a profile, and shared/run_N its totals. */
#pragma once

#include "read/reading.h"

/* These take the experiment directory, its shared directory, or one lprof directory in that. */
bool experiment_exists(struct pool *pool, const char *directory);
void experiment_read(struct reading *reading, const char *directory);
