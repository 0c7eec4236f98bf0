#include "compare/evidence.h"

#include "base/limits.h"

/* The rows can account for no more time than was sampled, unless samples are missing. */
static double time_in_rows(const struct profile *profile, double clock)
{
    struct measure own = profile_measure(profile);
    bool is_whole =
        or_zero(profile->figures[FIGURE_LOST_SAMPLES]) == 0 && !profile->traits[TRAIT_UNDERCOUNTED];
    return own.cost == METRIC_TIME && is_whole ? fmin(clock, profile->figures[own.total]) : clock;
}

static struct profile *apportioned(struct pool *pool, const struct profile *profile, double clock)
{
    double *times = POOL_ARRAY(pool, double, profile->symbols.count),
           time = time_in_rows(profile, clock);
    for (size_t row = 0; row < profile->symbols.count; row++)
        times[row] = round_places(time * profile_value(profile, row, METRIC_COVERAGE) / 100, 9);
    struct profile *copy = profile_with_metric(pool, profile, METRIC_WALL_TIME, times);
    copy->traits[TRAIT_WALL_APPORTIONED] = true;
    return copy;
}

const struct run *with_wall_times(struct pool *pool, const struct run *runs, size_t count,
                                  enum figure clock)
{
    struct run *copies = POOL_ARRAY(pool, struct run, count);
    for (size_t run = 0; run < count; run++) {
        double usual = run_figure(&runs[run], clock);
        copies[run] = runs[run];
        memset(&copies[run].repeats, 0, sizeof copies[run].repeats);
        VEC_EACH (repeat, runs[run].repeats) {
            struct profile *profile = *repeat;
            double own = profile->figures[clock];
            if (profile_has(profile, METRIC_COVERAGE) && !profile_has(profile, METRIC_WALL_TIME))
                profile = apportioned(pool, profile, is_known(own) ? own : usual);
            VEC_PUSH(pool, copies[run].repeats, profile);
        }
    }
    return copies;
}

static double covered_wall_time(const struct profile *profile)
{
    double listed =
        profile->traits[TRAIT_TRUNCATED] ? profile_sum(profile, METRIC_COVERAGE) / 100 : 1;
    return listed > 0 ? profile_sum(profile, METRIC_WALL_TIME) / listed : ABSENT;
}

double covered_time(const struct run *run, enum metric cost)
{
    return cost == METRIC_WALL_TIME ? run_median(run, covered_wall_time)
                                    : run_figure(run, FIGURE_PROFILED_TIME);
}
