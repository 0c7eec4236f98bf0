/* Finds the threads that did the work of a run, and how long the busiest spent in each function. */
#pragma once

#include "read/recording/processes.h"
#include "read/recording/samples.h"
#include "read/recording/timeline.h"

struct thread {
    uint32_t process, id;
    double samples;
    struct time_range sampled;
    bool is_worker;
};

/* The caller sets `pool` and zeroes the rest. */
struct threads {
    struct pool *pool;
    VEC(struct thread) list;
    struct map by_id;
    uint32_t latest; /* This is the index of the thread that was asked for last. */
};

void threads_add_sample(struct threads *threads, uint32_t process, uint32_t id, uint64_t time);
/* It must be called after the last sample. */
void threads_find_workers(struct threads *threads, const struct processes *processes);
/* Gives the profile its numbers of threads and processes. */
void threads_describe(const struct threads *threads, struct profile *profile);

/* What each thread cost in each symbol or place, by one family of events. A zeroed one is empty. */
struct thread_costs {
    VEC(struct thread_cost) list;
    struct map by_key;
    double samples, weight, seconds; /* These are the sums over all threads. */
};

void thread_costs_add(struct thread_costs *costs, struct threads *threads,
                      const struct perf_sample *sample, uint32_t symbol, double weight);
/* Gives each row of the profile its busiest thread's time, and its number of threads. */
void thread_costs_describe(struct thread_costs *costs, const struct threads *threads,
                           const struct symbols *symbols, struct profile *profile);
