/* Decides which of a family's modules hold the same function. That module is a symbol's home. */
#pragma once

#include "match/functions/matcher.h"

struct relative {
    uint32_t symbol;
    const struct module *home;
};

typedef VEC(struct relative) relative_list;

/* The family that starts at `first`, in order of home. */
relative_list find_homes(struct pool *pool, const struct matcher *matcher, uint32_t first);
