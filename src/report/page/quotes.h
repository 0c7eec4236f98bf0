/* The source text and the instructions that a page holds. It quotes only what is hot. */
#pragma once

#include "compare/why/side_by_side.h"
#include "report/page/outline.h"

/* This remembers what was quoted, so that the page can say so. Start one with `pool` set. */
struct quotes {
    struct pool *pool;
    struct map lines, files;
    string_list paths;
    bool has_instructions;
};

/* Returns a line of the run's version of a file, or NULL if its text is not at hand. */
const char *quote_line(struct quotes *quotes, const struct evidence *e, size_t run,
                       struct span file, uint32_t line);

/* Returns the first lines of a hot loop or line in a run, or NULL. */
const char *quote_hotspot(struct quotes *quotes, const struct evidence *e,
                          const struct branch *branch, size_t run);

/* Returns the hottest lines of a hot loop in a run and its baseline. Any other branch has none. */
struct side_by_side quote_loop(struct quotes *quotes, const struct evidence *e,
                               const struct branch *branch, size_t run, size_t *lines_left_out);

/* Says what was quoted, or returns NULL if nothing was. */
const char *quotes_sentence(const struct quotes *quotes);
