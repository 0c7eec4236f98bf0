/* All the figures of a comparison. It holds no sentence, and no choice of what to show. */
#pragma once

#include "compare/evidence.h"
#include "compare/findings/findings.h"
#include "compare/gates.h"
#include "compare/summaries.h"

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

struct diff {
    const struct evidence *evidence;
    struct ranking ranking;
    /* Each of these three is empty unless the plan calls for it. */
    campaign_list campaigns;
    struct overall overall;
    struct scaling scaling;
    const struct history *history;
    const struct table *functions; /* Gates and findings use this table by function. */
    const struct table *table;     /* This table has the grouping that the user chose. */
    const struct table *loops;     /* It is NULL if no input has loops. */
    const struct table *lines;     /* It is NULL until diff_add_lines finds lines. */
    bool has_lines;
    const struct build_change *builds;
    struct lead *leads;            /* There is one for each run. */
    struct main_terms *main_terms; /* Each run has its own, from explained_table. */
    reason_list *reasons; /* Each run lists the loops or lines that hold its largest changes. */
    struct vector_headroom headroom;
    finding_list causes, notes; /* Causes say why runs changed, and notes what else to know. */
};

/*
 * Returns the table that sentences cite: the chosen one, or functions in place of loops and lines.
 */
static inline const struct table *explained_table(const struct diff *d)
{
    return grouping_has_hotspots(d->table->grouping) ? d->functions : d->table;
}

struct diff diff_make(struct pool *pool, const struct evidence *e, enum grouping grouping);

/* The table by line is by far the largest, so it is made only for those who will use it. */
void diff_add_lines(struct pool *pool, struct diff *d);

/* These two are NaN where the inputs have only shares, which rank nothing. */
static inline double ranked_total(const struct diff *d, size_t run)
{
    return is_ranked(d->evidence) ? d->ranking.outcomes[run].total->value : ABSENT;
}

static inline double ranked_delta(const struct diff *d, size_t run)
{
    return is_ranked(d->evidence) ? d->ranking.outcomes[run].change.delta : ABSENT;
}
