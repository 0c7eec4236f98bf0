/*
 * Shares wall time among samples. Time is split into short slices, and the threads that ran in a
 * slice share it. So a second of serial work costs a second, and one on each of four threads costs
 * a quarter each.
 */
#pragma once

#include "base/vec.h"

/* Times are in nanoseconds. A zeroed timeline is empty. */
struct timeline {
    VEC(double) running; /* For each slice, this is the sum of the threads' time in it. */
    uint64_t first;      /* Slices are numbered from time 0, and `running` starts at this one. */
    unsigned doublings;  /* The slices have been widened this many times. */
};

struct time_range {
    uint64_t start, end;
};

static inline double interval_seconds(struct time_range interval)
{
    return (double)(interval.end - interval.start) / 1e9;
}

static inline void time_range_include(struct time_range *range, uint64_t time)
{
    range->start = time < range->start ? time : range->start;
    range->end = time > range->end ? time : range->end;
}

void timeline_add(struct pool *pool, struct timeline *timeline, struct time_range ran);
/* Returns the seconds of wall time, within `whole`, that fall to an interval that was added. */
double timeline_share(const struct timeline *timeline, struct time_range ran,
                      struct time_range whole);
