/* Finds the threads that did the work of a run. */
#pragma once

#include "model/profile.h"
#include "read/recording/processes.h"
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
