/* Undoes inlining where places have source ranges but no inline chains. */
#pragma once

#include "match/functions/function.h"
#include "match/functions/run_set.h"

/*
 * Charges a loop to the function whose own lines hold it. The rest of the symbol follows only if
 * other runs show that it costs next to nothing without that function.
 */
void charge_hosted_ranges(struct pool *scratch, const struct run_set *set,
                          struct functions *functions);
