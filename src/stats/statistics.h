/* Two-sided tests, and corrections for making many of them. */
#pragma once

#include "base/pool.h"

#define SIGNIFICANCE_LEVEL 0.05
#define NORMAL_QUANTILE 1.96 /* standard errors, at that level */

struct sample {
    const double *values;
    size_t count;
};

/* Mann-Whitney. Exact, ties included, up to about 50 a side; past that by the normal curve. */
double rank_test(struct pool *parent, struct sample a, struct sample b);
/* The smallest p-value that it can give for these sizes. */
double rank_test_floor(size_t a, size_t b);

/* The chance of a t as far from 0, either way. */
double student_tails(double t, double freedom);

/* The t that has this chance. */
double student_quantile(double chance, double freedom);

/* NaN with fewer than two values a side, or where all values are equal. */
double welch_test(struct sample a, struct sample b);

/* A sample in rising order, less its lowest or highest value if that lies far from the others. */
struct sample sample_without_stray(struct sample sorted);

/* A standard deviation, and its degrees of freedom: 0 if it is not known. */
struct scatter {
    double deviation, freedom;
};

struct interval {
    double low, high;
};

/*
 * The 95% interval of b over a, for samples in rising order: Hodges and Lehmann's where the rank
 * test has enough values, else Welch's on their logarithms. NaN with one value on a side.
 */
struct interval ratio_interval(struct pool *pool, struct sample a, struct sample b);

/* These replace each p-value by its adjusted one. */
void adjust_holm(struct pool *pool, double *p_values, size_t count);
void adjust_benjamini_hochberg(struct pool *pool, double *p_values, size_t count);
