#include "compare/summaries.h"

/*
 * Returns the list in `change`, such as `slower` or `added`, that the run belongs in. A build that
 * failed in the reference campaign too belongs in none, and gets NULL.
 */
static id_list *list_for(const struct evidence *e, const struct ranking *ranking,
                         struct campaign_change *change, uint32_t run)
{
    if (e->plan.entries[run].failed)
        return has_newly_failed(e, run) ? &change->newly_failed : NULL;
    if (!is_compared(e, run))
        return baseline_of(e, run) == run ? &change->added : &change->works_again;
    switch (ranking->outcomes[run].change.verdict) {
    case VERDICT_SLOWER:
        return &change->slower;
    case VERDICT_FASTER:
        return &change->faster;
    case VERDICT_UNCLEAR:
        return &change->unclear;
    default:
        return &change->ties;
    }
}

bool changes_are_alike(double least_pct, double most_pct)
{
    return most_pct - least_pct <= fmax(most_pct / 3, LEAST_CHANGE_PCT);
}

static bool moved_alike(const struct ranking *ranking, const struct campaign_change *change)
{
    const id_list *moved = change->slower.count ? &change->slower : &change->faster;
    size_t all =
        change->slower.count + change->faster.count + change->unclear.count + change->ties.count;
    double least = INFINITY, most = 0;
    VEC_EACH (run, *moved) {
        double size = fabs(ranking->outcomes[*run].change.delta_pct);
        least = fmin(least, size);
        most = fmax(most, size);
    }
    return all > 1 && moved->count == all && changes_are_alike(least, most);
}

static uint32_t winner_of(const struct evidence *e, const id_list *runs)
{
    return runs->count > 1 && !e->plan.entries[runs->at[0]].failed ? runs->at[0] : NO_INDEX;
}

static struct campaign_change compare_campaign(struct pool *pool, const struct evidence *e,
                                               const struct ranking *ranking, const id_list *runs,
                                               const id_list *references)
{
    struct campaign_change change = {.name = e->plan.runs[runs->at[0]].campaign,
                                     .winner = winner_of(e, runs),
                                     .former_winner = winner_of(e, references)};
    struct map by_baseline = {0};
    VEC_EACH (run, *runs) {
        id_list *list = list_for(e, ranking, &change, *run);
        if (list)
            VEC_PUSH(pool, *list, *run);
        map_insert(pool, &by_baseline, key_number(baseline_of(e, *run)), *run);
    }
    VEC_EACH (run, *references)
        if (map_get(&by_baseline, key_number(*run)) == NO_INDEX)
            VEC_PUSH(pool, change.gone, *run);
    change.moved_alike = moved_alike(ranking, &change);
    uint32_t former = map_get(&by_baseline, key_number(change.former_winner));
    if (change.winner != NO_INDEX && change.former_winner != NO_INDEX && former != change.winner)
        change.winner_changed = former == NO_INDEX || ranking->outcomes[former].failed ||
                                is_clearly_faster(pool, e, change.winner, former);
    return change;
}

campaign_list compare_campaigns(struct pool *pool, const struct evidence *e,
                                const struct ranking *ranking)
{
    id_list *ranked = POOL_ARRAY(pool, id_list, e->plan.groups.count);
    VEC_EACH (run, ranking->order)
        VEC_PUSH(pool, ranked[e->plan.entries[*run].group], *run);
    campaign_list changes = {0};
    for (size_t group = 1; group < e->plan.groups.count; group++)
        VEC_PUSH(pool, changes, compare_campaign(pool, e, ranking, &ranked[group], &ranked[0]));
    return changes;
}

static int best_first(const void *first, const void *second)
{
    const struct overall_build *a = first, *b = second;
    int order = ORDER(a->mean, b->mean);
    return order ? order : ORDER(a->runs.at[0], b->runs.at[0]);
}

static void list_builds(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                        struct overall *overall)
{
    VEC(struct overall_build) all = {0};
    struct map by_title = {0};
    /*
     * The runs come group by group, and a build's list is indexed by group. A build with no result
     * in one group therefore takes no later run, and ends up as incomplete.
     */
    VEC_EACH (run, ranking->order) {
        const struct plan_entry *entry = &e->plan.entries[*run];
        uint32_t at = *map_insert(pool, &by_title, key_string(entry->title), all.count);
        if (at >= all.count)
            VEC_PUSH(pool, all, (struct overall_build){.title = entry->title});
        if (!entry->failed && e->totals[*run].value > 0 && all.at[at].runs.count == entry->group)
            VEC_PUSH(pool, all.at[at].runs, *run);
    }
    VEC_EACH (build, all) {
        double logarithms = 0;
        VEC_EACH (run, build->runs)
            logarithms += log(e->totals[*run].value);
        build->mean = round_ratio(exp(logarithms / (double)e->plan.groups.count));
        if (build->runs.count == e->plan.groups.count)
            VEC_PUSH(pool, overall->builds, *build);
        else
            VEC_PUSH(pool, overall->incomplete, build->title);
    }
    VEC_SORT(overall->builds, best_first);
}

