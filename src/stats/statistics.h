/* Estimates the difference between two samples, with its interval and its two-sided p-value. */
#pragma once

#include "base/vec.h"

#define SIGNIFICANCE_LEVEL 0.05
#define NORMAL_QUANTILE 1.96 /* A 95% interval spans this many standard errors each way. */

/* Fewer values than this say too little about their own spread to give an interval. */
#define LEAST_FOR_INTERVAL 3

struct sample {
    const double *values;
    size_t count;
};

struct interval {
    double low, high;
};

/* A standard deviation with its degrees of freedom, which are 0 if it is not known. */
struct scatter {
    double deviation, freedom;
};

/* Returns the chance that Student's t lies at least this far from 0, on either side. */
double student_tails(double t, double degrees_of_freedom);

/* Returns the t for which student_tails gives `chance`. */
double student_quantile(double chance, double degrees_of_freedom);

/*
 * Takes a sample in rising order, and drops its lowest or highest value if Grubbs's test finds that
 * an outlier and it lies more than `least_gap` from its neighbour. It never drops a second one.
 */
struct sample sample_without_outlier(struct sample sorted, double least_gap);

/* The positions of two values that were measured together. */
struct index_pair {
    uint32_t before, after;
};

typedef VEC(struct index_pair) index_pairs;

struct estimate {
    double difference; /* It is NaN if there were too few values. */
    double standard_error, degrees_of_freedom;
    /* The caller sets this to an error that the spread may not show, such as that of rounding. */
    double least_half_width;
    size_t pairs; /* It is 0 if the samples were taken as independent. */
};

/*
 * Estimates the mean of `after` less that of `before`, skipping NaN values and an outlier. If the
 * pairs cover most of the smaller sample it uses their differences, and otherwise Welch's method.
 */
struct estimate estimate_difference(struct pool *parent, struct sample before, struct sample after,
                                    const index_pairs *pairs, double least_outlier_gap);

/* The 95% interval excludes zero exactly when the p-value is under the significance level. */
double estimate_half_width(const struct estimate *estimate);
double estimate_p_value(const struct estimate *estimate);

/* Replaces each p-value by one that holds false discoveries, not single errors, to that level. */
void adjust_benjamini_hochberg(struct pool *pool, double *p_values, size_t count);

/* Returns the index at which each level but the first starts. */
id_list find_change_points(struct pool *pool, struct sample series);

/* How the points of a series lie around their levels. */
struct series_noise {
    /* This is the scatter of the points that lie near their level. */
    struct scatter scatter;
    id_list outliers; /* The other points are outliers, if they are rare. */
    double deviation; /* This is the standard deviation of all points but the outliers. */
};

struct series_noise series_noise(struct pool *pool, struct sample series, const id_list *starts);

/* Something that happens more often than this is no accident, but how the series behaves. */
static inline bool is_rare(size_t times, size_t points)
{
    return times < 2 || times * 10 <= points;
}
