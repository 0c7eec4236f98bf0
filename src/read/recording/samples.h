/* Decodes samples, and works out how much each weighs and how long it stands for. */
#pragma once

#include "read/recording/recording.h"

struct perf_sample {
    const struct event *event;
    uint32_t process, thread;
    uint16_t mode; /* It is PERF_RECORD_MISC_KERNEL, PERF_RECORD_MISC_USER or the like. */
    uint64_t address;
    uint64_t time;   /* It is in nanoseconds, or counts records if the samples have no time. */
    uint64_t period; /* It is 0 if it is not known. */
    uint64_t
        running; /* The thread ran for this many nanoseconds before `time`, if that is known. */
    struct span callchain, user_registers, user_stack;
};

typedef void sample_visitor(void *context, const struct perf_sample *sample);

/* The state of one walk over the records. The caller sets the first three fields. */
struct sampler {
    struct recording *recording;
    sample_visitor *visit;
    void *context;
    uint64_t record_count, samples_without_event;
    VEC(double) cycles_per_nanosecond; /* There is one estimate for each event. */
    struct map latest_by_key;
    VEC(uint64_t) latest;
};

/* Takes the next record, and visits it if it is a sample: once for each member of a group. */
void sampler_take(struct sampler *sampler, const struct record *record);
/* Returns the time of the record that was taken last, which must not be a sample. */
uint64_t sampler_time_of(const struct sampler *sampler, const struct record *record);

/* Returns whether the event ticks all the while a thread runs, as a clock or cycles do. */
bool event_follows_time(const struct event *event);
bool event_has_period(const struct event *event);
