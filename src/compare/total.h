/* What one run adds up to, and how exactly that is known. */
#pragma once

#include "compare/basis.h"
#include "stats/statistics.h"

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
