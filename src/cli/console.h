/* What depends on the terminal: its width, colour, and a line of progress. */
#pragma once

#include "cli/arguments.h"

#include <time.h>

bool console_configure(const struct command *command, ovdiff_error *error);

struct progress {
    struct timespec start;
    long shown_at; /* in tenths of a second since the start; 0 if nothing is shown */
};

/* Shows progress if standard error is a terminal and reading takes a while. */
void progress_start(struct progress *progress, ovdiff_options *options);
void progress_clear(const struct progress *progress);
