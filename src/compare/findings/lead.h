/* How far the first run of a group is ahead of the rest. */
#pragma once

#include "compare/ranking.h"

struct lead {
    uint32_t runner_up;      /* It is NO_INDEX unless the run comes first and another follows it. */
    struct judgement margin; /* This judges the run against the runner-up. */
    id_list rivals;          /* The run is not clearly faster than these. */
};

/* Returns one for each run. */
const struct lead *find_leads(struct pool *pool, const struct evidence *e,
                              const struct ranking *ranking);
