#include "model/busiest.h"

#include "base/number.h"

/* Sampling noise cannot explain a gap of this many standard errors between two workers' costs. */
static const double least_standard_errors = 3;

/* A share is one worker's cost. Workers are numbered from 1, so a zeroed share has no worker. */
struct share {
    uint32_t worker;
    double cost;
};

/*
 * A group sums the costs of several places. Each symbol has one group for all its places, and one
 * for each function whose code it contains: its own function, and every inlined one.
 */
struct group {
    struct share current, largest;
    struct share of_symbols_busiest;
    uint32_t workers;
};

/*
 * An entry holds what three workers spent in one symbol or place: the current worker, the busiest
 * in the whole symbol, and the busiest in the place's own function, which may be an inlined one.
 */
struct entry {
    uint32_t symbol_group, function_group;
    struct share current, of_symbols_busiest, of_functions_busiest;
};

struct busiest {
    struct pool *pool;
    const struct symbols *symbols;
    uint32_t worker;
    VEC(struct entry) entries;
    VEC(struct group) groups;
    struct map entries_by_symbol, groups_by_key;
    id_list current_entries;
};

struct busiest *busiest_new(struct pool *pool, const struct symbols *symbols)
{
    struct busiest *busiest = POOL_NEW(pool, struct busiest);
    *busiest = (struct busiest){.pool = pool, .symbols = symbols, .worker = 1};
    return busiest;
}

static uint32_t find_group(struct busiest *busiest, uint32_t whole, uint32_t function)
{
    uint32_t at = *map_insert(busiest->pool, &busiest->groups_by_key, key_pair(whole, function),
                              busiest->groups.count);
    VEC_EXTEND(busiest->pool, busiest->groups, (size_t)at + 1);
    return at;
}

static uint32_t find_entry(struct busiest *busiest, uint32_t symbol)
{
    uint32_t at = *map_insert(busiest->pool, &busiest->entries_by_symbol, key_number(symbol),
                              busiest->entries.count);
    if (at < busiest->entries.count)
        return at;
    const struct place *place = busiest->symbols ? busiest->symbols->list.at[symbol].place : NULL;
    uint32_t whole = place ? place->whole : symbol;
    uint32_t function =
        place && place->call_count ? place->calls[place->call_count - 1].symbol : whole;
    struct entry entry = {.symbol_group = find_group(busiest, whole, NO_INDEX)};
    entry.function_group = find_group(busiest, whole, function);
    VEC_PUSH(busiest->pool, busiest->entries, entry);
    return at;
}

static double cost_of(struct share share, uint32_t worker)
{
    return share.worker == worker ? share.cost : 0;
}

/*
 * Adds to a worker's cost in `share`, replacing any earlier worker's cost. Returns true if this is
 * the first cost that the worker adds to `share`.
 */
static bool add_cost(struct share *share, uint32_t worker, double cost)
{
    bool is_first = share->worker != worker;
    *share = (struct share){worker, cost_of(*share, worker) + cost};
    return is_first;
}

void busiest_add(struct busiest *busiest, uint32_t symbol, double cost)
{
    if (!is_known(cost))
        return;
    uint32_t at = find_entry(busiest, symbol);
    struct entry *entry = &busiest->entries.at[at];
    struct group *groups = busiest->groups.at, *function = &groups[entry->function_group];
    if (add_cost(&entry->current, busiest->worker, cost))
        VEC_PUSH(busiest->pool, busiest->current_entries, at);
    add_cost(&groups[entry->symbol_group].current, busiest->worker, cost);
    function->workers += add_cost(&function->current, busiest->worker, cost);
}

/*
 * Records the current worker as the busiest in a group of places if its cost there is the highest
 * so far, and returns whether it is the busiest. On a tie, the earlier worker stays.
 */
static bool update_largest(struct group *group)
{
    if (!group->largest.worker || group->current.cost > group->largest.cost)
        group->largest = group->current;
    return group->largest.worker == group->current.worker;
}

void busiest_end_worker(struct busiest *busiest)
{
    VEC_EACH (at, busiest->current_entries) {
        struct entry *entry = &busiest->entries.at[*at];
        struct group *function = &busiest->groups.at[entry->function_group];
        if (update_largest(&busiest->groups.at[entry->symbol_group])) {
            entry->of_symbols_busiest = entry->current;
            function->of_symbols_busiest = function->current;
        }
        if (update_largest(function))
            entry->of_functions_busiest = entry->current;
    }
    busiest->current_entries.count = 0;
    busiest->worker++;
}

static const struct entry *entry_of(const struct busiest *busiest, uint32_t symbol)
{
    uint32_t at = map_get(&busiest->entries_by_symbol, key_number(symbol));
    return at == NO_INDEX ? NULL : &busiest->entries.at[at];
}

double busiest_cost(const struct busiest *busiest, uint32_t symbol, double sample_cost)
{
    const struct entry *entry = entry_of(busiest, symbol);
    if (!entry)
        return ABSENT;
    const struct group *function = &busiest->groups.at[entry->function_group];
    uint32_t symbols_busiest = busiest->groups.at[entry->symbol_group].largest.worker;
    double usual = cost_of(function->of_symbols_busiest, symbols_busiest);
    double largest = function->largest.cost;
    if (largest - usual > least_standard_errors * sqrt((largest + usual) * sample_cost))
        return cost_of(entry->of_functions_busiest, function->largest.worker);
    return cost_of(entry->of_symbols_busiest, symbols_busiest);
}

double busiest_workers(const struct busiest *busiest, uint32_t symbol)
{
    const struct entry *entry = entry_of(busiest, symbol);
    return entry ? busiest->groups.at[entry->function_group].workers : ABSENT;
}
