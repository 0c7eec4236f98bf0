#include "compare/summaries.h"

static double speedup_of(double change_pct)
{
    return change_pct > -100 ? round_ratio(100 / (100 + change_pct)) : ABSENT;
}

static struct scaling_point point_of(const struct evidence *e, const struct ranking *ranking,
                                     uint32_t run)
{
    const struct judgement *change = &ranking->outcomes[run].change;
    struct scaling_point point = {.run = run,
                                  .value = e->plan.entries[run].position,
                                  .speedup = speedup_of(change->delta_pct),
                                  .ideal_speedup = e->plan.entries[run].position /
                                                   e->plan.entries[baseline_of(e, run)].position,
                                  .speedup_interval = {speedup_of(change->interval_pct.high),
                                                       speedup_of(change->interval_pct.low)}};
    point.efficiency_pct = percent(point.speedup, point.ideal_speedup);
    point.efficiency_interval_pct =
        (struct interval){percent(point.speedup_interval.low, point.ideal_speedup),
                          percent(point.speedup_interval.high, point.ideal_speedup)};
    return point;
}

static int by_value(const void *first, const void *second)
{
    const struct scaling_point *a = first, *b = second;
    return ORDER(a->value, b->value);
}

static bool beats(struct pool *pool, const struct evidence *e, const struct scaling_point *point,
                  const struct scaling_point *other)
{
    return point && other && point != other &&
           judge_runs(pool, e, other->run, point->run).verdict == VERDICT_FASTER;
}

static struct curve curve_of(struct pool *pool, const struct evidence *e,
                             const struct ranking *ranking, const id_list *runs)
{
    struct curve curve = {.title = e->plan.groups.at[e->plan.entries[runs->at[0]].group].title};
    VEC_EACH (run, *runs)
        VEC_PUSH(pool, curve.points, point_of(e, ranking, *run));
    VEC_SORT(curve.points, by_value);
    VEC_EACH (point, curve.points) {
        if (ranking->outcomes[point->run].rank == 1 && !curve.fastest)
            curve.fastest = point;
        if (!ranking->outcomes[point->run].failed)
            curve.last = point;
    }
    curve.has_peaked = beats(pool, e, curve.fastest, curve.last);
    return curve;
}

static int fastest_first(const void *first, const void *second, void *totals)
{
    const struct curve *a = first, *b = second;
    const struct total *of_run = totals;
    int order = ORDER(!a->fastest, !b->fastest);
    if (a->fastest && b->fastest)
        order = ORDER(of_run[a->fastest->run].value, of_run[b->fastest->run].value);
    return order ? order : ORDER(a->points.at[0].run, b->points.at[0].run);
}

struct scaling scaling_make(struct pool *pool, const struct evidence *e,
                            const struct ranking *ranking)
{
    struct scaling scaling = {0};
    if (!e->plan.scale)
        return scaling;
    if (!is_ranked(e))
        pool_fail(pool, OVDIFF_ERROR_INPUT,
                  "--scale: the inputs have no total in common, so they have no speed-up");
    const id_list *members = plan_members(pool, &e->plan);
    for (size_t group = 0; group < e->plan.groups.count; group++)
        VEC_PUSH(pool, scaling.curves, curve_of(pool, e, ranking, &members[group]));
    if (scaling.curves.count > 1)
        qsort_r(scaling.curves.at, scaling.curves.count, sizeof *scaling.curves.at, fastest_first,
                (void *)e->totals);
    scaling.has_clear_leader =
        scaling.curves.count > 1 &&
        beats(pool, e, scaling.curves.at[0].fastest, scaling.curves.at[1].fastest);
    scaling.of_run = POOL_ARRAY(pool, const struct scaling_point *, e->plan.count);
    VEC_EACH (curve, scaling.curves)
        VEC_EACH (point, curve->points)
            scaling.of_run[point->run] = point;
    return scaling;
}

const struct scaling_point *scaling_point_of(const struct scaling *scaling, size_t run)
{
    static const struct scaling_point none = {NO_INDEX, ABSENT,           ABSENT,          ABSENT,
                                              ABSENT,   {ABSENT, ABSENT}, {ABSENT, ABSENT}};
    return scaling->of_run ? scaling->of_run[run] : &none;
}
