/* Shortens one name by replacing its least telling words with "...". labels.c says which tell. */
#pragma once

#include "base/vec.h"
#include "report/fit/ruler.h"

/* How a name stands among the others of its table. */
struct likeness {
    id_list forks;       /* the offsets at which it parts from other names, last first */
    const char *nearest; /* the name that starts most like it, or "" */
};

struct abridged {
    const char *text;
    bool keeps_forks; /* there was room for the word at every fork */
};

/* Characters of no width count for a little, so that a label's size in bytes has a bound too. */
bool name_fits(struct ruler *ruler, struct span name, size_t width);

struct abridged abridge(struct pool *pool, struct ruler *ruler, const char *name,
                        const struct likeness *likeness, size_t width);
