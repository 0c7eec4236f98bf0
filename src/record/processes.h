/* Lists, inspects and ends the processes that a command starts, through Linux's /proc. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* The channel is the socket to ovdiff. Some shells cannot redirect to a descriptor above 9. */
#define CHANNEL_DESCRIPTOR 9
#define PROCESS_NAME_SIZE 32

/* Some kernels are built without /proc's lists of children, so no descendant can be found. */
bool kernel_lists_children(void);

typedef bool process_visitor(pid_t process, void *context);

/*
 * Calls `visit` for the descendants of `root`, depth first and oldest first, and tells whether a
 * call returned true, which ends the walk. Unless `after` is 0, the calls start only once the walk
 * has passed that process.
 */
bool any_descendant(pid_t root, pid_t after, process_visitor *visit, void *context);
/* Signals the processes that any_descendant would visit, and returns how many it reached. */
size_t signal_descendants(pid_t root, pid_t after, int signal);

/* Tells whether any thread of the process is on a processor, or is waiting for one. */
process_visitor process_is_running;
/* Reads the start of a process's file in /proc, such as "stat". A process that is gone gives "". */
void process_read(pid_t process, const char *name, char *text, size_t size);

/*
 * Starts a supervisor: a process that runs a program, adopts the program's orphans, and ends them
 * all when the program exits, when the supervisor gets SIGTERM, or when ovdiff dies. The program
 * gets the four `files` as its standard input, output and error, and as CHANNEL_DESCRIPTOR. The
 * supervisor exits with the program's shell_status. Returns the supervisor's process ID, or -1 with
 * errno set.
 */
pid_t supervisor_start(const char *const *arguments, const int files[4]);

/* Turns a status from waitpid into the one that a shell gives, which is 128 + N after signal N. */
int shell_status(int wait_status);
