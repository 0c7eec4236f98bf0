/* Declares what the files that read a saved result share. */
#pragma once

#include "base/limits.h"
#include "io/json_stream.h"
#include "read/reading.h"

struct saved {
    struct reading *reading;
    struct input *input;
    struct json_stream *stream;
    struct pool *pool;
    bool has_format, has_version, has_functions, has_places, is_complete;
    const char *baseline, *failed_baseline, *scale;
    const char *by; /* The parameters of --by are joined by commas, as that option takes them. */

    struct map runs_by_name;
    VEC(struct listed_run) runs;
    size_t listed_runs;
    /*
     * A place may refer to an entry of "loops" before that entry is read, so a loop is allocated at
     * its first mention and filled in later.
     */
    VEC(struct loop *) loops;
    size_t loops_read;
    VEC(struct series) series;
    VEC(struct tree) trees;
    id_list frames; /* frames.at[i] is the symbol of entry i in the "frames" of "call_paths". */

    /* The remaining members describe the cell that is being read. */
    json_t *symbols, *places;
    id_list symbol_ids;
    VEC(struct inlined_call) calls;
};

/*
 * These three functions read a member of an object. A value of the wrong type is an error, as is a
 * negative one for saved_number. Null or a missing key gives an empty text, or NaN.
 */
struct span saved_text(const struct saved *saved, const json_t *object, const char *key);
double saved_signed_number(const struct saved *saved, const json_t *object, const char *key);
double saved_number(const struct saved *saved, const json_t *object, const char *key);

/* Reads the stream's next value as a text, or NULL if it is empty. `key` names it in errors. */
const char *saved_take_text(const struct saved *saved, const char *key);
void saved_read_array(struct saved *saved, void (*read_item)(struct saved *));
/* Returns the index of the run with that name, and adds the run if it is new. */
size_t saved_find_run(struct saved *saved, const char *name);
/* Returns the profile of a repeat, and adds repeats to the run if it has too few. */
struct profile *saved_find_repeat(const struct saved *saved, size_t run, size_t repeat);

uint32_t saved_read_symbol(const struct saved *saved, const json_t *object);
/* Returns the place within `symbol` that the object describes, or `symbol` if it describes none. */
uint32_t saved_read_place(struct saved *saved, const json_t *object, uint32_t symbol);
void saved_read_decoded_loop(struct saved *saved);
void saved_read_functions(struct saved *saved);

void saved_read_call_paths(struct saved *saved);
/* Gives the profiles their call trees, once the whole document has been read. */
void saved_attach_trees(const struct saved *saved);
