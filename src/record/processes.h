/* Walks a tree of processes through /proc. All of it is safe to call in the child of a fork. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Whether the kernel lists the children of a process. If not, the walk finds none. */
bool processes_are_listed(void);

/* Returns true to end the walk. */
typedef bool process_visitor(pid_t process, void *context);

/* Visits all that descend from `root`, each before its children. Tells whether a visitor ended it.
 */
bool processes_below(pid_t root, process_visitor *visit, void *context);

/* Whether any thread of the process is on a processor, or is waiting for one. */
bool process_is_running(pid_t process);

/* Reads the start of /proc/PROCESS/NAME as a string, which is empty if the process is gone. */
void process_read(pid_t process, const char *name, char *text, size_t size);
