/* Reduces a profile to what a long history needs of it. */
#pragma once

#include "model/profile.h"
#include "model/symbols.h"

/* Returns a copy that lacks the call tree, and the symbols that cost next to nothing. */
struct profile *profile_trimmed(struct pool *pool, const struct symbols *symbols,
                                const struct profile *profile);
