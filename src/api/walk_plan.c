/* The public view of groups and of a scaling study. */
#include "report/comparison.h"

const char *ovdiff_run_group(const ovdiff_comparison *c, size_t run)
{
    const struct plan *plan = &c->diff.evidence->plan;
    return plan->groups.at[plan->entries[run].group].title;
}

size_t ovdiff_overall_count(const ovdiff_comparison *c)
{
    return c->diff.overall.builds.count;
}

const char *ovdiff_overall_name(const ovdiff_comparison *c, size_t place)
{
    return c->diff.overall.builds.at[place].title;
}

double ovdiff_overall_mean(const ovdiff_comparison *c, size_t place)
{
    return c->diff.overall.builds.at[place].mean;
}

static double with_interval(double value, struct interval interval, double *low, double *high)
{
    if (low)
        *low = interval.low;
    if (high)
        *high = interval.high;
    return value;
}

double ovdiff_run_speedup(const ovdiff_comparison *c, size_t run, double *low, double *high)
{
    const struct scaling_point *point = scaling_point_of(&c->diff.scaling, run);
    return with_interval(point->speedup, point->speedup_interval, low, high);
}

double ovdiff_run_efficiency_pct(const ovdiff_comparison *c, size_t run, double *low, double *high)
{
    const struct scaling_point *point = scaling_point_of(&c->diff.scaling, run);
    return with_interval(point->efficiency_pct, point->efficiency_interval_pct, low, high);
}
