#include "compare/history/series.h"

#include "base/text.h"

/* Inputs of one run form one series, which has their name if they agree on one. */
static const char *name_for_lone_runs(const struct plan *plan, const bool *is_alone)
{
    const char *name = NULL;
    for (size_t run = 0; run < plan->count; run++) {
        const char *own = plan->runs[run].build;
        if (is_alone[run] && (!own || (name && strcmp(name, own) != 0)))
            return "total";
        name = is_alone[run] ? own : name;
    }
    return name;
}

struct point_series point_series_of(struct pool *pool, const struct plan *plan)
{
    struct point_series timeline = {0};
    struct map points = {0}, builds = {0}, series = {0};
    uint32_t *point_of = POOL_ARRAY(pool, uint32_t, plan->count),
             *sizes = POOL_ARRAY(pool, uint32_t, plan->count);
    bool *is_alone = POOL_ARRAY(pool, bool, plan->count);
    for (size_t run = 0; run < plan->count; run++) {
        const char *point =
            plan->runs[run].campaign ? plan->runs[run].campaign : plan->runs[run].name;
        point_of[run] = *map_insert(pool, &points, key_string(point), timeline.points.count);
        if (!sizes[point_of[run]]++)
            VEC_PUSH(pool, timeline.points, point);
    }
    for (size_t run = 0; run < plan->count; run++)
        if (sizes[point_of[run]] > 1)
            map_add(pool, &builds, key_string(plan->runs[run].build));
    for (size_t run = 0; run < plan->count; run++)
        is_alone[run] = map_get(&builds, key_string(plan->runs[run].build)) == NO_INDEX;
    const char *lone_name = name_for_lone_runs(plan, is_alone);
    for (uint32_t run = 0; run < plan->count; run++) {
        const char *name = is_alone[run] ? lone_name : plan->runs[run].build;
        uint32_t at = *map_insert(pool, &series, key_string(name), timeline.series.count);
        if (at >= timeline.series.count) {
            uint32_t *runs = POOL_ARRAY(pool, uint32_t, timeline.points.count);
            VEC_PUSH(pool, timeline.series,
                     (struct series_runs){
                         name, memset(runs, 0xff, timeline.points.count * sizeof *runs)});
        }
        timeline.series.at[at].runs[point_of[run]] = run;
    }
    return timeline;
}

/* The repeat with rows, if any has them, whose total is nearest the median. */
static struct profile *typical_repeat(struct pool *pool, const struct evidence *e, uint32_t run)
{
    const struct run *point = &e->plan.runs[run];
    struct profile *best = point->repeats.at[0];
    double total = e->totals[run].value;
    VEC_EACH (profile, point->repeats)
        if ((*profile)->symbols.count && fabs((*profile)->figures[e->basis.total] - total) <
                                             fabs(best->figures[e->basis.total] - total))
            best = *profile;
    if (best->figures[e->basis.total] == total || !is_known(total))
        return best;
    best = profile_view(pool, best);
    best->figures[e->basis.total] = total;
    return best;
}

struct run level_run(struct pool *pool, const struct evidence *e, const uint32_t *runs,
                     size_t count, const char *name)
{
    struct run level = {.name = name, .label = name, .origin = e->plan.runs[runs[0]].origin};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(pool, level.repeats, typical_repeat(pool, e, runs[i]));
    return level;
}
