/* Takes one raw symbol name apart, with no knowledge of the others. */
#pragma once

#include "match/spelling/spelling.h"

/* The spans point into `raw` or into the pool. */
struct spelling peel_name(struct pool *pool, struct span raw, bool in_libc);
