/* Sets the builds up, measures them in rounds until the answer is precise, and reads the result. */
#pragma once

#include "options/options.h"
#include "record/files.h"

#include <signal.h>

struct record_request {
    const char *const *commands;
    size_t count;
    const ovdiff_options *options;
    ovdiff_record_progress *progress;
    void *progress_context;
};

/*
 * Records into a directory from directory_create. `held` is what signals_hold returned. The caller
 * must free the result.
 */
ovdiff_profiles *record_builds(struct pool *pool, const struct record_request *request,
                               const char *directory, const sigset_t *held);
