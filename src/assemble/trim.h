/* Cuts a profile down to what a long history needs of it. */
#pragma once

#include "model/profile.h"
#include "model/symbols.h"

/* A copy in `pool` without its call tree, and without the symbols that cost next to nothing. */
struct profile *profile_trimmed(struct pool *pool, const struct symbols *symbols,
                                const struct profile *profile);
