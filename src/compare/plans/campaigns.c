#include "compare/plans/campaigns.h"

static void sort_in(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                    struct campaign_change *change, uint32_t run)
{
    enum verdict verdict = ranking->outcomes[run].change.verdict;
    id_list *list = has_newly_failed(e, run)     ? &change->newly_failed
                    : verdict == VERDICT_FAILED  ? NULL
                    : baseline_of(e, run) == run ? &change->added
                    : !is_compared(e, run)       ? &change->mended
                    : verdict == VERDICT_SLOWER  ? &change->slower
                    : verdict == VERDICT_FASTER  ? &change->faster
                    : verdict == VERDICT_UNCLEAR ? &change->unclear
                                                 : &change->ties;
    if (list)
        VEC_PUSH(pool, *list, run);
    if (change->winner == NO_INDEX && verdict != VERDICT_FAILED)
        change->winner = run;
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

static struct campaign_change compare_one(struct pool *pool, const struct evidence *e,
                                          const struct ranking *ranking, id_list runs,
                                          id_list baselines)
{
    struct campaign_change change = {
        .name = e->plan.runs[runs.at[0]].campaign,
        .winner = NO_INDEX,
        .former_winner = ranking->outcomes[baselines.at[0]].failed ? NO_INDEX : baselines.at[0]};
    struct map namesakes = {0};
    VEC_EACH (run, runs) {
        sort_in(pool, e, ranking, &change, *run);
        map_insert(pool, &namesakes, key_number(baseline_of(e, *run)), *run);
    }
    VEC_EACH (run, baselines)
        if (map_get(&namesakes, key_number(*run)) == NO_INDEX)
            VEC_PUSH(pool, change.gone, *run);
    change.moved_alike = moved_alike(ranking, &change);
    change.has_rivals = runs.count > 1;
    uint32_t former = map_get(&namesakes, key_number(change.former_winner));
    if (change.winner != NO_INDEX && change.former_winner != NO_INDEX && former != change.winner)
        change.winner_changed =
            former == NO_INDEX || ranking->outcomes[former].failed ||
            pair_judge_alone(pool, &e->totals[former], &e->totals[change.winner],
                             ranking->given_threshold)
                    .verdict == VERDICT_FASTER;
    return change;
}

campaign_list compare_campaigns(struct pool *pool, const struct evidence *e,
                                const struct ranking *ranking)
{
    campaign_list changes = {0};
    id_list baselines = {0};
    /* The ranking keeps each campaign's runs together, with the baseline's first. */
    for (size_t start = 0, end; plan_has_reference(&e->plan) && start < ranking->order.count;
         start = end) {
        const uint32_t campaign = e->plan.entries[ranking->order.at[start]].group;
        for (end = start + 1; end < ranking->order.count &&
                              e->plan.entries[ranking->order.at[end]].group == campaign;)
            end++;
        id_list runs = {ranking->order.at + start, end - start, 0};
        if (start)
            VEC_PUSH(pool, changes, compare_one(pool, e, ranking, runs, baselines));
        else
            baselines = runs;
    }
    return changes;
}
