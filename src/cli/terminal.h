/* What depends on the terminal: the report's width and colour, and the line of progress. */
#pragma once

#include "cli/arguments.h"

#include <time.h>

/* Sets the width and colour for standard output. */
bool terminal_configure(const struct command *command, ovdiff_error *error);

/* The line is drawn on standard error, and only if that is a terminal. */
struct progress {
    bool on_terminal;
    struct timespec start;
    /* The line was drawn this many tenths of a second after the start, or never if 0. */
    long shown_at;
};

/* From now on reading shows its progress, once it has taken a while. */
void progress_start(struct progress *progress, ovdiff_options *options);
/* This is for ovdiff_record, with the progress as its context. It also prints the messages. */
bool progress_show_recording(const ovdiff_record_status *status, void *context);
void progress_clear(const struct progress *progress);
