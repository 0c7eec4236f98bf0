/* The runs, made ready to be compared. Every later stage starts from this. */
#pragma once

#include "compare/total.h"
#include "compare/unnamed.h"
#include "match/functions/functions.h"
#include "match/source_files.h"

struct evidence {
    const struct symbols *symbols;
    struct plan plan;
    /* This run would have been the baseline had it not failed. It is NULL if there is none. */
    const struct run *failed_baseline;
    struct basis basis;
    const struct total *totals; /* There is one for each run. */
    struct functions functions;
    const struct source_files *sources;
    bool wants_paths;            /* An option asked for call paths. */
    const unnamed_list *unnamed; /* There is one for each run. */
    int places;                  /* This many decimals of a time are worth showing. */
};

const struct evidence *evidence_gather(struct pool *pool, const struct symbols *symbols,
                                       struct plan plan, const ovdiff_options *options);

/* Keeps the basis and the matched functions, for other runs made of the same profiles. */
struct evidence *evidence_regroup(struct pool *pool, const struct evidence *e, struct plan plan);

/* Runs that have no total in common are compared by their shares, and not ranked. */
static inline bool is_ranked(const struct evidence *e)
{
    return e->basis.kind != BASIS_SHARE;
}

static inline struct run_set runs_to_match(const struct symbols *symbols, const struct plan *plan)
{
    return (struct run_set){symbols, plan->runs, plan->count, plan->baseline};
}

static inline size_t baseline_of(const struct evidence *e, size_t run)
{
    return e->plan.entries[run].baseline;
}

/* A run is compared if it has a baseline, and neither of them failed. */
static inline bool is_compared(const struct evidence *e, size_t run)
{
    return run != baseline_of(e, run) && !e->plan.entries[run].failed &&
           !e->plan.entries[baseline_of(e, run)].failed;
}

/* A reference run is there only to be compared with, as yesterday's builds are. */
static inline bool is_reference(const struct evidence *e, size_t run)
{
    return e->plan.groups.at[e->plan.entries[run].group].is_reference;
}

/* Returns the name under which a report speaks of the run's baseline. */
static inline const char *baseline_title(const struct evidence *e, size_t run)
{
    size_t baseline = baseline_of(e, run);
    return is_reference(e, baseline) ? e->plan.title : e->plan.runs[baseline].name;
}

/* Tells whether the run failed although its baseline did not. */
static inline bool has_newly_failed(const struct evidence *e, size_t run)
{
    const struct plan_entry *entry = &e->plan.entries[run];
    return entry->failed && !is_reference(e, run) && &e->plan.runs[run] != e->failed_baseline &&
           (entry->baseline == run || !e->plan.entries[entry->baseline].failed);
}

/* Returns the run's total less its baseline's. */
static inline double total_delta(const struct evidence *e, size_t run)
{
    return difference(e->totals[run].value, e->totals[baseline_of(e, run)].value);
}

static inline const struct function *function_of(const struct evidence *e, size_t symbol)
{
    return &e->functions.list.at[e->functions.of_symbol[symbol]];
}
