/* What must be known about a shell command before it is run. */
#pragma once

#include "record/child.h"

#define SHELL_PATH "/bin/sh"

/* The simple commands of a command line. Compound ones, such as loops, are not understood. */
struct shell_syntax {
    string_list words; /* They lack their quotes. Assignments and redirections are left out. */
    bool has_pipeline;
    bool only_assigns; /* It, or a stage of its pipeline, sets a variable and runs nothing. */
};

struct shell_syntax shell_scan(struct pool *pool, const char *command);

/*
 * Returns a shell and its options under which a pipeline fails if any of its commands does. It
 * fails if the machine has no such shell.
 */
string_list shell_with_pipefail(struct pool *pool, struct watcher watcher);
