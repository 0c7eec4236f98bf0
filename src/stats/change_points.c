/*
 * Finds the lasting changes of level in a series, by penalised segmentation under the biweight
 * loss (Fearnhead and Rigaill, "Changepoint Detection in the Presence of Outliers", 2019).
 */
#include "stats/statistics.h"

#include "base/number.h"

/*
 * A point's loss is its squared distance from its level, in standard deviations. The distance is
 * capped at this value, so that one outlier cannot start a level.
 */
static const double cost_cap = 3;
/* A point more than this many standard deviations away is an outlier. */
static const double outlier_distance = 4;
/* For normal noise, this factor turns a median absolute deviation into a standard deviation. */
static const double deviations_per_mad = 1.4826;
/* Without a floor on the noise, a change in the last digit of an exact series would be a step. */
static const double least_deviation = 0.002;
/* The search tries this many possible levels within each standard deviation. */
static const double levels_per_deviation = 4;

/*
 * Returns by how much a step must lower the total loss of a series of `count` points to be
 * accepted. In simulation, under 5% of flat series then get a false step.
 */
static double penalty(size_t count)
{
    return fmax(3 * log((double)count) + 4, cost_cap * cost_cap + 2);
}

static double root_mean_square(const double *values, size_t count)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += values[i] * values[i];
    return sqrt(squares / (double)count);
}

/* Given distances from a centre in rising order, counts those that are too small to be outliers. */
static size_t count_near(struct sample distances)
{
    double limit =
        outlier_distance * fmax(deviations_per_mad * sorted_median(distances), least_deviation);
    while (distances.values[distances.count - 1] > limit)
        distances.count--;
    return distances.count;
}

/*
 * Estimates the noise from the jumps between neighbouring points, since a step disturbs only one
 * jump. Large jumps are ignored, unless there are more than four and they are over a third of all.
 * The series then alternates between speeds, which must not be taken for steps.
 */
static double deviation_of(struct pool *pool, struct sample series)
{
    size_t count = series.count - 1;
    double *jumps = POOL_ARRAY(pool, double, count);
    for (size_t i = 0; i < count; i++)
        jumps[i] = fabs(series.values[i + 1] - series.values[i]) / M_SQRT2;
    struct sample sorted = sample_sorted(pool, (struct sample){jumps, count});
    size_t near = count_near(sorted), large = count - near;
    return fmax(root_mean_square(sorted.values, large > 4 && 3 * large > count ? count : near),
                least_deviation);
}

/*
 * A candidate is a value that the latest level might have. Its cost is the least loss, with the
 * penalties for steps, of any split of the points so far whose last level has that value.
 */
struct candidate {
    double level, cost;
    uint32_t start; /* The candidate's level starts at this point of the series. */
};

typedef VEC(struct candidate) candidate_list;

static candidate_list list_candidates(struct pool *pool, struct sample series, double deviation)
{
    const double *sorted = sample_sorted(pool, series).values;
    double spacing = deviation / levels_per_deviation;
    candidate_list candidates = {0};
    for (size_t i = 0; i < series.count; i++) {
        double level = spacing * round(sorted[i] / spacing);
        if (!candidates.count || VEC_LAST(candidates).level != level)
            VEC_PUSH(pool, candidates, (struct candidate){level, 0, 0});
    }
    return candidates;
}

id_list find_change_points(struct pool *pool, struct sample series)
{
    id_list starts = {0};
    if (series.count < 4)
        return starts;
    struct pool *scratch = pool_child(pool);
    double deviation = deviation_of(scratch, series), step = penalty(series.count), best = 0;
    candidate_list candidates = list_candidates(scratch, series, deviation);
    uint32_t *last_start = POOL_ARRAY(scratch, uint32_t, series.count);
    for (uint32_t point = 0; point < series.count; point++) {
        double after_step = best + step;
        best = INFINITY;
        VEC_EACH (candidate, candidates) {
            if (after_step < candidate->cost)
                *candidate = (struct candidate){candidate->level, after_step, point};
            double distance = (series.values[point] - candidate->level) / deviation;
            candidate->cost += fmin(distance * distance, cost_cap * cost_cap);
            if (candidate->cost < best) {
                best = candidate->cost;
                last_start[point] = candidate->start;
            }
        }
    }
    for (uint32_t start = last_start[series.count - 1]; start; start = last_start[start - 1])
        VEC_PUSH(pool, starts, start);
    id_list_reverse(&starts);
    pool_free(scratch);
    return starts;
}

struct series_noise series_noise(struct pool *pool, struct sample series, const id_list *starts)
{
    double *distances = POOL_ARRAY(pool, double, series.count);
    for (size_t level = 0, i = 0; level <= starts->count; level++) {
        size_t end = level < starts->count ? starts->at[level] : series.count;
        for (double middle = median_between(pool, series.values, i, end); i < end; i++)
            distances[i] = fabs(series.values[i] - middle);
    }
    struct sample sorted = sample_sorted(pool, (struct sample){distances, series.count});
    size_t near = count_near(sorted);
    /* Each level's median takes a degree of freedom. */
    double freedom = (double)near - (double)starts->count - 1;
    if (freedom < 1)
        return (struct series_noise){.deviation = ABSENT};
    double deviation =
        fmax(root_mean_square(sorted.values, near) * sqrt((double)near / freedom), least_deviation);
    struct series_noise noise = {.scatter = {deviation, freedom}, .deviation = deviation};
    if (!is_rare(series.count - near, series.count)) {
        noise.deviation = root_mean_square(sorted.values, series.count);
        return noise;
    }
    for (uint32_t i = 0; i < series.count; i++)
        if (distances[i] > sorted.values[near - 1])
            VEC_PUSH(pool, noise.outliers, i);
    return noise;
}
