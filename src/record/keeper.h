/*
 * A keeper is a process that starts a program, and makes sure that nothing of it is left behind.
 * It adopts the program's orphans, so a new session or process group does not hide them. It ends
 * them all, stopped ones too, when the program ends, when it gets SIGTERM, or when ovdiff dies.
 */
#pragma once

#include <sys/types.h>

enum {
    CHANNEL_DESCRIPTOR = 9 /* This is the highest that every shell can name. */
};

/* The program gets these as its standard streams, and as CHANNEL_DESCRIPTOR. */
struct descriptors {
    int input, output, errors, channel;
};

/*
 * Returns the keeper, or -1 with errno set. `arguments` ends in NULL, and the program is looked up
 * in PATH. The keeper exits with the program's status as a shell would give it: 127 if it was not
 * found, and 128 + N if signal N killed it.
 */
pid_t keeper_start(const char *const *arguments, struct descriptors descriptors);
