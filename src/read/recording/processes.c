#include "read/recording/processes.h"

void processes_add(struct processes *processes, struct memory_change change)
{
    change.order = processes->changes.count;
    VEC_PUSH(processes->pool, processes->changes, change);
}

static int by_time(const void *left, const void *right)
{
    const struct memory_change *a = left, *b = right;
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->order, b->order);
}

static void apply(struct processes *processes, const struct memory_change *change)
{
    struct pool *pool = processes->pool;
    uint32_t parent = change->kind == CHANGE_FORK
                          ? map_get(&processes->newest_space_by_process, key_number(change->parent))
                          : NO_INDEX;
    uint32_t *at = map_insert(pool, &processes->newest_space_by_process,
                              key_number(change->process), NO_INDEX);
    if (change->kind != CHANGE_MAP || *at == NO_INDEX) {
        VEC_PUSH(
            pool, processes->spaces,
            (struct address_space){change->process, *at, parent, change->time, UINT64_MAX, {0}});
        if (*at != NO_INDEX)
            processes->spaces.at[*at].until = change->time;
        *at = (uint32_t)processes->spaces.count - 1;
    }
    ranges_add(pool, &processes->spaces.at[*at].mappings, change->mapping.start,
               change->mapping.end, (size_t)(change - processes->changes.at));
}

void processes_replay(struct processes *processes)
{
    VEC_SORT(processes->changes, by_time);
    VEC_EACH (change, processes->changes)
        apply(processes, change);
    VEC_EACH (space, processes->spaces)
        ranges_sort(&space->mappings);
}

const struct address_space *processes_space(const struct processes *processes, uint32_t process,
                                            uint64_t time)
{
    uint32_t at = map_get(&processes->newest_space_by_process, key_number(process));
    while (at != NO_INDEX && processes->spaces.at[at].since > time)
        at = processes->spaces.at[at].earlier;
    return at == NO_INDEX ? NULL : &processes->spaces.at[at];
}

/*
 * A JIT may map one range again and again. Equal ranges lie together in the order of time, so this
 * finds the first of them that was mapped after `time`, as `last` was.
 */
static size_t first_after(const struct processes *processes, const range_list *mappings,
                          const struct range *last, uint64_t time)
{
    size_t low = last->first_equal, high = (size_t)(last - mappings->at);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (processes->changes.at[mappings->at[middle].value].time > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static const struct memory_change *latest_mapping(const struct processes *processes,
                                                  const range_list *mappings, uint64_t time,
                                                  uint64_t address)
{
    const struct memory_change *latest = NULL;
    for (const struct range *range = ranges_find(mappings, address); range;) {
        const struct memory_change *change = &processes->changes.at[range->value];
        if (change->time > time) {
            range = ranges_find_before(mappings, first_after(processes, mappings, range, time),
                                       address);
            continue;
        }
        latest = latest && latest > change ? latest : change;
        range = ranges_find_before(mappings, range->first_equal, address);
    }
    return latest;
}

const struct mapping *processes_mapping(const struct processes *processes,
                                        const struct address_space *space, uint64_t time,
                                        uint64_t address)
{
    while (space) {
        const struct memory_change *change =
            latest_mapping(processes, &space->mappings, time, address);
        if (change)
            return &change->mapping;
        time = space->since;
        space = space->parent == NO_INDEX ? NULL : &processes->spaces.at[space->parent];
    }
    return NULL;
}
