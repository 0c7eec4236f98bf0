/* Reads the rows that one function has in one run of ovdiff's JSON. */
#pragma once

#include "read/saved/values.h"

struct saved_cells;

struct saved_cells *saved_cells_new(struct reading *reading, struct input *input);

/* Takes the next value of the stream. Returns whether it had places. */
bool saved_cells_read(struct saved_cells *cells, struct json_stream *stream, size_t run);

/* Returns the profile of a repeat, and adds it if the run has too few. */
struct profile *saved_repeat(struct reading *reading, size_t run, size_t repeat);

/* Returns the place of `whole` that the object describes, or `whole` if it describes none. */
uint32_t saved_place(struct saved_cells *cells, const json_t *object, uint32_t whole);

/* Reads the next entry of "loops". Its context is a struct saved_cells. */
void saved_loop_read(struct json_stream *stream, const char *key, void *context);
/* Fails if a place has named a loop that the whole document does not list. */
void saved_loops_check(const struct saved_cells *cells);
