/* Lists, inspects and ends the processes that a command starts, through Linux's /proc. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum {
    MOST_PROCESSES = 8192,
    CHANNEL_DESCRIPTOR = 9 /* Not every shell can name a higher file descriptor. */
};

/* The list has a fixed size because the supervisor, as the child of a fork, must not allocate. */
struct pid_list {
    size_t count;
    pid_t at[MOST_PROCESSES];
};

/* Some kernels are built without the lists of children. No process seems to have a child there. */
bool kernel_lists_children(void);
/* Appends the children of a process, oldest first. */
void processes_add_children(struct pid_list *list, pid_t parent);
/* Appends all descendants of the processes in the list, each one after its parent. */
void processes_add_descendants(struct pid_list *list);
/* Returns the number of processes that the signal reached. */
size_t processes_signal(const struct pid_list *list, int signal);

/* Tells whether any thread of the process is on a processor, or is waiting for one. */
bool process_is_running(pid_t process);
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
