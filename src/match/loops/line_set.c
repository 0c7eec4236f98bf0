#include "match/loops/line_set.h"

#include "model/places.h"

/* Files lie far enough apart that no slack reaches from one into the next, or below zero. */
enum {
    FILE_SHIFT = 33
};

static uint64_t line_number(uint32_t file, uint32_t line)
{
    return ((uint64_t)file + 1) << FILE_SHIFT | line;
}

uint32_t line_run_file(const struct line_run *run)
{
    return (uint32_t)(run->first >> FILE_SHIFT) - 1;
}

void line_set_add(struct pool *pool, line_set *set, struct map *files, const struct source *source)
{
    for (size_t i = 0; i < source->count; i++) {
        struct source_range range = source->ranges[i];
        uint32_t file = *map_insert(pool, files, key_text(range.file), files->count);
        if (range.first <= range.last)
            VEC_PUSH(pool, *set,
                     (struct line_run){line_number(file, range.first),
                                       line_number(file, range.last),
                                       source_file_is_header(range.file)});
    }
}

static int by_first(const void *a, const void *b)
{
    return ORDER(((const struct line_run *)a)->first, ((const struct line_run *)b)->first);
}

void line_set_tidy(line_set *set)
{
    VEC_SORT(*set, by_first);
    size_t kept = 0;
    VEC_EACH (run, *set) {
        if (!kept || run->first > set->at[kept - 1].last)
            set->at[kept++] = *run;
        else if (run->last > set->at[kept - 1].last)
            set->at[kept - 1].last = run->last;
    }
    set->count = kept;
}

line_set line_set_without_headers(struct pool *pool, const line_set *set)
{
    bool has_others = false;
    VEC_EACH (run, *set)
        has_others |= !run->in_header;
    line_set kept = {0};
    VEC_EACH (run, *set)
        if (!has_others || !run->in_header)
            VEC_PUSH(pool, kept, *run);
    return kept;
}

uint64_t line_set_size(const line_set *set)
{
    uint64_t size = 0;
    VEC_EACH (run, *set)
        size += run->last - run->first + 1;
    return size;
}

size_t line_set_find(const line_set *set, uint64_t line)
{
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (set->at[middle].last < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t line_set_outside(const line_set *set, const line_set *other, uint32_t slack)
{
    uint64_t outside = 0;
    VEC_EACH (run, *set) {
        uint64_t next = run->first;
        for (size_t i = line_set_find(other, next - slack);
             i < other->count && other->at[i].first - slack <= run->last; i++) {
            outside += other->at[i].first - slack > next ? other->at[i].first - slack - next : 0;
            next = other->at[i].last + slack + 1;
        }
        outside += next <= run->last ? run->last - next + 1 : 0;
    }
    return outside;
}

static bool is_within(uint64_t a, uint64_t b, uint32_t slack)
{
    return a <= b + slack && b <= a + slack;
}

size_t line_set_aligned(const line_set *set, const line_set *other, uint32_t slack)
{
    size_t aligned = 0;
    VEC_EACH (run, *set) {
        bool starts = false, ends = false;
        for (size_t i = line_set_find(other, run->first - slack);
             i < other->count && other->at[i].first <= run->last + slack; i++) {
            starts |= is_within(run->first, other->at[i].first, slack);
            ends |= is_within(run->last, other->at[i].last, slack);
        }
        aligned += (size_t)starts + ends;
    }
    return aligned;
}
