/*
 * In lockstep the builds of a round take turns in short slices, so that all meet the same noise.
 * That mistimes a program which makes progress while it is paused, so this also tells which do.
 */
#pragma once

#include "record/child.h"

/*
 * Waits for the end of a command that runs alone. Returns why lockstep would mistime it, as words
 * that follow its name, or NULL if nothing shows that it would.
 */
const char *lockstep_watch(struct pool *pool, struct child *child);

/*
 * Returns the length of a build's slices, among builds that take `mean_seconds` on average. It is
 * infinite if they are too short to be divided.
 */
double lockstep_slice(double own_seconds, double mean_seconds);

/* Runs a command for one slice, and pauses it unless it has ended. Tells whether it has. */
bool lockstep_run_slice(struct child *child, double seconds);
