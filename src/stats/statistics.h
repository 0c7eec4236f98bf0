/* Differences between samples, with their intervals and p-values, and the levels of a series. */
#pragma once

#include "base/vec.h"

#define SIGNIFICANCE_LEVEL 0.05
#define NORMAL_QUANTILE 1.96 /* A 95% interval spans this many standard errors each way. */
/* A sample with fewer values than this says too little about its spread to give an interval. */
#define LEAST_FOR_INTERVAL 3

struct sample {
    const double *values;
    size_t count;
};

struct interval {
    double low, high;
};

/* A scatter is a standard deviation. An unknown scatter has 0 degrees of freedom. */
struct scatter {
    double deviation, degrees_of_freedom;
};

/* Returns a copy of the values that are not NaN, in rising order. */
struct sample sample_sorted(struct pool *pool, struct sample sample);
/* Returns the median of a sample in rising order, or NaN if the sample is empty. */
double sorted_median(struct sample sorted);
/* Returns the median of the values from index `first` to just before `end`, skipping NaN. */
double median_between(struct pool *pool, const double *values, size_t first, size_t end);

/*
 * Drops the lowest or the highest value of a sorted sample, if Grubbs's test finds that value an
 * outlier and it lies more than `least_gap` from its neighbour. At most one value is dropped.
 */
struct sample sample_without_outlier(struct sample sorted, double least_gap);

/* Returns the t that Student's distribution exceeds, on either side of 0, with the given chance. */
double student_quantile(double chance, double degrees_of_freedom);

/* A pair holds the indices, in two samples, of two values that were measured together. */
struct index_pair {
    uint32_t before, after;
};

typedef VEC(struct index_pair) index_pairs;

struct estimate {
    double difference; /* The difference is NaN if there were too few values. */
    double standard_error, degrees_of_freedom;
    /*
     * A caller can set a floor on the interval's half-width here, to cover an error that repeats do
     * not show, such as rounding.
     */
    double least_half_width;
    size_t pairs; /* A paired test had this many pairs. Welch's test leaves 0. */
};

/*
 * Estimates the mean of `after` less the mean of `before`, skipping NaN and an outlier. Uses a
 * paired t-test if the pairs cover most of the smaller sample, and Welch's test otherwise.
 */
struct estimate estimate_difference(struct pool *pool, struct sample before, struct sample after,
                                    const index_pairs *pairs, double least_outlier_gap);

/* The 95% interval excludes zero exactly when the p-value is under the significance level. */
double estimate_half_width(const struct estimate *estimate);
double estimate_p_value(const struct estimate *estimate);

/* Adjusts p-values in place, so that the significance level limits the false discovery rate. */
void adjust_benjamini_hochberg(struct pool *pool, double *p_values, size_t count);

/*
 * Splits a series into levels, and returns the index at which each level after the first starts.
 * The series should hold logarithms, so that its noise is relative to its size.
 */
id_list find_change_points(struct pool *pool, struct sample series);

struct series_noise {
    /* The scatter is measured without the points that lie far from their level. */
    struct scatter scatter;
    id_list outliers; /* Points far from their level are outliers only if such points are rare. */
    double deviation; /* The standard deviation covers all points but the outliers. */
};

/* Measures how a series varies around the levels that find_change_points gave as `starts`. */
struct series_noise series_noise(struct pool *pool, struct sample series, const id_list *starts);

/*
 * Tells whether something that happened at `times` of a series' `points` is rare: at most once, or
 * at most one time in ten. A value that a series reaches more often is part of its normal
 * variation, and is neither an outlier nor a change.
 */
static inline bool is_rare(size_t times, size_t points)
{
    return times < 2 || times * 10 <= points;
}
