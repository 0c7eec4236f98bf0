/* Runs a few jobs in parallel, each on its own thread. */
#pragma once

#include <stddef.h>

#define MOST_THREADS 8

/* Returns the number of processors that this thread may use, up to MOST_THREADS. */
size_t threads_available(void);

/*
 * Calls `run` in parallel on each item of an array of up to MOST_THREADS jobs, and waits for all.
 * The first job, and any whose thread cannot be started, runs on the caller's thread. `run` must
 * catch its own failures.
 */
void threads_run(void (*run)(void *job), void *jobs, size_t count, size_t size);
