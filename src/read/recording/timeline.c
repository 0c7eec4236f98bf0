/*
 * Works out which part of the wall time falls to each sample. Threads that run at the same time
 * share the wall time, so a second of work on each of four threads costs a quarter of a second
 * each.
 */
#include "read/recording/recording.h"

/*
 * A timeline's slices start at 2^20 ns, about 1 ms. They are doubled whenever the run, or one
 * sample, would span too many slices.
 */
enum {
    NARROWEST_SHIFT = 20,
    MOST_SLICES = 1 << 17,
    MOST_SLICES_A_SAMPLE = 8
};

static uint64_t slices_between(const struct timeline *timeline, struct time_range range)
{
    return (range.end >> timeline->shift) - (range.start >> timeline->shift);
}

static double time_in_slice(const struct timeline *timeline, uint64_t slice,
                            struct time_range range)
{
    uint64_t start = at_least(range.start, slice << timeline->shift);
    uint64_t end =
        slice < range.end >> timeline->shift ? (slice + 1) << timeline->shift : range.end;
    return end > start ? (double)(end - start) : 0;
}

static void widen(struct pool *pool, struct timeline *timeline)
{
    double *wider = POOL_ARRAY(pool, double, MOST_SLICES);
    for (uint64_t slice = timeline->covered.start >> timeline->shift;
         slice <= timeline->covered.end >> timeline->shift; slice++)
        wider[slice / 2 % MOST_SLICES] += timeline->running[slice % MOST_SLICES];
    timeline->running = wider;
    timeline->shift++;
}

void timeline_add(struct pool *pool, struct timeline *timeline, struct time_range ran)
{
    if (!timeline->running)
        *timeline = (struct timeline){
            POOL_ARRAY(pool, double, MOST_SLICES), {ran.end, ran.end}, NARROWEST_SHIFT};
    struct time_range covered = {at_most(timeline->covered.start, ran.start),
                                 at_least(timeline->covered.end, ran.end)};
    while (slices_between(timeline, ran) >= MOST_SLICES_A_SAMPLE ||
           slices_between(timeline, covered) >= MOST_SLICES)
        widen(pool, timeline);
    timeline->covered = covered;
    for (uint64_t slice = ran.start >> timeline->shift; slice <= ran.end >> timeline->shift;
         slice++)
        timeline->running[slice % MOST_SLICES] += time_in_slice(timeline, slice, ran);
}

double timeline_share(const struct timeline *timeline, struct time_range ran,
                      struct time_range whole)
{
    ran.start = at_least(at_least(ran.start, whole.start), timeline->covered.start);
    ran.end = at_most(at_most(ran.end, whole.end), timeline->covered.end);
    if (ran.start >= ran.end)
        return 0;
    double share = 0;
    for (uint64_t slice = ran.start >> timeline->shift; slice <= ran.end >> timeline->shift;
         slice++) {
        double running = timeline->running[slice % MOST_SLICES];
        double width = time_in_slice(timeline, slice, whole);
        double own = time_in_slice(timeline, slice, ran);
        share += running > width ? own * width / running : own;
    }
    return share / 1e9;
}
