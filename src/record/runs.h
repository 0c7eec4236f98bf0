/* Turns the builds, as far as they have been measured, into runs. */
#pragma once

#include "record/builds.h"

/* Returns runs that have each repeat's wall time and no rows, which takes no reading. */
const ovdiff_profiles *runs_from_times(struct pool *pool, const build_list *builds);
/* Reads the recordings. The result is the caller's to free; no pool owns it. */
ovdiff_profiles *runs_from_recordings(struct pool *pool, const build_list *builds,
                                      const ovdiff_options *options);
