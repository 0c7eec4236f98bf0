#include "model/runs.h"

#include "base/limits.h"

bool run_has_trait(const struct run *run, enum trait trait)
{
    VEC_EACH (profile, run->repeats)
        if ((*profile)->traits[trait])
            return true;
    return false;
}

bool run_failed(const struct run *run)
{
    return run_has_trait(run, TRAIT_FAILED);
}

const char *run_fact(const struct run *run, enum fact fact)
{
    VEC_EACH (profile, run->repeats)
        if ((*profile)->facts[fact])
            return (*profile)->facts[fact];
    return NULL;
}

size_t run_figures(const struct run *run, enum figure figure, double *values)
{
    size_t count = 0;
    VEC_EACH (profile, run->repeats)
        if (is_known((*profile)->figures[figure]))
            values[count++] = (*profile)->figures[figure];
    return count;
}

double run_figure(const struct run *run, enum figure figure)
{
    double values[LIMIT_REPEATS];
    return median(values, run_figures(run, figure, values));
}

void ovdiff_profiles_free(ovdiff_profiles *profiles)
{
    if (profiles)
        pool_free(profiles->pool);
}
