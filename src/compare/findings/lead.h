/* How far the first run of a group is ahead of the rest. */
#pragma once

#include "compare/ranking.h"

struct lead {
    uint32_t runner_up;      /* NO_INDEX unless the run comes first and another follows it */
    struct judgement margin; /* against the runner-up */
    id_list rivals;          /* the runs that it is not clearly faster than */
};

/* Returns one for each run. */
const struct lead *find_leads(struct pool *pool, const struct evidence *e,
                              const struct ranking *ranking);
