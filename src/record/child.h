/*
 * One execution of a shell command, with no terminal. A small shell, the gate, holds the command
 * back until it is resumed, and tells when it starts and ends. So perf can start and finish around
 * the gate while nothing is being timed, and the command can be paused without pausing perf.
 */
#pragma once

#include "base/span.h"
#include "base/vec.h"
#include "record/processes.h"

/* Its `tick` is called often during every wait. If that fails, all children are ended. */
struct watcher {
    void (*tick)(void *context);
    void *context;
};

struct launch {
    string_list wrapper; /* This is perf with its arguments, if the command is to be recorded. */
    string_list shell;   /* This is the shell with its options. If it is empty, /bin/sh is used. */
    const char *command;
    const struct child *input; /* Its output becomes the standard input, which else is empty. */
    struct watcher watcher;
};

struct child {
    struct pool *pool; /* Freeing it ends all that the child started. */
    struct watcher watcher;
    pid_t keeper, gate;
    int input, output, errors; /* The last two are temporary files that have no name. */
    int channel[2];            /* A socket, whose second end is the gate's. */
    bool has_started, has_ended;
    bool lost_gate;       /* perf or the gate ended before the command did. */
    const char *leftover; /* This names a process that the command left running. */
    int status;           /* A shell's status: 128 + N means that signal N killed it. */
    double seconds;       /* The time for which it was paused does not count. */
    double cpu_seconds;
    double resumed_at;
};

/* Returns seconds on a clock that never jumps. */
double seconds_now(void);

struct child *child_start(struct pool *parent, const struct launch *launch);
/* Waits until the command is ready to start. Returns false if perf has ended instead. */
bool child_await_gate(struct child *child);
/* Starts the command, or continues it after a pause. */
void child_resume(struct child *child);
/* Waits until the command has ended, or for at most that long. Tells whether it has ended. */
bool child_wait(struct child *child, double seconds);
/* Stops every process of the command. */
void child_pause(struct child *child);
/* Lets the gate exit, so that perf completes its recording. child_finish waits for that. */
void child_dismiss(struct child *child);
/* Returns the status of perf, or of the gate if there is no perf. */
int child_finish(struct child *child);

/* Starts a command and waits for its end. */
struct child *child_run(struct pool *parent, const struct launch *launch);

/* Visits the processes of the command, orphans included. Tells whether a visitor ended the walk. */
bool child_visit(const struct child *child, process_visitor *visit, void *context);
/* Whether any thread of the command is running, as opposed to sleeping or waiting for I/O. */
bool child_is_running(const struct child *child);

/* Reads up to `most` bytes of one of its files into `pool`. A negative offset counts from the end.
 */
struct span child_read(struct pool *pool, int file, off_t offset, size_t most);
/* Returns "exited with status 3", or "was killed by signal 11 (Segmentation fault)". */
const char *status_text(struct pool *pool, int status);
