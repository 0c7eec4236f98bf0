/* Puts the readings of all inputs together: as runs, as repeats, or as parts of a sum. */
#pragma once

#include "io/opened_files.h"
#include "read/reading.h"

struct collection;

struct collection *collection_new(ovdiff_profiles *profiles, struct pool *scratch,
                                  const ovdiff_options *options);
/* Records the files of an input. Fails if an earlier input of that NAME= had the same ones. */
void collection_add_files(struct collection *collection, const struct opened_files *files,
                          const char *path, const char *name);
/* Takes what it needs out of the reading's pools. `name` is the input's NAME=, or NULL. */
void collection_add(struct collection *collection, struct reading *reading, const char *name);
void collection_finish(struct collection *collection);
