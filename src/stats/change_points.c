#include "stats/statistics.h"

#include "base/number.h"

/* A point's cost stops growing at this many standard deviations, so one outlier makes no level. */
static const double cost_cap = 3;
/* A point is an outlier from this many standard deviations on. */
static const double outlier_distance = 4;
/* A median absolute deviation times this is a standard deviation, for normal noise. */
static const double deviations_per_mad = 1.4826;
/* No series is taken to be steadier than this, or the last digit of an exact one would step. */
static const double least_deviation = 0.002;
/* The levels that are tried lie this many to a standard deviation. */
static const double levels_per_deviation = 4;

/* A step must save this much cost. In simulation, under 5% of flat series then get a step. */
static double penalty(size_t count)
{
    return fmax(3 * log((double)count) + 4, cost_cap * cost_cap + 2);
}

static double *sorted_copy(struct pool *pool, const double *values, size_t count)
{
    double *copy = memcpy(POOL_ARRAY(pool, double, count), values, count * sizeof *copy);
    median(copy, count);
    return copy;
}

static double root_mean_square(const double *values, size_t count)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += values[i] * values[i];
    return sqrt(squares / (double)count);
}

/* Returns how many of these distances, which are in rising order, are no outliers. */
static size_t count_near(const double *distances, size_t count)
{
    double middle = (distances[(count - 1) / 2] + distances[count / 2]) / 2;
    double limit = outlier_distance * fmax(deviations_per_mad * middle, least_deviation);
    while (distances[count - 1] > limit)
        count--;
    return count;
}

/*
 * Estimates the noise from the jumps between neighbours, of which a step disturbs only one. Where
 * over a third are large, the series has several speeds, and a few slow points make no level.
 */
static double deviation_of(struct pool *pool, struct sample series)
{
    size_t count = series.count - 1;
    double *jumps = POOL_ARRAY(pool, double, count);
    for (size_t i = 0; i < count; i++)
        jumps[i] = fabs(series.values[i + 1] - series.values[i]) / M_SQRT2;
    jumps = sorted_copy(pool, jumps, count);
    size_t near = count_near(jumps, count), large = count - near;
    return fmax(root_mean_square(jumps, large > 4 && 3 * large > count ? count : near),
                least_deviation);
}

/* A level that the series could be on so far, with the cheapest segmentation that ends on it. */
struct candidate {
    double level, cost;
    uint32_t start; /* Its last segment starts here. */
};

typedef VEC(struct candidate) candidate_list;

static candidate_list list_candidates(struct pool *pool, struct sample series, double deviation)
{
    const double *sorted = sorted_copy(pool, series.values, series.count);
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
    size_t count = 0;
    for (uint32_t start = last_start[series.count - 1]; start; start = last_start[start - 1])
        count++;
    VEC_EXTEND(pool, starts, count);
    for (uint32_t start = last_start[series.count - 1]; start; start = last_start[start - 1])
        starts.at[--count] = start;
    pool_free(scratch);
    return starts;
}

static const double *distances_from_levels(struct pool *pool, struct sample series,
                                           const id_list *starts)
{
    double *distances = POOL_ARRAY(pool, double, series.count);
    for (size_t level = 0; level <= starts->count; level++) {
        size_t first = level ? starts->at[level - 1] : 0,
               end = level < starts->count ? starts->at[level] : series.count;
        double middle = median(sorted_copy(pool, series.values + first, end - first), end - first);
        for (size_t i = first; i < end; i++)
            distances[i] = fabs(series.values[i] - middle);
    }
    return distances;
}

struct series_noise series_noise(struct pool *pool, struct sample series, const id_list *starts)
{
    const double *distances = distances_from_levels(pool, series, starts),
                 *sorted = sorted_copy(pool, distances, series.count);
    size_t near = count_near(sorted, series.count);
    /* Each level's median takes a degree of freedom. */
    double freedom = (double)near - (double)starts->count - 1;
    if (freedom < 1)
        return (struct series_noise){.deviation = ABSENT};
    double deviation =
        fmax(root_mean_square(sorted, near) * sqrt((double)near / freedom), least_deviation);
    struct series_noise noise = {.scatter = {deviation, freedom}, .deviation = deviation};
    if (!is_rare(series.count - near, series.count)) {
        noise.deviation = root_mean_square(sorted, series.count);
        return noise;
    }
    for (uint32_t i = 0; i < series.count; i++)
        if (distances[i] > sorted[near - 1])
            VEC_PUSH(pool, noise.outliers, i);
    return noise;
}
