/* The files of --record: the directory that recordings go to, and what programs print. */
#pragma once

#include "base/map.h"

#include <sys/types.h>

/*
 * Creates the directory for the recordings, which is `keep`, or a temporary one if that is NULL.
 * What this call creates is removed with the pool, if it is empty by then.
 */
const char *directory_create(struct pool *pool, const char *keep);
/* Tells whether --keep may write a file of that name: the result, a recording or a build's output.
 */
bool is_kept_file_name(struct span name);
/* Tells whether a path is in the directory of the recordings, and has such a name. */
bool is_kept_file(struct pool *pool, const char *directory, const char *path);
/* Copies an open file to a path under --keep. */
void file_keep_copy(struct pool *pool, int file, const char *path);
void file_remove_with_pool(struct pool *pool, const char *path);

/* Opens a file for reading until the pool is freed, or returns -1. */
int file_open(struct pool *pool, const char *path);
/* Opens a nameless file in TMPDIR for reading and appending, until the pool is freed. */
int file_open_temporary(struct pool *pool);

/* Reads up to `most` bytes, and ends them with a NUL. A negative offset counts from the end. */
struct span file_read(struct pool *pool, int file, off_t offset, size_t most);
/* Hashes a file from the offset to its end. */
uint64_t file_hash(int file, off_t offset);
