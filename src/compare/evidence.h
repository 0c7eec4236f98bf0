/*
 * The evidence is what a comparison starts from: the measure that ranks the runs, their totals, and
 * their matched functions.
 */
#pragma once

#include "compare/plan.h"
#include "match/functions/functions.h"
#include "match/source_files.h"
#include "stats/statistics.h"

enum basis_kind {
    BASIS_WALL_TIME,
    BASIS_PROFILED_TIME,
    BASIS_EVENTS,
    BASIS_SHARE /* Runs that have no total in common are compared by percentages, and not ranked. */
};

extern const char *const basis_names[];

/* The basis is the total that ranks the runs, and the metric of rows that explains that total. */
struct basis {
    enum basis_kind kind;
    enum figure total; /* BASIS_SHARE has no total, which is marked by FIGURE_COUNT. */
    enum metric cost;
    const char *unit;    /* Totals and costs have the same unit, such as "s", "cycles" or "%". */
    const char *measure; /* Reports call the total by this name, such as "profiled time". */
    bool threads_slept;
    /*
     * The rows' costs add up to the run's total. That is false if a row's cost is the time of its
     * slowest thread, since different threads may be slowest in different functions.
     */
    bool costs_add_up;
    /* A verdict on CPU time or counts is checked against the time from first to last sample. */
    bool checks_spans;
    bool has_metric[METRIC_COUNT];
};

/* A repeat within this fraction of the nearest other repeat is never taken for an outlier. */
#define LEAST_OUTLIER_GAP 0.03

/* A total is a run's time or count on the basis, together with its repeats and its errors. */
struct total {
    const struct run *run;
    /* `value` is the median of the repeats, 100 under BASIS_SHARE, or NaN if the run failed. */
    double value;
    double lowest, highest;
    struct sample by_repeat; /* `by_repeat` has a value or NaN for each of the run's repeats. */
    struct sample repeats;   /* `repeats` has the known values in rising order. */
    struct sample typical;   /* `typical` is `repeats` without the outlier. */
    double outlier; /* `outlier` is the value of the outlying repeat, or NaN if there is none. */

    /*
     * All four errors are in the total's unit, and the sampling errors are standard errors.
     * `row_error` is the sampling error that a row would have if it cost as much as the total.
     */
    double rounding, sampling_error, row_rounding, row_error;
    /*
     * A history makes a run out of earlier points (see history.h). Such a run knows how much its
     * whole series varies, as the standard deviation of the totals' logarithms.
     */
    struct scatter scatter;

    /* A run that lost samples has a second total, which estimates what it would have counted. */
    const struct total *with_lost;
    bool is_lower_bound; /* The run lost an unknown number of samples. */
    struct total *span;  /* `span` totals the time from first to last sample, or is NULL. */
    /*
     * `parts` is the number of profiles, such as MPI ranks, whose counts --sum added. It is 1
     * unless the basis is BASIS_EVENTS.
     */
    double parts;
    bool skipped_work; /* The program's output suggests that it quit early. */

    double gflops, listed_pct;
    /* Under --sum, the largest part exceeds the mean of the parts by this percentage. */
    double imbalance_pct;
};

/* Samples without a symbol may belong to any function of their module. */
struct unnamed {
    const struct module *module;
    double cost, share_pct; /* The cost and the share are means over the run's repeats. */
};

typedef VEC(struct unnamed) unnamed_list;

struct evidence {
    const struct symbols *symbols;
    struct plan plan;
    /* If the default baseline failed and another run replaced it, the failed run is kept here. */
    const struct run *failed_baseline;
    struct basis basis;
    const struct total *totals;  /* `totals` and `unnamed` are indexed by run. */
    const unnamed_list *unnamed; /* Within a run, the largest unnamed cost comes first. */
    struct functions functions;
    const struct source_files *sources;
    bool wants_paths;     /* An option asked for call paths. */
    double threshold_pct; /* Without --threshold, the threshold is NaN. */
    int decimals;         /* Times are worth showing to this many decimal places. */
};

const struct evidence *evidence_gather(struct pool *pool, const struct symbols *symbols,
                                       struct plan plan, const ovdiff_options *options);
/* Makes evidence for new runs that consist of `e`'s profiles, reusing its basis and functions. */
struct evidence *evidence_regroup(struct pool *pool, const struct evidence *e, struct plan plan);

/* Returns the unnamed cost that could belong to `module`, or all unnamed cost if given NULL. */
double unnamed_cost(const unnamed_list *list, const struct module *module);
/* Returns the part of a run's wall time that its profile covers, including unlisted functions. */
double covered_time(const struct run *run, enum metric cost);
/* Tells whether a run lost 5% or more of its samples, or an unknown number of them. */
bool total_lost_many(const struct total *total);
/* Pairs the repeats of two runs that were measured in the same round. */
index_pairs shared_rounds(struct pool *pool, const struct run *before, const struct run *after);

/* Returns the metric of costs, or plain time if the costs do not add up to the total. */
static inline enum metric additive_cost(const struct basis *basis)
{
    return basis->costs_add_up ? basis->cost : METRIC_TIME;
}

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

/* A run is compared if it has a baseline, and neither the run nor the baseline failed. */
static inline bool is_compared(const struct evidence *e, size_t run)
{
    return run != baseline_of(e, run) && !e->plan.entries[run].failed &&
           !e->plan.entries[baseline_of(e, run)].failed;
}

static inline bool is_reference(const struct evidence *e, size_t run)
{
    return e->plan.groups.at[e->plan.entries[run].group].is_reference;
}

/* Returns the name that a report uses for the run's baseline. */
static inline const char *baseline_title(const struct evidence *e, size_t run)
{
    size_t baseline = baseline_of(e, run);
    return is_reference(e, baseline) ? e->plan.title : e->plan.runs[baseline].name;
}

/*
 * Tells whether the run failed while its baseline, if it has one, did not. A failure in a reference
 * group, or of the default baseline itself, does not count.
 */
static inline bool has_newly_failed(const struct evidence *e, size_t run)
{
    const struct plan_entry *entry = &e->plan.entries[run];
    return entry->failed && !is_reference(e, run) && &e->plan.runs[run] != e->failed_baseline &&
           (entry->baseline == run || !e->plan.entries[entry->baseline].failed);
}

static inline double total_delta(const struct evidence *e, size_t run)
{
    return difference(e->totals[run].value, e->totals[baseline_of(e, run)].value);
}

static inline const struct function *function_of(const struct evidence *e, size_t symbol)
{
    return &e->functions.list.at[e->functions.of_symbol[symbol]];
}
