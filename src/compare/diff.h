/* All the figures of a comparison. It holds no sentence, and no choice of what to show. */
#pragma once

#include "compare/builds.h"
#include "compare/findings/lead.h"
#include "compare/findings/main_terms.h"
#include "compare/gates.h"
#include "compare/plans/campaigns.h"
#include "compare/plans/overall.h"
#include "compare/plans/scaling.h"
#include "compare/why/reason.h"

struct diff {
    const struct evidence *evidence;
    struct ranking ranking;
    /* Each of these three is empty unless the plan calls for it. */
    campaign_list campaigns;
    struct overall overall;
    struct scaling scaling;
    const struct table *functions; /* by function: gates and findings rest on this one */
    const struct table *table;     /* in the chosen grouping */
    const struct table *loops;     /* NULL if no input has any */
    const struct table *lines;     /* NULL until diff_add_lines, and unless `has_lines` */
    bool has_lines;
    const struct table *hotspots; /* `loops` if there are any, else `lines` */
    const struct build_change *builds;
    const struct lead *leads;            /* one for each run */
    const struct main_terms *main_terms; /* one for each run, from explained_table */
    reason_list *reasons; /* for each run: the loops or lines that hold its largest changes */
    struct vector_headroom headroom;
    finding_list causes, notes; /* why runs changed, and what else the reader should know */
};

/* A change is explained in the chosen grouping, but by whole functions at the finest. */
static inline const struct table *explained_table(const struct diff *d)
{
    return grouping_has_hotspots(d->table->grouping) ? d->functions : d->table;
}

/* `threshold_pct` is NaN for the default. */
struct diff diff_make(struct pool *pool, const struct evidence *e, enum grouping grouping,
                      double threshold_pct);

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
