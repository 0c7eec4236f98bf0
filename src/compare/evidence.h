/* The runs, made ready to be compared. Every later stage starts from this. */
#pragma once

#include "compare/plan.h"
#include "match/functions/functions.h"
#include "match/source_files.h"
#include "model/runs.h"
#include "stats/statistics.h"

enum basis_kind {
    BASIS_WALL_TIME,
    BASIS_PROFILED_TIME,
    BASIS_EVENTS,
    BASIS_SHARE /* The runs have no total in common, and are not ranked. */
};

extern const char *const basis_names[];

struct basis {
    enum basis_kind kind;
    enum figure total;   /* It is FIGURE_COUNT under BASIS_SHARE. */
    enum metric cost;    /* The rows' values of this metric explain the totals. */
    const char *unit;    /* The total and the cost share it: "s", "cycles" or "%". */
    const char *measure; /* It names the total, as in "profiled time". */
    bool heeds_spans;    /* The spans of the samples may put the totals in doubt. */
    bool threads_slept;
    bool costs_add_up; /* The times of slowest threads do not add up to a total. */
    bool has_metric[METRIC_COUNT];
};

struct basis basis_choose(struct pool *pool, const struct plan *plan, enum rank_by rank_by);

/* Returns the cost that adds up to a profile's total, which the slowest threads' times do not. */
static inline enum metric additive_cost(const struct basis *basis)
{
    return basis->costs_add_up ? basis->cost : METRIC_TIME;
}

/* A repeat within this fraction of its neighbour is never an outlier, however steady the rest. */
#define LEAST_OUTLIER_GAP 0.03

struct total {
    const struct run *run;
    double value; /* This is the median of the repeats: 100 under BASIS_SHARE, NaN if it failed. */
    double lowest, highest;
    struct sample repeats;   /* These are the known values, in rising order. */
    struct sample typical;   /* These are the same, less the outlier. */
    struct sample by_repeat; /* These follow the run's repeats, with NaN where one has no value. */
    double outlier;          /* It is NaN unless one repeat lies far from the others. */

    /* Each error is 0 if there is none. `row_error` is that of a row as large as the total. */
    double rounding, sampling_error, row_rounding, row_error;

    /* A level of a history has the scatter of its series, in logarithms. */
    struct scatter scatter;

    /* These can put a count in doubt. None of them applies to a time on the clock. */
    /* This is the total with the lost samples added, or NULL if none was lost. */
    const struct total *with_lost;
    bool is_lower_bound;      /* Samples were lost, and how many is not known. */
    const struct total *span; /* This is the time from the first sample to the last, or NULL. */
    double parts;             /* It is 1 unless several counts were added. */

    bool skipped_work; /* Its output suggests that it quit early. */
    double gflops, listed_pct;
    double imbalance_pct; /* The largest part of a sum lies this far above the mean. */
};

struct total total_of(struct pool *pool, const struct run *run, const struct basis *basis);

/* Returns the repeats of two runs that were measured in the same round. */
index_pairs shared_rounds(struct pool *pool, const struct run *before, const struct run *after);

/* Returns the percentage of its samples that were lost, or 0 if that is not known. */
static inline double total_lost_pct(const struct total *total)
{
    return total->with_lost
               ? percent(total->with_lost->value - total->value, total->with_lost->value)
               : 0;
}

/* Tells whether so many samples were lost that its rows' counts mislead. */
static inline bool total_lost_many(const struct total *total)
{
    return total->is_lower_bound || total_lost_pct(total) >= 5;
}

struct unnamed {
    const struct module *module;
    double cost, share_pct; /* Both are means over the repeats. */
};

typedef VEC(struct unnamed) unnamed_list;

/* Returns one list for each run, with the largest cost first. */
const unnamed_list *find_unnamed(struct pool *pool, const struct functions *functions,
                                 const struct run *runs, size_t run_count, enum metric cost);

/* Adds a module's unnamed cost and that of no known module. With NULL, it adds all of it. */
double unnamed_cost(const unnamed_list *list, const struct module *module);

/* Copies the runs, and gives each row that has no measured wall time its share of `clock`. */
const struct run *with_wall_times(struct pool *pool, const struct run *runs, size_t count,
                                  enum figure clock);

/* Returns the part of a run's time on the clock that its profile covers, listed or not. */
double covered_time(const struct run *run, enum metric cost);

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
    double threshold_pct;        /* Without --threshold, the value is NaN. */
    int decimals;                /* This many decimals of a time are worth showing. */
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
