/* Joins and splits paths, and looks for files in directories. */
#pragma once

#include "base/span.h"
#include "base/vec.h"

/* Errors and reports use this name for standard input, which the user gives as "-". */
#define STANDARD_INPUT "stdin"

bool path_is_directory(const char *path);
const char *path_join(struct pool *pool, const char *directory, const char *name);
/* Returns the path of NAME or NAME.gz in a directory, or NULL. The directory may be NULL too. */
const char *path_find(struct pool *pool, const char *directory, const char *name);
/* Returns the directory that holds the path, spelt as the user typed it where possible. */
const char *path_parent(struct pool *pool, const char *path);
/* Returns the directory of a regular file, or NULL for standard input or any other path. */
const char *path_directory_of_file(struct pool *pool, const char *path);
/* Resolves a path that ends in "." or "..", so that its last component is a real name. */
const char *path_resolve_dots(struct pool *pool, const char *path);
/* Lists a directory without its hidden files, and in an order that has run2 before run10. */
string_list path_list(struct pool *pool, const char *directory);
