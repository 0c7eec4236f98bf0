#include "debuginfo/ranges.h"

void ranges_add(struct pool *pool, range_list *ranges, uint64_t start, uint64_t end, size_t value)
{
    if (start < end)
        VEC_PUSH(pool, *ranges, (struct range){start, end, (uint32_t)value, NO_INDEX, 0});
}

static int outer_first(const void *left, const void *right)
{
    const struct range *a = left, *b = right;
    int order = ORDER(a->start, b->start);
    order = order ? order : ORDER(b->end, a->end);
    return order ? order : ORDER(a->value, b->value);
}

/* Follows the `outer` links from index `at` to a range that ends after the address, or NO_INDEX. */
static uint32_t first_ending_after(const range_list *ranges, uint32_t at, uint64_t address)
{
    while (at != NO_INDEX && ranges->at[at].end <= address)
        at = ranges->at[at].outer;
    return at;
}

void ranges_sort(range_list *ranges)
{
    /* A kernel's symbols come sorted, and sorting them again would slow down a short job. */
    size_t sorted = 1;
    while (sorted < ranges->count && outer_first(&ranges->at[sorted - 1], &ranges->at[sorted]) <= 0)
        sorted++;
    if (sorted < ranges->count)
        VEC_SORT(*ranges, outer_first);
    for (uint32_t i = 0; i < ranges->count; i++) {
        struct range *range = &ranges->at[i];
        bool repeats = i && range[-1].start == range->start && range[-1].end == range->end;
        range->outer = first_ending_after(ranges, i - 1, range->end);
        range->first_equal = repeats ? range[-1].first_equal : i;
    }
}

const struct range *ranges_find_before(const range_list *ranges, size_t limit, uint64_t address)
{
    uint32_t at = first_ending_after(ranges, (uint32_t)limit - 1, address);
    return at == NO_INDEX ? NULL : &ranges->at[at];
}

const struct range *ranges_find(const range_list *ranges, uint64_t address)
{
    size_t low = 0, high = ranges->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges->at[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return ranges_find_before(ranges, low, address);
}
