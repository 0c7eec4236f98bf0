/* Matches the symbols and places of all runs into source functions. */
#pragma once

#include "match/functions/function.h"
#include "options/options.h"

struct functions functions_match(struct pool *pool, const struct symbols *symbols,
                                 const struct run *runs, size_t run_count,
                                 const ovdiff_options *options);
