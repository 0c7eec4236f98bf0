/*
 * --record holds a command back while perf starts, and pauses it in lockstep, so the records alone
 * do not give its wall time. A stamp at the end of the file does. perf ignores the stamp.
 */
#pragma once

#include "model/profile.h"

struct stamp {
    uint64_t recording; /* A random number identifies the --record job that made the file. */
    uint64_t round;
    double seconds;
};

void stamp_append(struct pool *pool, const char *path, const struct stamp *stamp);
/* Reads the stamp at the end of an open file of `size` bytes. Returns false if there is none. */
bool stamp_read(int file, uint64_t size, struct stamp *stamp);
/* Sets the profile's round, and also its wall time if `has_wall_time` is true. */
void stamp_describe(const struct stamp *stamp, struct profile *profile, bool has_wall_time);
