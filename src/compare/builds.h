/* How each run's compiler and flags differ from its baseline's. */
#pragma once

#include "compare/evidence.h"

struct build_change {
    const char *compiler;       /* It is NULL if the compiler is the same, or unknown. */
    string_list added, removed; /* The most important flags come first. */
    /* These set the run apart within its group: not all runs of the group have them. */
    const char *own_compiler;
    string_list own_flags;
};

/* Returns one for each run. */
const struct build_change *compare_builds(struct pool *pool, const struct evidence *e);

static inline bool build_differs(const struct build_change *build)
{
    return build->compiler || build->added.count || build->removed.count;
}
