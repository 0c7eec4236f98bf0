#include "stats/statistics.h"

#include "base/number.h"
#include "base/vec.h"

/* The exact distribution takes time as the square of (all values) x (the smaller side). */
enum {
    LARGEST_EXACT = 5000
};

struct indexed {
    double value;
    size_t index;
};

static int by_value(const void *a, const void *b)
{
    return ORDER(((const struct indexed *)a)->value, ((const struct indexed *)b)->value);
}

/* The values of both samples, in order. Those of `a` have the first indices. */
static struct indexed *sorted(struct pool *pool, struct sample a, struct sample b)
{
    struct indexed *items = POOL_ARRAY(pool, struct indexed, a.count + b.count);
    for (size_t i = 0; i < a.count + b.count; i++)
        items[i] = (struct indexed){i < a.count ? a.values[i] : b.values[i - a.count], i};
    qsort(items, a.count + b.count, sizeof *items, by_value);
    return items;
}

/* Counts the ways of choosing `chosen` of the ranks by their sum, and takes the nearer tail. */
static double exact_tail(struct pool *pool, const size_t *ranks, size_t count, size_t chosen,
                         size_t observed)
{
    size_t width = 2 * count * chosen + 1;
    double *ways = POOL_ARRAY(pool, double, (chosen + 1) * width);
    ways[0] = 1;
    for (size_t i = 0; i < count; i++)
        for (size_t k = i < chosen ? i + 1 : chosen; k > 0 && k + (count - 1 - i) >= chosen; k--)
            for (size_t sum = k * (k - 1); sum <= (k - 1) * ranks[i]; sum++)
                ways[k * width + sum + ranks[i]] += ways[(k - 1) * width + sum];
    double below = 0, above = 0, all = 0;
    for (size_t sum = 0; sum < width; sum++) {
        double these = ways[chosen * width + sum];
        below += sum <= observed ? these : 0;
        above += sum >= observed ? these : 0;
        all += these;
    }
    return fmin(below, above) / all;
}

static double normal_tail(const size_t *ranks, size_t count, size_t chosen, size_t observed)
{
    double n = (double)count, k = (double)chosen, squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow((double)ranks[i] - (n + 1), 2);
    double deviation = sqrt(k * (n - k) / (n * (n - 1)) * squares);
    return deviation > 0
               ? erfc((fabs((double)observed - k * (n + 1)) - 1) / deviation / M_SQRT2) / 2
               : 1;
}

double rank_test(struct pool *parent, struct sample a, struct sample b)
{
    if (a.count > b.count)
        return rank_test(parent, b, a);
    struct pool *pool = pool_child(parent);
    size_t count = a.count + b.count, observed = 0;
    const struct indexed *items = sorted(pool, a, b);
    /* Ranks are doubled, so that the mean rank of a tie is whole. */
    size_t *ranks = POOL_ARRAY(pool, size_t, count);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && items[end].value == items[first].value;)
            end++;
        for (size_t i = first; i < end; i++) {
            ranks[i] = first + 1 + end;
            observed += items[i].index < a.count ? ranks[i] : 0;
        }
    }
    double tail = count * a.count <= LARGEST_EXACT
                      ? exact_tail(pool, ranks, count, a.count, observed)
                      : normal_tail(ranks, count, a.count, observed);
    pool_free(pool);
    return fmin(1, 2 * tail);
}

double rank_test_floor(size_t a, size_t b)
{
    double p = 2;
    for (size_t i = 1; i <= a; i++)
        p *= (double)i / (double)(b + i);
    return p;
}

static double log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

/* The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22). */
static double incomplete_beta(double x, double a, double b)
{
    if (x <= 0)
        return 0;
    if (x > (a + 1) / (a + b + 2))
        return 1 - incomplete_beta(1 - x, b, a);
    double fraction = 1;
    for (int step = 400; step > 0; step--) {
        double m = floor(step / 2.0);
        double term = step % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                               : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        fraction = 1 + term / fraction;
    }
    return exp(a * log(x) + b * log1p(-x) + log_gamma(a + b) - log_gamma(a) - log_gamma(b)) /
           (a * fraction);
}

struct estimate {
    double mean, variance; /* of the mean */
};

static struct estimate estimate(struct sample sample)
{
    double n = (double)sample.count, offset = 0, squares = 0;
    for (size_t i = 0; i < sample.count; i++)
        offset += (sample.values[i] - sample.values[0]) / n;
    double mean = sample.values[0] + offset;
    for (size_t i = 0; i < sample.count; i++)
        squares += pow(sample.values[i] - mean, 2);
    return (struct estimate){mean, squares / (n - 1) / n};
}

/* Welch and Satterthwaite's degrees of freedom. */
static double freedom_of(struct estimate first, size_t a, struct estimate second, size_t b)
{
    double variance = first.variance + second.variance;
    return 1 / (pow(first.variance / variance, 2) / (double)(a - 1) +
                pow(second.variance / variance, 2) / (double)(b - 1));
}

double student_tails(double t, double freedom)
{
    return incomplete_beta(freedom / (freedom + t * t), freedom / 2, 0.5);
}

