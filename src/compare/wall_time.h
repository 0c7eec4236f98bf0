/* Works out how much of the time on the clock falls to each row, and how much to none. */
#pragma once

#include "model/runs.h"

/* Copies the runs, and gives each row that has no measured wall time its share of `clock`. */
const struct run *with_wall_times(struct pool *pool, const struct run *runs, size_t count,
                                  enum figure clock);

/* Returns the part of a run's time on the clock that its profile covers, listed or not. */
double covered_time(const struct run *run, enum metric cost);
