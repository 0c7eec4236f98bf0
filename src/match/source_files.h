/* Finds the version of a source file that each run was built from, and follows edited lines. */
#pragma once

#include "match/run_set.h"

struct source_file {
    const char *path; /* A file that is known only by its hashes has no path and no lines. */
    VEC(struct span) lines;
    id_list hashes; /* A line's hash is 0 if the line has no code. */
    double modified_at;
    /* A file is confirmed if the profile has its directory or its hashes, not just its name. */
    bool is_confirmed;
};

struct source_files;

/*
 * Reads the hottest source files that the runs' places name. If a file changed after a run, that
 * run has only the file's saved hashes, or no version of it at all.
 */
const struct source_files *source_files_load(struct pool *pool, const struct run_set *set);

/* Returns the run's version of the file with this base name, or NULL. */
const struct source_file *source_file_of(const struct source_files *files, size_t run,
                                         struct span name);
/*
 * Returns the text of a line, counted from 1, or NULL if that is not known. Tabs become spaces, and
 * a long line is truncated.
 */
const char *source_line_text(struct pool *pool, const struct source_file *file, uint32_t line);
bool source_files_equal(const struct source_file *a, const struct source_file *b);

struct tracked_line {
    uint32_t id;    /* A line has the same id in every run, or 0 if it cannot be followed. */
    bool is_edited; /* An edited line is missing from some version of its file. */
};

/*
 * Identifies a line across the versions of its file, even if edits gave it other numbers. That is
 * possible only if the file was found for every run that has rows.
 */
struct tracked_line track_line(const struct source_files *files, size_t run, struct span name,
                               uint32_t line);

/* Returns the hashes of the run's hot files in the form of FACT_SOURCE_HASHES, or NULL for none. */
const char *source_hashes_of(struct pool *pool, const struct source_files *files, size_t run);
