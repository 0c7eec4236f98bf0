/* Lists ranges of addresses, which may nest or overlap, and finds those that hold an address. */
#pragma once

#include "base/map.h"
#include "base/vec.h"

struct range {
    uint64_t start, end;
    uint32_t value;
    /* `outer` indexes the nearest earlier range that ends later, or is NO_INDEX. */
    uint32_t outer;
    uint32_t first_equal; /* `first_equal` indexes the first range with the same start and end. */
};

typedef VEC(struct range) range_list;

/* An empty range is left out. */
void ranges_add(struct pool *pool, range_list *ranges, uint64_t start, uint64_t end, size_t value);
/* The list must be sorted after the last addition, and before any search. */
void ranges_sort(range_list *ranges);
/*
 * Returns the innermost range that holds the address, or NULL. Of ranges with the same start and
 * end, the one with the highest `value` is returned.
 */
const struct range *ranges_find(const range_list *ranges, uint64_t address);
/* Searches only the ranges before the index `limit`, none of which may start after the address. */
const struct range *ranges_find_before(const range_list *ranges, size_t limit, uint64_t address);
