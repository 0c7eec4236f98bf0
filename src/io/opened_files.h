/* The regular files that were read, so that none counts twice and no output replaces one. */
#pragma once

#include "base/vec.h"

struct file_id {
    uint64_t device, inode;
};

struct opened_files {
    struct pool *pool;
    VEC(struct file_id) ids; /* A file may be listed several times. */
};

/* Starts a list for the tree of `pool`. */
struct opened_files *opened_files_start(struct pool *pool);
/* Returns the list of the pool's tree, or NULL. For profiles->pool it has every input's files. */
struct opened_files *opened_files_of(struct pool *pool);
/* Adds a file to the list of the tree, if that has one. */
void opened_files_note(struct pool *pool, int descriptor);
