/* Splits the symbols of one stem into functions. A wrong merge is worse than a missed one. */
#pragma once

#include "match/functions/matcher.h"

/* Makes a function for each module, overload and tag of the family that starts at `first`. */
void resolve_family(struct matcher *matcher, uint32_t first);
