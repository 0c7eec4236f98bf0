#include "match/loops/source_loops.h"

/* Ranges with more lines than this between them come from different functions. */
enum {
    LARGEST_GAP = 10
};

static int by_position(const void *a, const void *b)
{
    return source_range_order(*(const struct source_range *)a, *(const struct source_range *)b);
}

/* One range for the neighbours that start at `*at`. Lone lines at its ends are hoisted code. */
static struct source_range take_cluster(const source_range_list *ranges, size_t *at, uint32_t *last)
{
    struct source_range all = ranges->at[*at], wide = {all.file, 0, 0};
    for (; *at < ranges->count; ++*at) {
        struct source_range next = ranges->at[*at];
        if (!span_equal(next.file, all.file) || next.first > (uint64_t)all.last + LARGEST_GAP)
            break;
        all.last = next.last > all.last ? next.last : all.last;
        if (next.last > next.first)
            wide = (struct source_range){all.file, wide.first ? wide.first : next.first, all.last};
    }
    *last = all.last;
    return wide.first ? wide : all;
}

static bool is_likelier(struct source_range range, struct source_range other)
{
    int order = source_file_is_header(other.file) - source_file_is_header(range.file);
    return order ? order > 0 : range.last - range.first > other.last - other.first;
}

/* The loop's own lines are the first after its function's start. The others were inlined in it. */
static struct source_range own_lines(struct pool *pool, source_range_list *ranges,
                                     const struct source *source, struct source_range start)
{
    struct source_range range, best = {NO_SPAN, 0, 0};
    ranges->count = 0;
    for (size_t i = 0; source && i < source->count; i++)
        VEC_PUSH(pool, *ranges, source->ranges[i]);
    VEC_SORT(*ranges, by_position);
    for (size_t at = 0; at < ranges->count;) {
        uint32_t last;
        range = take_cluster(ranges, &at, &last);
        if (span_equal(range.file, start.file) && last >= start.first)
            return range;
        best = !best.first || is_likelier(range, best) ? range : best;
    }
    return best;
}

static source_loop_list list_machine_loops(struct pool *pool, const struct symbols *symbols,
                                           const struct functions *functions, const struct run *run)
{
    source_loop_list loops = {0};
    VEC_RESERVE(pool, loops, 1);
    source_range_list ranges = {0};
    struct map by_place = {0};
    VEC_EACH (profile, run->repeats) {
        for (size_t row = 0; row < (*profile)->symbols.count; row++) {
            uint32_t index = (*profile)->symbols.at[row], function = functions->of_symbol[index];
            const struct symbol *symbol = &symbols->list.at[index];
            if (!symbol->place || !symbol->place->loop)
                continue;
            uint32_t at = *map_insert(pool, &by_place, key_number(index), loops.count);
            if (at == loops.count) {
                bool was_inlined = function != functions->of_symbol[symbol->place->whole];
                const struct source *start =
                    was_inlined ? functions->list.at[function].start : symbol->source;
                struct source_loop loop = {
                    .function = function,
                    .lines =
                        own_lines(pool, &ranges, symbol->place->loop->lines, source_start(start)),
                    .spot = NO_INDEX};
                VEC_PUSH(pool, loop.places, index);
                VEC_PUSH(pool, loops, loop);
            }
            loops.at[at].share += row_share(*profile, row) / (double)run->repeats.count;
        }
    }
    map_clear(pool, &by_place);
    return loops;
}

static int by_function_and_position(const void *first, const void *second)
{
    const struct source_loop *a = first, *b = second;
    return a->function != b->function ? ORDER(a->function, b->function)
                                      : by_position(&a->lines, &b->lines);
}

source_loop_list source_loops_of(struct pool *pool, const struct symbols *symbols,
                                 const struct functions *functions, const struct run *run)
{
    source_loop_list loops = list_machine_loops(pool, symbols, functions, run);
    VEC_SORT(loops, by_function_and_position);
    size_t kept = 0;
    VEC_EACH (loop, loops) {
        struct source_loop *last = kept ? &loops.at[kept - 1] : NULL;
        if (!last || last->function != loop->function ||
            !source_ranges_overlap(last->lines, loop->lines)) {
            loops.at[kept++] = *loop;
            continue;
        }
        last->lines.last =
            loop->lines.last > last->lines.last ? loop->lines.last : last->lines.last;
        last->share += loop->share;
        VEC_PUSH(pool, last->places, loop->places.at[0]);
    }
    loops.count = kept;
    return loops;
}
