/* Sets the builds up, measures them in rounds until the answer is precise, and reads the result. */
#pragma once

#include "options/options.h"
#include "record/store.h"

#include <signal.h>

struct record_request {
    const char *const *commands;
    size_t count;
    const ovdiff_options *options;
    ovdiff_record_progress *progress;
    void *progress_context;
};

/* `held` are the signals that the caller holds. The result is the caller's to free. */
ovdiff_profiles *record_builds(struct pool *pool, const struct record_request *request,
                               struct store *store, const sigset_t *held);
