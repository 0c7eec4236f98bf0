#include "compare/summaries.h"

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
    /* The ranking goes group by group, so a build with a gap gets no further runs. */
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

/* The groups were measured apart, so the errors of their logarithms add as squares. */
static void measure_lead(struct pool *pool, const struct evidence *e, double threshold_pct,
                         struct overall *overall)
{
    const struct overall_build *best = &overall->builds.at[0], *second = &overall->builds.at[1];
    double squares = 0, lead = log(best->mean / second->mean);
    bool is_in_doubt = false;
    for (size_t group = 0; group < best->runs.count; group++) {
        struct judgement change = judge_runs(pool, e, second->runs.at[group], best->runs.at[group]);
        struct interval pct = change.interval_pct;
        squares += pow((log1p(pct.high / 100) - log1p(pct.low / 100)) / 2, 2);
        is_in_doubt |= change.doubt && (change.doubt != DOUBT_REPEATS || !is_known(pct.low));
    }
    double half_width = sqrt(squares) / (double)best->runs.count;
    overall->delta_pct = round_ratio(100 * expm1(lead));
    overall->interval_pct = (struct interval){round_ratio(100 * expm1(lead - half_width)),
                                              round_ratio(100 * expm1(lead + half_width))};
    if (is_known(half_width))
        overall->is_clear = overall->interval_pct.high < 0 &&
                            -overall->delta_pct >= threshold_or_least(threshold_pct);
    else
        overall->is_clear = -overall->delta_pct >= threshold_or_default(threshold_pct);
    overall->is_clear &= !is_in_doubt;
}

struct overall overall_make(struct pool *pool, const struct evidence *e,
                            const struct ranking *ranking)
{
    struct overall overall = {0};
    if (!e->plan.by.count || e->plan.scale || e->plan.groups.count < 2 || !is_ranked(e))
        return overall;
    list_builds(pool, e, ranking, &overall);
    if (overall.builds.count < 2)
        return (struct overall){0};
    measure_lead(pool, e, e->threshold_pct, &overall);
    VEC_EACH (run, ranking->order) {
        uint32_t best = overall.builds.at[0].runs.at[e->plan.entries[*run].group];
        if (is_first_in_group(e, ranking, run) && *run != best &&
            judge_runs(pool, e, best, *run).verdict == VERDICT_FASTER)
            VEC_PUSH(pool, overall.upsets, *run);
    }
    return overall;
}
