#include "read/recording/timeline.h"

/* A slice starts at about a millisecond, and widens to keep within the other two limits. */
enum {
    NARROWEST_SHIFT = 20,
    MOST_SLICES = 1 << 17,
    MOST_SLICES_A_SAMPLE = 8
};

static uint64_t slice_at(const struct timeline *timeline, uint64_t time)
{
    return time >> (NARROWEST_SHIFT + timeline->doublings);
}

static struct time_range part_in_slice(const struct timeline *timeline, uint64_t slice,
                                       struct time_range interval)
{
    unsigned shift = NARROWEST_SHIFT + timeline->doublings;
    return (struct time_range){
        slice > slice_at(timeline, interval.start) ? slice << shift : interval.start,
        slice < slice_at(timeline, interval.end) ? (slice + 1) << shift : interval.end};
}

static double length_of(struct time_range interval)
{
    return interval.end > interval.start ? (double)(interval.end - interval.start) : 0;
}

static void widen(struct timeline *timeline)
{
    size_t count = 0;
    for (size_t i = 0; i < timeline->running.count; i++) {
        double running = timeline->running.at[i];
        timeline->running.at[i] = 0;
        count = (i + timeline->first % 2) / 2 + 1;
        timeline->running.at[count - 1] += running;
    }
    timeline->running.count = count;
    timeline->first /= 2;
    timeline->doublings++;
}

static bool fits(const struct timeline *timeline, struct time_range ran)
{
    uint64_t start = slice_at(timeline, ran.start), end = slice_at(timeline, ran.end);
    uint64_t last = timeline->first + timeline->running.count;
    return end - start < MOST_SLICES_A_SAMPLE &&
           (end > last ? end : last) - (start < timeline->first ? start : timeline->first) <
               MOST_SLICES;
}

/* At least doubles the slices, so that samples in reverse order take no quadratic time. */
static void extend_backwards(struct pool *pool, struct timeline *timeline, uint64_t slice)
{
    size_t count = timeline->running.count, added = timeline->first - slice;
    added += count < slice ? count : slice;
    VEC_EXTEND(pool, timeline->running, count + added);
    memmove(timeline->running.at + added, timeline->running.at, count * sizeof(double));
    memset(timeline->running.at, 0, added * sizeof(double));
    timeline->first -= added;
}

void timeline_add(struct pool *pool, struct timeline *timeline, struct time_range ran)
{
    if (!timeline->running.count)
        timeline->first = slice_at(timeline, ran.start);
    while (!fits(timeline, ran))
        widen(timeline);
    uint64_t start = slice_at(timeline, ran.start), end = slice_at(timeline, ran.end);
    if (start < timeline->first)
        extend_backwards(pool, timeline, start);
    VEC_EXTEND(pool, timeline->running, end - timeline->first + 1);
    for (uint64_t slice = start; slice <= end; slice++)
        timeline->running.at[slice - timeline->first] +=
            length_of(part_in_slice(timeline, slice, ran));
}

double timeline_share(const struct timeline *timeline, struct time_range ran,
                      struct time_range whole)
{
    ran.start = ran.start > whole.start ? ran.start : whole.start;
    ran.end = ran.end < whole.end ? ran.end : whole.end;
    double share = 0;
    for (uint64_t slice = slice_at(timeline, ran.start);
         slice <= slice_at(timeline, ran.end) && slice - timeline->first < timeline->running.count;
         slice++) {
        double running = timeline->running.at[slice - timeline->first];
        double width = length_of(part_in_slice(timeline, slice, whole));
        double own = length_of(part_in_slice(timeline, slice, ran));
        share += running > width ? own * width / running : own;
    }
    return share / 1e9;
}
