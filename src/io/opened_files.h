/* Lists the files that were read, so that no input counts twice and no output replaces one. */
#pragma once

#include "base/vec.h"

struct file_id {
    uint64_t device, inode;
};

struct opened_files {
    struct pool *pool;
    VEC(struct file_id) ids; /* A file may be listed several times. */
};

/* Starts a list of the files that are opened with `pool`, or with any pool that shares its root. */
struct opened_files *opened_files_start(struct pool *pool);
/*
 * Returns the list that was started in a pool's tree, or NULL. The list of an ovdiff_profiles' pool
 * has the files of all its inputs.
 */
struct opened_files *opened_files_of(struct pool *pool);
/* Adds an open regular file to the list that was started for a pool, if there is one. */
void opened_files_note(struct pool *pool, int descriptor);
