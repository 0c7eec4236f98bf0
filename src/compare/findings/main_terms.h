/* The one or two terms of a table that account for most of a run's change in total. */
#pragma once

#include "compare/table.h"

struct main_terms {
    struct term at[2];            /* The larger comes first. */
    const struct row *callers[2]; /* Most of a term's change comes through this one, or NULL. */
    size_t count;                 /* It is 0 if no term stands out from the noise. */
    bool is_diffuse;              /* Even the first is only a small part of the change. */
    bool has_functions;           /* Both the run and its baseline list functions. */
};

/* Returns one for each run. */
const struct main_terms *find_main_terms(struct pool *pool, const struct evidence *e,
                                         const struct table *table);
