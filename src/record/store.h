/* The directory that recordings go to: the user's, or a temporary one that goes with the pool. */
#pragma once

#include "base/vec.h"

struct store;

/* `keep` is the user's directory, or NULL. It is created, and removed again if it stays empty. */
struct store *store_open(struct pool *pool, const char *keep);
/* Gives the builds their file names. It fails if the directory already has such files. */
void store_name_builds(struct store *store, const string_list *names);
/* Whether the store may come to write a file of that name in that directory. */
bool store_claims(const struct store *store, const char *directory, const char *name);

/* Returns the path for a build's repeat. The file is removed in the end, unless it is accepted. */
const char *store_begin(struct store *store, size_t build, size_t repeat);
void store_accept(struct store *store, const char *path);
/* Copies the file that holds a build's standard output, if the directory is the user's. */
void store_keep_output(struct store *store, size_t build, int file);

/* Opens a file that has no name, in TMPDIR, for reading and appending. */
int open_scratch_file(struct pool *pool);
