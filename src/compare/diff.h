/* The diff holds all the figures of a comparison, but no sentence and no choice of what to show. */
#pragma once

#include "compare/findings/findings.h"
#include "compare/gates.h"
#include "compare/summaries.h"

/* A build change says how a run's compiler and flags differ from its baseline's. */
struct build_change {
    const char *compiler;       /* The compiler is NULL if it is unknown or has not changed. */
    string_list added, removed; /* The most important flags come first. */
    /* The run's own settings are those that not every run of its group has. */
    const char *own_compiler;
    string_list own_flags;
};

/* Returns an array that is indexed by run. */
const struct build_change *compare_builds(struct pool *pool, const struct evidence *e);

static inline bool build_differs(const struct build_change *build)
{
    return build->compiler || build->added.count || build->removed.count;
}

struct diff {
    const struct evidence *evidence;
    struct ranking ranking;
    /*
     * `campaigns`, `overall` (for --by), `scaling` and `history` are empty in other kinds of plan.
     */
    campaign_list campaigns;
    struct overall overall;
    struct scaling scaling;
    const struct history *history;
    /* The table by function is made whatever the user chose, as gates and findings need it. */
    const struct table *functions;
    const struct table *table; /* `table` has the grouping that the user chose. */
    const struct table *loops; /* `loops` is NULL if no input has loops. */
    /* `lines` is NULL until diff_add_lines is called, and stays so unless `has_lines` is set. */
    const struct table *lines;
    bool has_lines;
    const struct build_change *builds;
    struct winner *winners; /* `winners`, `main_terms` and `reasons` are indexed by run. */
    /* The main terms belong to the table that explained_table returns. */
    struct main_terms *main_terms;
    /* A run's reasons name the loops or lines that hold its largest changes. */
    reason_list *reasons;
    struct vector_headroom headroom;
    finding_list causes, notes; /* Causes say why runs changed, and notes what else to know. */
};

/* Returns the table that sentences cite. They cite functions if the rows are loops or lines. */
static inline const struct table *explained_table(const struct diff *d)
{
    return grouping_has_hotspots(d->table->grouping) ? d->functions : d->table;
}

struct diff diff_make(struct pool *pool, const struct evidence *e, enum grouping grouping);

/* Adds the table by line, which is by far the largest, and so is made only when it is needed. */
void diff_add_lines(struct pool *pool, struct diff *d);

/*
 * Tells whether a report may colour a row's change. A change in cost must be large and beyond the
 * noise. A change in another metric must reach the threshold, and be one that can be called better
 * or worse.
 */
bool change_is_notable(const struct diff *d, size_t run, struct change change, enum metric metric);

/* A run's total and its change are given as NaN where the runs have no total in common. */
static inline double ranked_total(const struct diff *d, size_t run)
{
    return is_ranked(d->evidence) ? d->ranking.outcomes[run].total->value : ABSENT;
}

static inline double ranked_delta(const struct diff *d, size_t run)
{
    return is_ranked(d->evidence) ? d->ranking.outcomes[run].change.delta : ABSENT;
}

struct category_cost {
    /* The last category has no name, and stands for all the cost that the others leave. */
    const char *name;
    double *costs; /* `costs` is indexed by run. */
    double largest_pct;
};

typedef VEC(struct category_cost) category_list;

/*
 * Splits the totals of all runs into at most `most` categories, with the largest first and the sum
 * of the rest last. The list is empty unless two categories each have HOT_PCT of some run.
 */
category_list break_down(struct pool *pool, const struct evidence *e, const struct table *functions,
                         size_t most);
