/* --fail-on-function, for one run against its baseline. */
#pragma once

#include "compare/gates.h"

void check_functions(struct pool *pool, const struct evidence *e, const struct table *functions,
                     size_t run, const ovdiff_options *options, objection_list *objections);

/* Tells whether the run has enough repeats for that check to be trusted, and to leave no doubt. */
bool functions_are_precise(struct pool *pool, const struct evidence *e,
                           const struct table *functions, size_t run,
                           const ovdiff_options *options);
