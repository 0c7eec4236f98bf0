/* Runs a few jobs side by side. */
#pragma once

#include <stddef.h>

#define MOST_THREADS 8

/* Returns the number of processors that this thread may use, up to MOST_THREADS. */
size_t threads_available(void);

/*
 * Calls `run` on each of up to MOST_THREADS jobs of `size` bytes, and waits for all. The first runs
 * on this thread, and so does any whose own cannot be started. `run` must catch its failures.
 */
void threads_run(void (*run)(void *job), void *jobs, size_t count, size_t size);
