/* What Python, Ruby, Java and JavaScript profiles add to a name: lines, addresses and tiers. */
#pragma once

#include "match/spelling/spelling.h"

/* Returns whether the name is one of theirs, which has no other layer. */
bool peel_runtime_marks(struct pool *pool, struct spelling *spelling);
