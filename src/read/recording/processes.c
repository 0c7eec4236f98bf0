/* Tells which file a process had mapped at an address, at a given time. */
#include "read/recording/recording.h"

struct process *process_get(struct recording *recording, uint32_t id)
{
    struct pool *pool = recording->pool;
    uint32_t at =
        *map_insert(pool, &recording->processes_by_id, key_number(id), recording->processes.count);
    if (at == recording->processes.count)
        VEC_PUSH(pool, recording->processes, POOL_NEW(pool, struct process));
    return recording->processes.at[at];
}

static int by_time(const void *left, const void *right)
{
    const struct memory_change *a = left, *b = right;
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->order, b->order);
}

void processes_replay(struct recording *recording)
{
    VEC_SORT(recording->changes, by_time);
    VEC_EACH (change, recording->changes) {
        struct process *process = process_get(recording, change->process);
        if (change->kind != CHANGE_MAP || !process->newest_space) {
            struct address_space *space = POOL_NEW(recording->pool, struct address_space);
            space->earlier = process->newest_space;
            space->since = change->time;
            process->newest_space = space;
        }
        if (change->kind == CHANGE_FORK) {
            struct process *parent = process_get(recording, change->parent);
            parent->has_forked = true;
            process->newest_space->forked_from = parent->newest_space;
        }
        ranges_add(recording->pool, &process->newest_space->mappings, change->start, change->end,
                   (size_t)(change - recording->changes.at));
    }
    VEC_EACH (process, recording->processes)
        for (struct address_space *space = (*process)->newest_space; space; space = space->earlier)
            ranges_sort(&space->mappings);
    recording->kernel_process = process_get(recording, KERNEL_PROCESS);
}

/*
 * A JIT may map one range of addresses again and again, and such equal ranges lie together in the
 * order of time. Returns the index of the first that was mapped after `time`, as `last` was.
 */
static size_t first_after(const struct recording *recording, const range_list *mappings,
                          const struct range *last, uint64_t time)
{
    size_t low = last->first_equal, high = (size_t)(last - mappings->at);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (recording->changes.at[mappings->at[middle].value].time > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const struct memory_change *process_mapping(const struct recording *recording,
                                            const struct process *process, uint64_t time,
                                            uint64_t address)
{
    const struct address_space *space = process->newest_space;
    while (space && space->since > time)
        space = space->earlier;
    const struct memory_change *latest = NULL;
    /* A child has the mappings that its parent had at the time of the fork. */
    for (; space && !latest; time = space->since, space = space->forked_from) {
        for (const struct range *range = ranges_find(&space->mappings, address); range;) {
            const struct memory_change *change = &recording->changes.at[range->value];
            size_t searched_from = range->first_equal;
            if (change->time > time)
                searched_from = first_after(recording, &space->mappings, range, time);
            else if (!latest || change > latest)
                latest = change;
            range = ranges_find_before(&space->mappings, searched_from, address);
        }
    }
    return latest;
}
