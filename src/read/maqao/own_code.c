#include "read/maqao/own_code.h"

#include "model/source.h"

enum {
    WIDEST_GAP = 30, /* lines with no code, such as comments, within one function */
    SMALL_PART = 3   /* a stretch under a third of the longest is taken to be inlined */
};

/* Joins the ranges that lie close together into stretches. */
static source_range_list find_stretches(struct pool *pool, struct span ranges)
{
    source_range_list list = {0};
    for (struct source_range range; source_range_take(&ranges, &range);)
        VEC_PUSH(pool, list, range);
    source_ranges_join(&list, WIDEST_GAP - 1);
    return list;
}

static uint32_t length_of(const struct source_range *range)
{
    return range->last - range->first + 1;
}

static bool is_likelier_own(const struct source_range *a, const struct source_range *b)
{
    int order = ORDER(source_file_is_header(b->file), source_file_is_header(a->file));
    return (order ? order : ORDER(length_of(a), length_of(b))) > 0;
}

struct span own_code_start(struct pool *pool, struct span ranges)
{
    source_range_list stretches = find_stretches(pool, ranges);
    if (!stretches.count)
        return NO_SPAN;
    const struct source_range *longest = stretches.at, *start = stretches.at;
    VEC_EACH (stretch, stretches)
        longest = is_likelier_own(stretch, longest) ? stretch : longest;
    while (!span_equal(start->file, longest->file) ||
           length_of(start) < length_of(longest) / SMALL_PART)
        start++;
    struct span source =
        span_of(pool_printf(pool, "%.*s:%u", SPAN_ARGS(start->file), start->first));
    pool_resize(pool, stretches.at, 0, 0);
    return source;
}
