/* --fail-on-regression and --fail-on-function. A gate passes only what it has checked. */
#pragma once

#include "compare/objection.h"
#include "compare/ranking.h"
#include "compare/table.h"

struct gate {
    ovdiff_gate_result result;
    objection_list objections;
};

/* `functions` is the table by function, whichever rows are shown. */
struct gate gate_check(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       const struct table *functions, const ovdiff_options *options);

/* It fails for any regression, and else is undecided if there is any objection. */
struct gate gate_from(objection_list objections);
