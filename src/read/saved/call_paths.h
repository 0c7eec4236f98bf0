/* Reads the "call_paths" of ovdiff's JSON. */
#pragma once

#include "read/saved/cells.h"

struct saved_paths;

/* Reads the member's value. Its keys, and the runs that it names, can come in any order. */
struct saved_paths *saved_paths_read(struct reading *reading, struct input *input,
                                     struct saved_cells *cells, struct json_stream *stream);

/* Gives each profile its tree, once all is read. `runs_by_name` has indices into reading->runs. */
void saved_paths_attach(const struct saved_paths *paths, const struct map *runs_by_name);
