#include "compare/summaries.h"

/* Returns NULL for a build that failed before too, which is no news. */
static id_list *list_for(const struct evidence *e, const struct ranking *ranking,
                         struct campaign_change *change, uint32_t run)
{
    if (e->plan.entries[run].failed)
        return has_newly_failed(e, run) ? &change->newly_failed : NULL;
    if (!is_compared(e, run))
        return baseline_of(e, run) == run ? &change->added : &change->mended;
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

static struct campaign_change compare_one(struct pool *pool, const struct evidence *e,
                                          const struct ranking *ranking, const id_list *runs,
                                          const id_list *references)
{
    struct campaign_change change = {.name = e->plan.runs[runs->at[0]].campaign,
                                     .winner = winner_of(e, runs),
                                     .former_winner = winner_of(e, references)};
    struct map namesakes = {0};
    VEC_EACH (run, *runs) {
        id_list *list = list_for(e, ranking, &change, *run);
        if (list)
            VEC_PUSH(pool, *list, *run);
        map_insert(pool, &namesakes, key_number(baseline_of(e, *run)), *run);
    }
    VEC_EACH (run, *references)
        if (map_get(&namesakes, key_number(*run)) == NO_INDEX)
            VEC_PUSH(pool, change.gone, *run);
    change.moved_alike = moved_alike(ranking, &change);
    uint32_t former = map_get(&namesakes, key_number(change.former_winner));
    if (change.winner != NO_INDEX && change.former_winner != NO_INDEX && former != change.winner)
        change.winner_changed =
            former == NO_INDEX || ranking->outcomes[former].failed ||
            judge_runs(pool, e, former, change.winner).verdict == VERDICT_FASTER;
    return change;
}

campaign_list compare_campaigns(struct pool *pool, const struct evidence *e,
                                const struct ranking *ranking)
{
    campaign_list changes = {0};
    if (!plan_has_reference(&e->plan))
        return changes;
    id_list *ranked = POOL_ARRAY(pool, id_list, e->plan.groups.count);
    VEC_EACH (run, ranking->order)
        VEC_PUSH(pool, ranked[e->plan.entries[*run].group], *run);
    for (size_t group = 1; group < e->plan.groups.count; group++)
        VEC_PUSH(pool, changes, compare_one(pool, e, ranking, &ranked[group], &ranked[0]));
    return changes;
}
