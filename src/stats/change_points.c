#include "stats/change_points.h"

#include "base/number.h"

/* From this many standard deviations on, a point costs no more, so no one point makes a level. */
static const double reach = 3;
/* What a median absolute deviation is multiplied by to give a standard one. */
static const double deviations_per_mad = 1.4826;
/* No series is taken to be steadier than this, or the last digit of an exact one would step. */
static const double least_deviation = 0.002;
/* The levels that are tried lie this many to a standard deviation. */
static const double levels_per_deviation = 4;

/* What a step must save. Simulation sets it: a flat series gets a step under 5% of the time. */
static double penalty(size_t count)
{
    return fmax(3 * log((double)count) + 4, reach * reach + 2);
}

/* The root mean square of the sizes that are no strays, and how many those are. It sorts them. */
static struct scatter typical_size(double *sizes, size_t count)
{
    double limit = 4 * fmax(deviations_per_mad * median(sizes, count), least_deviation),
           squares = 0;
    size_t kept = 0;
    for (; kept < count && sizes[kept] <= limit; kept++)
        squares += sizes[kept] * sizes[kept];
    return (struct scatter){sqrt(squares / (double)kept), (double)kept};
}

/* From the differences between neighbours, of which a step disturbs only one. */
static double deviation_of(struct pool *pool, struct sample series)
{
    double *sizes = POOL_ARRAY(pool, double, series.count - 1);
    for (size_t i = 1; i < series.count; i++)
        sizes[i - 1] = fabs(series.values[i] - series.values[i - 1]) / M_SQRT2;
    return fmax(typical_size(sizes, series.count - 1).deviation, least_deviation);
}

/* A level that the points so far could end on, and the best way for them to do so. */
struct candidate {
    double level, cost;
    uint32_t start; /* of its last segment */
};

typedef VEC(struct candidate) candidate_list;

static candidate_list list_candidates(struct pool *pool, struct sample series, double deviation)
{
    double *sorted = memcpy(POOL_ARRAY(pool, double, series.count), series.values,
                            series.count * sizeof *sorted);
    double spacing = deviation / levels_per_deviation;
    median(sorted, series.count);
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
            candidate->cost += fmin(distance * distance, reach * reach);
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

struct scatter series_scatter(struct pool *pool, struct sample series, const id_list *starts)
{
    double *sizes =
        memcpy(POOL_ARRAY(pool, double, series.count), series.values, series.count * sizeof *sizes);
    for (size_t level = 0; level <= starts->count; level++) {
        size_t first = level ? starts->at[level - 1] : 0,
               end = level < starts->count ? starts->at[level] : series.count;
        double middle = median(sizes + first, end - first);
        for (size_t i = first; i < end; i++)
            sizes[i] = fabs(sizes[i] - middle);
    }
    struct scatter scatter = typical_size(sizes, series.count);
    /* Each level's median takes a degree of freedom. */
    double freedom = scatter.freedom - (double)starts->count - 1;
    return freedom < 1 ? (struct scatter){0}
                       : (struct scatter){fmax(scatter.deviation * sqrt(scatter.freedom / freedom),
                                               least_deviation),
                                          freedom};
}
