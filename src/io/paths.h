/* Finds files near other files. */
#pragma once

#include "base/span.h"
#include "base/vec.h"

#define STANDARD_INPUT "stdin"

bool path_is_directory(const char *path);
const char *path_join(struct pool *pool, const char *directory, const char *name);
/* The path of a regular file in the directory, gzipped or not; NULL if it has none. */
const char *path_find(struct pool *pool, const char *directory, const char *name);
/* The directory that holds a file or directory, as short as it was typed where that is possible. */
const char *path_parent(struct pool *pool, const char *path);
/* The directory of a regular file; NULL for a pipe. */
const char *path_directory_of_file(struct pool *pool, const char *path);
/* The path with "." and ".." at its end resolved, so that its last component names it. */
const char *path_named(struct pool *pool, const char *path);
/* The names in a directory, but hidden ones, with numbers in their natural order. */
string_list path_list(struct pool *pool, const char *directory);
