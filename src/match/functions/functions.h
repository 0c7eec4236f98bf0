/* Matches the symbols and places of all runs into source functions. */
#pragma once

#include "match/functions/function.h"
#include "match/functions/run_set.h"
#include "options/options.h"

struct functions functions_match(struct pool *pool, const struct run_set *set,
                                 const ovdiff_options *options);