double welch_test(struct sample a, struct sample b)
{
    if (a.count < 2 || b.count < 2)
        return ABSENT;
    struct estimate first = estimate(a), second = estimate(b);
    double variance = first.variance + second.variance;
    if (!(variance > 0))
        return first.mean == second.mean ? ABSENT : 0;
    return student_tails((first.mean - second.mean) / sqrt(variance),
                         freedom_of(first, a.count, second, b.count));
}

struct sample sample_without_stray(struct sample sorted)
{
    if (sorted.count < 3)
        return sorted;
    const double *values = sorted.values;
    size_t last = sorted.count - 1;
    double low_gap = values[1] - values[0], high_gap = values[last] - values[last - 1];
    struct sample others = {high_gap >= low_gap ? values : values + 1, last};
    /* A few values are often close by chance, so among those a stray must lie further out. */
    double least = fmax(3 * (others.values[last - 1] - others.values[0]),
                        values[last / 2] * (sorted.count < 5 ? 0.2 : 0.1));
    return fmax(low_gap, high_gap) > least ? others : sorted;
}

/* The smallest x from `low` to `high` at which a rising predicate holds. */
static double bisect(double low, double high, bool (*holds)(double x, const void *context),
                     const void *context)
{
    for (int step = 0; step < 60; step++) {
        double middle = (low + high) / 2;
        *(holds(middle, context) ? &high : &low) = middle;
    }
    return high;
}

struct tail {
    double chance, freedom;
};

static bool is_in_tail(double t, const void *context)
{
    const struct tail *tail = context;
    return student_tails(t, tail->freedom) <= tail->chance;
}

double student_quantile(double chance, double freedom)
{
    /* With one degree of freedom, the widest case, the tails hold less than 1/t. */
    return bisect(0, 1 / chance, is_in_tail, &(struct tail){chance, freedom});
}

static struct interval welch_interval(struct sample a, struct sample b)
{
    struct estimate first = estimate(a), second = estimate(b);
    double error = sqrt(first.variance + second.variance),
           freedom = freedom_of(first, a.count, second, b.count);
    double reach = error > 0 ? error * student_quantile(SIGNIFICANCE_LEVEL, freedom) : 0;
    return (struct interval){second.mean - first.mean - reach, second.mean - first.mean + reach};
}

struct differences {
    struct sample a, b;
    size_t wanted;
};

/* Counts the differences b - a up to x without listing them, as there can be 10^8. */
static bool has_enough_below(double x, const void *context)
{
    const struct differences *all = context;
    size_t count = 0;
    for (size_t i = 0, below = 0; i < all->a.count; i++, count += below)
        while (below < all->b.count && all->b.values[below] - all->a.values[i] <= x)
            below++;
    return count >= all->wanted;
}

static struct interval hodges_lehmann_interval(struct sample a, struct sample b)
{
    double pairs = (double)(a.count * b.count);
    double outside = floor(
        pairs / 2 - NORMAL_QUANTILE * sqrt(pairs * (double)(a.count + b.count + 1) / 12) - 0.5);
    struct differences low = {a, b, (size_t)fmax(0, outside) + 1},
                       high = {a, b, a.count * b.count + 1 - low.wanted};
    double least = b.values[0] - a.values[a.count - 1], most = b.values[b.count - 1] - a.values[0];
    return (struct interval){bisect(least, most, has_enough_below, &low),
                             bisect(least, most, has_enough_below, &high)};
}

static struct sample logarithms(struct pool *pool, struct sample sample)
{
    double *values = POOL_ARRAY(pool, double, sample.count);
    for (size_t i = 0; i < sample.count; i++)
        values[i] = log(sample.values[i]);
    return (struct sample){values, sample.count};
}

struct interval ratio_interval(struct pool *pool, struct sample a, struct sample b)
{
    if (a.count < 2 || b.count < 2 || !(a.values[0] > 0 && b.values[0] > 0))
        return (struct interval){ABSENT, ABSENT};
    bool by_ranks = rank_test_floor(a.count, b.count) <= SIGNIFICANCE_LEVEL;
    struct interval shift = (by_ranks ? hodges_lehmann_interval
                                      : welch_interval)(logarithms(pool, a), logarithms(pool, b));
    return (struct interval){exp(shift.low), exp(shift.high)};
}

void adjust_holm(struct pool *pool, double *p_values, size_t count)
{
    const struct indexed *items =
        sorted(pool, (struct sample){p_values, count}, (struct sample){0});
    double adjusted = 0;
    for (size_t i = 0; i < count; i++)
        p_values[items[i].index] = adjusted =
            fmax(adjusted, fmin(1, items[i].value * (double)(count - i)));
}

void adjust_benjamini_hochberg(struct pool *pool, double *p_values, size_t count)
{
    const struct indexed *items =
        sorted(pool, (struct sample){p_values, count}, (struct sample){0});
    double adjusted = 1;
    for (size_t i = count; i > 0; i--)
        p_values[items[i - 1].index] = adjusted =
            fmin(adjusted, items[i - 1].value * (double)count / (double)i);
}
