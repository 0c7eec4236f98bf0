/* The runs, made ready to be compared. Every later stage starts from this. */
#pragma once

#include "compare/total.h"
#include "compare/unnamed.h"
#include "match/functions/functions.h"

struct evidence {
    const struct symbols *symbols;
    struct lineup lineup;
    struct basis basis;
    const struct total *totals; /* beside the runs */
    struct functions functions;
    bool wants_paths;            /* an option asked for call paths */
    const unnamed_list *unnamed; /* beside the runs */
    int places;                  /* the decimals of a time that are worth showing */
};

const struct evidence *evidence_gather(struct pool *pool, const struct symbols *symbols,
                                       struct lineup lineup, const ovdiff_options *options);

/* The same basis and functions, for other runs made of the same profiles. */
struct evidence *evidence_regroup(struct pool *pool, const struct evidence *e,
                                  struct lineup lineup);

static inline size_t baseline_of(const struct evidence *e, size_t run)
{
    return e->lineup.entrants[run].baseline;
}

/* Whether the run has a delta: it has a baseline, and neither failed. */
static inline bool is_compared(const struct evidence *e, size_t run)
{
    return run != baseline_of(e, run) && !e->lineup.entrants[run].failed &&
           !e->lineup.entrants[baseline_of(e, run)].failed;
}

/* A build that failed in the baseline's campaign too is no news. */
static inline bool has_newly_failed(const struct evidence *e, size_t run)
{
    const struct entrant *entrant = &e->lineup.entrants[run];
    if (!e->lineup.by_namesake || !entrant->failed)
        return entrant->failed;
    return entrant->campaign != BASELINE_CAMPAIGN &&
           (entrant->baseline == run || !e->lineup.entrants[entrant->baseline].failed);
}

/* Its total less its baseline's. */
static inline double total_delta(const struct evidence *e, size_t run)
{
    return difference(e->totals[run].value, e->totals[baseline_of(e, run)].value);
}

static inline const struct function *function_of(const struct evidence *e, size_t symbol)
{
    return &e->functions.list.at[e->functions.of_symbol[symbol]];
}
