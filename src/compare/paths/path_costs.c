#include "compare/paths/path_costs.h"

/* Where wall time is in proportion to the shares, any row gives the whole, even in a cut list. */
static double apportioned_wall_time(const struct profile *profile)
{
    for (size_t row = 0; row < profile->symbols.count; row++) {
        double share = profile_value(profile, row, METRIC_COVERAGE);
        if (share >= 0.01)
            return round_ratio(100 * profile_value(profile, row, METRIC_WALL_TIME) / share);
    }
    return profile_sum(profile, METRIC_WALL_TIME);
}

double stacks_cost(const struct evidence *e, const struct profile *profile)
{
    enum metric cost = additive_cost(&e->basis);
    struct measure own = profile_measure(profile);
    if (cost == METRIC_COVERAGE)
        return 100;
    if (cost == METRIC_WALL_TIME && profile->traits[TRAIT_WALL_APPORTIONED] &&
        !profile->calls.paths.count)
        return apportioned_wall_time(profile);
    return own.cost == cost && own.total != FIGURE_COUNT ? profile->figures[own.total]
                                                         : profile_sum(profile, cost);
}

struct path_scale path_scale_of(const struct evidence *e, const struct profile *profile)
{
    struct call_path sum = call_tree_sum(&profile->calls);
    double cost = or_zero(stacks_cost(e, profile));
    if (e->basis.cost == METRIC_WALL_TIME && sum.wall_time > 0)
        return (struct path_scale){0, cost / sum.wall_time};
    return (struct path_scale){sum.weight > 0 ? cost / sum.weight : 0, 0};
}

bool run_has_paths(const struct evidence *e, size_t run)
{
    VEC_EACH (profile, e->plan.runs[run].repeats)
        if (!(*profile)->calls.paths.count)
            return false;
    return !e->plan.entries[run].failed;
}

double run_pruned_pct(const struct run *run)
{
    double largest = 0;
    VEC_EACH (profile, run->repeats) {
        struct call_path sum = call_tree_sum(&(*profile)->calls);
        double pruned = 0;
        VEC_EACH (path, (*profile)->calls.paths)
            pruned += path->is_pruned ? path->weight : 0;
        largest = larger(largest, percent(pruned, sum.weight));
    }
    return largest;
}

void ledger_add(struct ledger *ledger, uint64_t key, size_t column, double cost)
{
    size_t index = *map_insert(ledger->pool, &ledger->by_key, key_number(key), ledger->slots.count);
    if (index == ledger->slots.count)
        VEC_PUSH(ledger->pool, ledger->slots, (struct ledger_slot){key, NO_INDEX});
    struct ledger_slot *slot = &ledger->slots.at[index];
    if (slot->last == NO_INDEX || ledger->entries.at[slot->last].column != column) {
        VEC_PUSH(ledger->pool, ledger->entries,
                 (struct ledger_entry){(uint32_t)column, slot->last, 0});
        slot->last = (uint32_t)ledger->entries.count - 1;
    }
    ledger->entries.at[slot->last].cost += cost;
}

double ledger_median(struct ledger *ledger, struct ledger_slot slot, size_t first, size_t count)
{
    ledger->room.count = 0;
    for (uint32_t at = slot.last; at != NO_INDEX; at = ledger->entries.at[at].previous) {
        struct ledger_entry entry = ledger->entries.at[at];
        if (entry.column >= first && entry.column < first + count)
            VEC_PUSH(ledger->pool, ledger->room, entry.cost);
    }
    if (2 * ledger->room.count < count)
        return 0;
    VEC_EXTEND(ledger->pool, ledger->room, count);
    double cost = median(ledger->room.at, count);
    return round_noise(cost, cost);
}
