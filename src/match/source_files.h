/* The source files that each run was built from, as far as they are at hand. */
#pragma once

#include "match/run_set.h"

struct source_file {
    const char *path; /* It is NULL if only the hashes are known, from saved JSON. */
    /* The profile named its directory or had its hashes. Otherwise its name is all that fits. */
    bool is_confirmed;
    VEC(struct span) lines; /* It is empty if there is no path. */
    id_list hashes;         /* Each line's text has a hash, which is 0 if the line has no code. */
};

struct source_files;

/* Reads the files that the runs' places name. A file that changed after its run is left out. */
const struct source_files *source_files_load(struct pool *pool, const struct run_set *set);

/* Returns the run's version of the file with this base name, or NULL. */
const struct source_file *source_file_of(const struct source_files *files, size_t run,
                                         struct span name);
/* Returns a line, counted from 1, with spaces for tabs; or NULL if its text is not at hand. */
const char *source_line_text(struct pool *pool, const struct source_file *file, uint32_t line);
bool source_files_equal(const struct source_file *a, const struct source_file *b);

/* Spells the hashes of the run's hot files as FACT_SOURCE_HASHES does. NULL if there are none. */
const char *source_hashes_of(struct pool *pool, const struct source_files *files, size_t run);
