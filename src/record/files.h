/* Manages the files of --record: the directory for recordings, and the programs' output. */
#pragma once

#include "base/map.h"

#include <sys/types.h>

/*
 * Creates the directory for the recordings, which is `keep`, or a temporary one if that is NULL.
 * What this call creates is removed with the pool, if it is empty by then.
 */
const char *directory_create(struct pool *pool, const char *keep);
/* Tells whether a name is like those of --keep's own files: ovdiff.json, *.N.data or *.stdout. */
bool is_kept_file_name(struct span name);
/* Tells whether `path` is in `directory`, and has a name that --keep's own files could have. */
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
