/* The first walk over the records finds all that must be known before a sample can be counted. */
#pragma once

#include "read/recording/images.h"
#include "read/recording/samples.h"
#include "read/recording/threads.h"

struct survey {
    struct recording *recording;
    struct images images;
    struct processes processes;
    struct threads threads;
    VEC(struct timeline *)
    timelines;                 /* Each event that follows time has one; the others have NULL. */
    struct time_range sampled; /* It runs from the first sample to the last. */
    double samples, lost_samples;
    double running_seconds; /* count_samples adds up the threads' time, by the profile's event. */
    bool has_times, has_hardware_trace, has_deferred_stacks, is_throttled, is_overwritten;

    /* This is the kernel's short name for the command, or NULL if its start was not recorded. */
    const char *command;
    const char *unsampled_program; /* The kernel stopped perf from following this one. */
    bool has_wall_time, stopped_early;
    struct time_range life; /* It runs from the command's start to the last exit. */
};

struct survey *survey_take(struct recording *recording);
/* The second walk charges each sample to its place, and returns the profile of the run it adds. */
struct profile *count_samples(struct survey *survey);

static inline struct time_range sample_interval(const struct perf_sample *sample)
{
    return (struct time_range){sample->time - sample->running, sample->time};
}