/* The groups were measured independently, so the errors of their logarithms add as squares. */
static struct judgement judge_means(struct pool *pool, const struct evidence *e,
                                    const struct overall_build *best,
                                    const struct overall_build *second)
{
    double squares = 0, log_ratio = log(best->mean / second->mean);
    bool is_in_doubt = false;
    for (size_t group = 0; group < best->runs.count; group++) {
        struct judgement change = judge_runs(pool, e, second->runs.at[group], best->runs.at[group]);
        struct interval pct = change.interval_pct;
        squares += pow((log1p(pct.high / 100) - log1p(pct.low / 100)) / 2, 2);
        is_in_doubt |= change.doubt && (change.doubt != DOUBT_REPEATS || !is_known(pct.low));
    }
    /* The half-width is NaN if any group has too few repeats for an interval. */
    double half_width = sqrt(squares) / (double)best->runs.count;
    struct judgement j = {.delta_pct = round_ratio(100 * expm1(log_ratio)),
                          .interval_pct = {round_ratio(100 * expm1(log_ratio - half_width)),
                                           round_ratio(100 * expm1(log_ratio + half_width))}};
    bool is_clear = is_known(half_width) ? j.interval_pct.high < 0 &&
                                               -j.delta_pct >= threshold_or_least(e->threshold_pct)
                                         : -j.delta_pct >= threshold_or_default(e->threshold_pct);
    j.verdict = is_clear && !is_in_doubt ? VERDICT_FASTER : VERDICT_UNCLEAR;
    return j;
}

struct overall overall_make(struct pool *pool, const struct evidence *e,
                            const struct ranking *ranking)
{
    struct overall overall = {0};
    list_builds(pool, e, ranking, &overall);
    if (overall.builds.count < 2 || !is_ranked(e))
        return (struct overall){0};
    overall.margin = judge_means(pool, e, &overall.builds.at[0], &overall.builds.at[1]);
    VEC_EACH (run, ranking->order) {
        uint32_t best = overall.builds.at[0].runs.at[e->plan.entries[*run].group];
        if (is_first_in_group(e, ranking, run) && *run != best &&
            is_clearly_faster(pool, e, *run, best))
            VEC_PUSH(pool, overall.exceptions, *run);
    }
    return overall;
}

static double speedup_of(double change_pct)
{
    return change_pct > -100 ? round_ratio(100 / (100 + change_pct)) : ABSENT;
}

static struct scaling_point point_of(const struct evidence *e, const struct judgement *change,
                                     uint32_t run)
{
    double value = e->plan.entries[run].scale_value, speedup = speedup_of(change->delta_pct),
           ideal = value / e->plan.entries[baseline_of(e, run)].scale_value,
           low = speedup_of(change->interval_pct.high), high = speedup_of(change->interval_pct.low);
    return (struct scaling_point){
        .run = run,
        .value = value,
        .speedup = speedup,
        .ideal_speedup = ideal,
        .efficiency_pct = percent(speedup, ideal),
        .speedup_interval = {low, high},
        .efficiency_interval_pct = {percent(low, ideal), percent(high, ideal)}};
}

static int by_value(const void *first, const void *second)
{
    const struct scaling_point *a = first, *b = second;
    return ORDER(a->value, b->value);
}

static bool beats(struct pool *pool, const struct evidence *e, const struct scaling_point *point,
                  const struct scaling_point *other)
{
    return point && other && point != other && is_clearly_faster(pool, e, point->run, other->run);
}

static struct curve curve_of(struct pool *pool, const struct evidence *e,
                             const struct ranking *ranking, const struct run_group *group)
{
    struct curve curve = {.title = group->title};
    VEC_EACH (run, group->runs)
        VEC_PUSH(pool, curve.points, point_of(e, &ranking->outcomes[*run].change, *run));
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
    if (!is_ranked(e))
        pool_fail(pool, OVDIFF_ERROR_INPUT,
                  "--scale: the inputs have no total in common, so they have no speed-up");
    struct scaling scaling = {.of_run =
                                  POOL_ARRAY(pool, const struct scaling_point *, e->plan.count)};
    VEC_EACH (group, e->plan.groups) {
        VEC_PUSH(pool, scaling.curves, curve_of(pool, e, ranking, group));
        VEC_EACH (point, VEC_LAST(scaling.curves).points)
            scaling.of_run[point->run] = point;
    }
    struct curve *curves = scaling.curves.at;
    if (scaling.curves.count > 1) {
        qsort_r(curves, scaling.curves.count, sizeof *curves, fastest_first, (void *)e->totals);
        scaling.has_clear_leader = beats(pool, e, curves[0].fastest, curves[1].fastest);
    }
    return scaling;
}

const struct scaling_point *scaling_point_of(const struct scaling *scaling, size_t run)
{
    static const struct scaling_point none = {NO_INDEX, ABSENT,           ABSENT,          ABSENT,
                                              ABSENT,   {ABSENT, ABSENT}, {ABSENT, ABSENT}};
    return scaling->of_run ? scaling->of_run[run] : &none;
}
