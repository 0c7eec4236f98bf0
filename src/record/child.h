/*
 * Runs and times one execution of a shell command, with no terminal. The command's parent is a
 * small shell, the starter, which exchanges messages with ovdiff over a socket, the channel. The
 * starter holds the command back until ovdiff is ready, and reports its start and end. perf runs
 * the starter, so perf's own start and finish are not timed, and perf is never paused.
 */
#pragma once

#include "base/vec.h"
#include "record/processes.h"

#define PLAIN_SHELL "/bin/sh"

/* `tick` is called often during a wait. It may call pool_fail to end the recording. */
struct ticker {
    void (*tick)(void *context);
    void *context;
};

struct launch {
    struct ticker ticker;
    /* perf's command line goes up to "--", and is empty if the command is not to be recorded. */
    string_list perf;
    const char *shell; /* A shell may be followed by its options. NULL stands for PLAIN_SHELL. */
    const char *command;
    /* The standard input is an earlier child's output, or /dev/null if `input` is NULL. */
    const struct child *input;
};

/* Each message from the starter begins the next stage. CHILD_GONE follows the starter's exit. */
enum child_stage {
    CHILD_STARTING,
    CHILD_READY,
    CHILD_RUNNING,
    CHILD_ENDED, /* The command has ended, but the starter, and perf if any, still run. */
    CHILD_GONE
};

struct child {
    struct pool *pool; /* Freeing this pool ends every process that the child started. */
    struct ticker ticker;
    pid_t supervisor, starter;
    int channel, output, errors; /* The command's output and errors go to temporary files. */
    enum child_stage stage;
    bool lost_starter;    /* The starter is lost if it, or perf, exits before the command does. */
    const char *leftover; /* A leftover is the name of a process that outlived the command. */
    int status, perf_status;
    double seconds, cpu_seconds; /* The command's times leave out pauses from child_pause. */
    double resumed_at;
};

/* Returns the seconds on a clock that never jumps. */
double seconds_now(void);

struct child *child_start(struct pool *parent, const struct launch *launch);
/* Lets the child run until it has reached or passed `stage`. */
void child_advance(struct child *child, enum child_stage stage);
/* Starts a command, and waits until all of its processes are gone. */
struct child *child_run(struct pool *parent, const struct launch *launch);

/* Starts the command, or continues it after child_pause. */
void child_resume(struct child *child);
/* Waits up to `seconds` for a running command to end, and tells whether it has ended. */
bool child_wait(struct child *child, double seconds);
void child_pause(struct child *child);
/* Tells the starter to exit, so that perf completes its recording, and returns at once. */
void child_dismiss(struct child *child);

/* Works like any_descendant on the command's processes, without perf and the starter. */
bool child_any_process(const struct child *child, process_visitor *visit, void *context);

/* Returns "exited with status 3", or "was killed by signal 11 (Segmentation fault)". */
const char *status_text(struct pool *pool, int status);
