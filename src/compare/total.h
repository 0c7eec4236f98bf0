/* What one run adds up to, and how exactly that is known. */
#pragma once

#include "compare/basis.h"
#include "stats/statistics.h"

struct total {
    double value;           /* the median of the repeats; 100 under BASIS_SHARE; NaN if it failed */
    double lowest, highest; /* their range */
    struct sample repeats;  /* in rising order */
    double stray;           /* the one repeat that lies far from the others, or NaN */
    double rounding, sampling_error; /* 0 if there is none */
    double row_rounding, row_error;  /* the same for a row; its error is that of one this large */

    /* For a level of a history, whose repeats are points: that of the series, in logarithms. */
    struct scatter scatter;

    /* What can put a count in doubt. None of it applies to the clock. */
    const struct total *with_lost; /* had no sample been lost; NULL if none was */
    bool is_lower_bound;           /* samples were lost, and how many is not known */
    const struct total *span;      /* from its first sample to its last; NULL if not known */
    double parts;                  /* how many were added; 1 unless it is a sum of counts */

    double gflops, listed_pct;
    double imbalance_pct; /* of a sum: how far its largest part is above the mean */
};

struct total total_of(struct pool *pool, const struct run *run, const struct basis *basis);

/* A total with no error of its own. It sorts the values, and keeps them. */
struct total total_of_values(double *values, size_t count);

/* The percentage of its samples that were lost, where that is known. */
static inline double total_lost_pct(const struct total *total)
{
    return total->with_lost
               ? percent(total->with_lost->value - total->value, total->with_lost->value)
               : 0;
}

/* Whether so many were lost that its rows' counts mislead. */
static inline bool total_lost_many(const struct total *total)
{
    return total->is_lower_bound || total_lost_pct(total) >= 5;
}
