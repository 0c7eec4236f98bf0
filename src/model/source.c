#include "model/source.h"

#include "base/text.h"

static bool take_line_number(struct span *text, uint32_t *line)
{
    const size_t most_digits = 9;
    struct span digits = span_take_while(text, is_digit);
    *line = 0;
    for (size_t i = 0; i < digits.length; i++)
        *line = 10 * *line + (uint32_t)(digits.at[i] - '0');
    return digits.length && digits.length <= most_digits;
}

bool source_range_take(struct span *spelling, struct source_range *range)
{
    while (spelling->length) {
        struct span piece = span_take(spelling, ',');
        const char *colon = span_find_last(piece, ':');
        struct span lines = colon ? span_between(colon + 1, span_end(piece)) : NO_SPAN;
        if (!take_line_number(&lines, &range->first))
            continue;
        if (!span_strip_prefix(&lines, "-") || !take_line_number(&lines, &range->last) ||
            range->last < range->first)
            range->last = range->first;
        range->file = span_trim(span_between(piece.at, colon));
        return true;
    }
    return false;
}

struct source *source_parse(struct pool *pool, const char *spelling)
{
    struct source_range range;
    size_t count = 0;
    for (struct span rest = span_of(spelling); source_range_take(&rest, &range);)
        count++;
    struct source *source = pool_alloc(pool, 1, sizeof *source + count * sizeof range);
    const char *colon = strrchr(spelling, ':');
    source->spelling = spelling;
    source->is_set = colon && strchr(colon, '-');
    for (struct span rest = span_of(spelling); source_range_take(&rest, &range);)
        source->ranges[source->count++] = range;
    return source;
}

struct source_range source_start(const struct source *source)
{
    if (!source || !source->count)
        return NO_RANGE;
    struct source_range range = source->ranges[0];
    range.file = span_base_name(range.file);
    return range;
}

int source_order(const struct source *a, const struct source *b)
{
    return text_order(source_spelling(a), source_spelling(b));
}

const char *source_range_spelling(struct pool *pool, struct source_range range)
{
    if (!range.first)
        return NULL;
    if (range.first == range.last)
        return pool_printf(pool, "%.*s:%u", SPAN_ARGS(range.file), range.first);
    return pool_printf(pool, "%.*s:%u-%u", SPAN_ARGS(range.file), range.first, range.last);
}

int source_range_order(struct source_range a, struct source_range b)
{
    int order = span_order(a.file, b.file);
    order = order ? order : ORDER(a.first, b.first);
    return order ? order : ORDER(a.last, b.last);
}

static int by_position(const void *a, const void *b)
{
    return source_range_order(*(const struct source_range *)a, *(const struct source_range *)b);
}

void source_ranges_join(source_range_list *ranges, uint32_t gap)
{
    VEC_SORT(*ranges, by_position);
    size_t kept = 0;
    VEC_EACH (range, *ranges) {
        struct source_range *last = kept ? &ranges->at[kept - 1] : NULL;
        if (!last || !span_equal(last->file, range->file) ||
            range->first > (uint64_t)last->last + gap + 1)
            ranges->at[kept++] = *range;
        else if (range->last > last->last)
            last->last = range->last;
    }
    ranges->count = kept;
}

source_range_list source_ranges_of(struct pool *pool, const struct source *source, uint32_t gap)
{
    source_range_list ranges = {0};
    for (uint32_t i = 0; source && i < source->count; i++)
        VEC_PUSH(pool, ranges, source->ranges[i]);
    source_ranges_join(&ranges, gap);
    return ranges;
}

uint64_t source_ranges_size(const source_range_list *ranges)
{
    uint64_t size = 0;
    VEC_EACH (range, *ranges)
        size += range->last - range->first + 1;
    return size;
}

uint64_t source_ranges_shared(const source_range_list *first, const source_range_list *second,
                              int64_t shift)
{
    uint64_t shared = 0;
    for (size_t i = 0, j = 0; i < first->count && j < second->count;) {
        const struct source_range *a = &first->at[i], *b = &second->at[j];
        int order = span_order(a->file, b->file);
        if (!order) {
            order = ORDER(a->last, b->last + shift);
            int64_t start = a->first > b->first + shift ? a->first : b->first + shift;
            int64_t end = order < 0 ? a->last : b->last + shift;
            shared += end >= start ? end - start + 1 : 0;
        }
        i += order <= 0;
        j += order >= 0;
    }
    return shared;
}

double source_ranges_likeness(const source_range_list *first, const source_range_list *second,
                              int64_t shift)
{
    uint64_t shared = source_ranges_shared(first, second, shift);
    uint64_t either = source_ranges_size(first) + source_ranges_size(second) - shared;
    return shared ? (double)shared / (double)either : 0;
}

bool source_ranges_overlap(struct source_range a, struct source_range b)
{
    return a.first <= b.last && b.first <= a.last && span_equal(a.file, b.file);
}

bool source_file_is_header(struct span file)
{
    file = span_base_name(file);
    const char *dot = span_find_last(file, '.');
    return !dot || span_in(span_between(dot + 1, span_end(file)), "h hh hpp hxx tcc inc");
}

bool source_range_is_likelier_own(struct source_range range, struct source_range other)
{
    int order = source_file_is_header(other.file) - source_file_is_header(range.file);
    return order ? order > 0 : range.last - range.first > other.last - other.first;
}
