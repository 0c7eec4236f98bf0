#include "stats/statistics.h"

#include "base/number.h"

struct sample sample_sorted(struct pool *pool, struct sample sample)
{
    double *values = POOL_ARRAY(pool, double, sample.count);
    size_t count = 0;
    for (size_t i = 0; i < sample.count; i++)
        if (is_known(sample.values[i]))
            values[count++] = sample.values[i];
    median(values, count);
    return (struct sample){values, count};
}

double sorted_median(struct sample sorted)
{
    if (!sorted.count)
        return ABSENT;
    double lower = sorted.values[(sorted.count - 1) / 2], upper = sorted.values[sorted.count / 2];
    return sorted.count % 2 ? upper : round_noise((lower + upper) / 2, upper);
}

double median_between(struct pool *pool, const double *values, size_t first, size_t end)
{
    return sorted_median(sample_sorted(pool, (struct sample){values + first, end - first}));
}

/* Plain lgamma sets a global variable, which is not safe in a library that threads may share. */
static double log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

/* Evaluates the regularised incomplete beta function by its continued fraction (DLMF 8.17.22). */
static double incomplete_beta(double x, double a, double b)
{
    if (x <= 0)
        return 0;
    if (x > (a + 1) / (a + b + 2))
        return 1 - incomplete_beta(1 - x, b, a);
    double fraction = 1;
    /* The number of terms that the fraction needs grows with the square root of a + b. */
    for (int step = 40 + (int)(4 * sqrt(a + b)); step > 0; step--) {
        double m = floor(step / 2.0);
        double term = step % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                               : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        fraction = 1 + term / fraction;
    }
    return exp(a * log(x) + b * log1p(-x) + log_gamma(a + b) - log_gamma(a) - log_gamma(b)) /
           (a * fraction);
}

/* Returns the chance that Student's t lies at least this far from 0, on either side. */
static double student_tails(double t, double degrees_of_freedom)
{
    return incomplete_beta(degrees_of_freedom / (degrees_of_freedom + t * t),
                           degrees_of_freedom / 2, 0.5);
}

double student_quantile(double chance, double degrees_of_freedom)
{
    /* The tails beyond t always hold less than 1/t, so the answer lies below 1/chance. */
    double low = 0, high = 1 / chance;
    while (high - low > 1e-9 * high) {
        double middle = (low + high) / 2;
        *(student_tails(middle, degrees_of_freedom) <= chance ? &high : &low) = middle;
    }
    return high;
}

struct moments {
    double count, mean, variance;
};

static struct moments moments_of(struct sample sample)
{
    /* Summing offsets from the first value gives equal values a variance of exactly 0. */
    double count = (double)sample.count, offset = 0, squares = 0;
    for (size_t i = 0; i < sample.count; i++)
        offset += (sample.values[i] - sample.values[0]) / count;
    double mean = sample.values[0] + offset;
    for (size_t i = 0; i < sample.count; i++)
        squares += pow(sample.values[i] - mean, 2);
    return (struct moments){count, mean, squares / (count - 1)};
}

struct sample sample_without_outlier(struct sample sorted, double least_gap)
{
    if (sorted.count < LEAST_FOR_INTERVAL)
        return sorted;
    const double *values = sorted.values;
    size_t last = sorted.count - 1;
    double low_gap = values[1] - values[0], high_gap = values[last] - values[last - 1],
           gap = fmax(low_gap, high_gap);
    if (gap <= least_gap)
        return sorted;
    bool is_high = high_gap >= low_gap;
    struct sample others = {is_high ? values : values + 1, last};
    struct moments rest = moments_of(others);
    double t =
        (values[is_high ? last : 0] - rest.mean) / sqrt(rest.variance * (1 + 1 / rest.count));
    /*
     * Dropping a value that is only noise would make the interval too narrow. So a value whose gap
     * from its neighbour is small must pass a stricter test to be dropped.
     */
    double level = gap > 5 * least_gap ? SIGNIFICANCE_LEVEL : 0.001;
    return student_tails(t, rest.count - 1) * (double)sorted.count < level ? others : sorted;
}

/* A sample of three stays whole, as two values that agree by luck give too narrow an interval. */
static struct moments moments_without_outlier(struct sample sorted, double least_gap)
{
    return moments_of(sorted.count > LEAST_FOR_INTERVAL ? sample_without_outlier(sorted, least_gap)
                                                        : sorted);
}

static struct estimate paired(struct sample differences, double least_outlier_gap)
{
    struct moments kept = moments_without_outlier(differences, least_outlier_gap);
    return (struct estimate){.difference = kept.mean,
                             .standard_error = sqrt(kept.variance / kept.count),
                             .degrees_of_freedom = kept.count - 1,
                             .pairs = differences.count};
}

static struct estimate welch(struct sample before, struct sample after, double least_outlier_gap)
{
    struct moments a = moments_without_outlier(before, least_outlier_gap),
                   b = moments_without_outlier(after, least_outlier_gap);
    double variance = a.variance / a.count + b.variance / b.count,
           share = variance > 0 ? a.variance / a.count / variance : 0.5;
    return (struct estimate){.difference = b.mean - a.mean,
                             .standard_error = sqrt(variance),
                             .degrees_of_freedom = 1 / (pow(share, 2) / (a.count - 1) +
                                                        pow(1 - share, 2) / (b.count - 1))};
}

struct estimate estimate_difference(struct pool *pool, struct sample before, struct sample after,
                                    const index_pairs *pairs, double least_outlier_gap)
{
    double *by_pair = POOL_ARRAY(pool, double, pairs->count);
    for (size_t i = 0; i < pairs->count; i++)
        by_pair[i] = after.values[pairs->at[i].after] - before.values[pairs->at[i].before];
    struct sample differences = sample_sorted(pool, (struct sample){by_pair, pairs->count});
    before = sample_sorted(pool, before);
    after = sample_sorted(pool, after);
    size_t fewer = at_most(before.count, after.count);
    if (differences.count >= LEAST_FOR_INTERVAL && 2 * differences.count > fewer)
        return paired(differences, least_outlier_gap);
    if (fewer >= LEAST_FOR_INTERVAL)
        return welch(before, after, least_outlier_gap);
    return (struct estimate){.difference = ABSENT};
}

double estimate_half_width(const struct estimate *estimate)
{
    return fmax(estimate->least_half_width,
                estimate->standard_error *
                    student_quantile(SIGNIFICANCE_LEVEL, estimate->degrees_of_freedom));
}

double estimate_p_value(const struct estimate *estimate)
{
    double size = fabs(estimate->difference);
    if (size == 0)
        return 1;
    /* Dividing by an error of 0 gives an infinite statistic, whose p-value is rightly 0. */
    return fmax(student_tails(size / estimate->standard_error, estimate->degrees_of_freedom),
                erfc(NORMAL_QUANTILE * size / estimate->least_half_width / M_SQRT2));
}

static int smallest_first(const void *a, const void *b)
{
    return ORDER(**(double *const *)a, **(double *const *)b);
}

void adjust_benjamini_hochberg(struct pool *pool, double *p_values, size_t count)
{
    VEC(double *) order = {0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(pool, order, &p_values[i]);
    VEC_SORT(order, smallest_first);
    double adjusted = 1;
    for (size_t rank = count; rank > 0; rank--) {
        double *p = order.at[rank - 1];
        *p = adjusted = fmin(adjusted, *p * (double)count / (double)rank);
    }
}
