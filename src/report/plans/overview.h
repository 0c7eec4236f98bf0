/* What a report opens with. This is the one place that asks which kind of plan it shows. */
#pragma once

#include "report/comparison.h"

/* Fills in c->story and c->overview, from the rest of the comparison. */
void overview_make(struct pool *pool, comparison *c);
