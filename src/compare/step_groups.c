/* Groups a history's steps by their point in time, to show which builds changed together. */
#include "compare/history.h"

static double size_pct(const struct step *step)
{
    return fabs(step_change(step)->delta_pct);
}

static bool all_moved_alike(const struct history *history, const struct step_group *group)
{
    size_t present = 0;
    VEC_EACH (series, history->series)
        present += is_known(series->totals[group->largest->point]);
    double least_pct = INFINITY;
    VEC_EACH (step, group->steps)
        least_pct = fmin(least_pct, size_pct(*step));
    return present > 1 && group->steps.count == present &&
           changes_are_alike(least_pct, size_pct(group->largest));
}

static int latest_first(const void *first, const void *second)
{
    const struct step *a = ((const struct step_group *)first)->largest,
                      *b = ((const struct step_group *)second)->largest;
    int order = ORDER(b->point, a->point);
    return order ? order : ORDER(step_change(b)->delta, step_change(a)->delta);
}

step_group_list group_steps(struct pool *pool, const struct history *history, bool with_drifts)
{
    step_group_list groups = {0};
    struct map by_point = {0};
    VEC_EACH (series, history->series) {
        if (series->drift && !with_drifts)
            continue;
        VEC_EACH (step, series->steps) {
            struct key key = key_pair((uint32_t)step->point, step_change(step)->delta > 0);
            size_t at = *map_insert(pool, &by_point, key, groups.count);
            VEC_EXTEND(pool, groups, at + 1);
            struct step_group *group = &groups.at[at];
            VEC_PUSH(pool, group->steps, step);
            if (!group->largest || size_pct(step) > size_pct(group->largest))
                group->largest = step;
        }
    }
    VEC_EACH (group, groups)
        group->moved_alike = all_moved_alike(history, group);
    VEC_SORT(groups, latest_first);
    return groups;
}
