/* How to call perf record on this machine. */
#pragma once

#include "options/options.h"
#include "record/child.h"

struct perf {
    const char *event;
    bool records_stacks;
    bool fills_cache; /* perf copies the programs to ~/.debug, so that names outlive a rebuild. */
    /* These two make perf end sooner, but older versions lack them. */
    bool maps_build_ids, skips_bpf_events;
};

/*
 * Returns settings with which perf could record into `path`. Unless the options name an event, it
 * takes the first that the machine has. If nothing works, it fails with what the user can do.
 */
struct perf perf_probe(struct pool *pool, const ovdiff_options *options, const char *path,
                       struct watcher watcher);
/* Returns the words that go before a command, for one of `at_once` perfs that run together. */
string_list perf_arguments(struct pool *pool, const struct perf *perf, const char *path,
                           size_t at_once);
/* Waits until the child's perf has completed its recording, and fails if it has not. */
void perf_finish(struct child *child, const char *path);
