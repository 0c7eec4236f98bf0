#include "match/loops/source_loops.h"

enum {
    LARGEST_GAP = 10 /* Ranges with more lines between them come from different functions. */
};

/* Two loops of one build that are this alike are versions of one loop of the source. */
static const double least_version_likeness = 0.5;

static uint32_t length_of(struct source_range range)
{
    return range.last - range.first + 1;
}

static bool is_likelier_own(struct source_range range, struct source_range other)
{
    int order = source_file_is_header(other.file) - source_file_is_header(range.file);
    return order ? order > 0 : length_of(range) > length_of(other);
}

/* A lone line at either end of a cluster is code that was hoisted, so it is left out. */
static struct source_range without_lone_ends(const struct source *lines,
                                             struct source_range cluster)
{
    struct source_range wide = {cluster.file, UINT32_MAX, 0};
    for (const struct source_range *at = lines->ranges; at < lines->ranges + lines->count; at++) {
        if (at->last > at->first && source_ranges_overlap(*at, cluster)) {
            wide.first = at->first < wide.first ? at->first : wide.first;
            wide.last = at->last > wide.last ? at->last : wide.last;
        }
    }
    return wide.last ? wide : cluster;
}

struct source_range loop_own_range(struct pool *pool, const struct source *lines,
                                   struct source_range function_start)
{
    struct source_range best = NO_RANGE;
    source_range_list clusters = source_ranges_of(pool, lines, LARGEST_GAP - 1);
    VEC_EACH (cluster, clusters) {
        struct source_range range = without_lone_ends(lines, *cluster);
        if (span_equal(range.file, function_start.file) && cluster->last >= function_start.first)
            return range;
        best = !best.first || is_likelier_own(range, best) ? range : best;
    }
    return best;
}

/* Lines that some version of the file lacks are left out, unless the loop has no others. */
static void track_lines(struct hotspot_matcher *matcher, uint32_t run, struct source_loop *loop)
{
    source_range_list kept = {0}, edited = {0};
    VEC_EACH (range, loop->lines) {
        for (uint32_t line = range->first; line <= range->last; line++) {
            struct tracked_line tracked = track_line(matcher->edits, run, range->file, line);
            if (!tracked.id)
                return;
            source_range_list *list = tracked.is_edited ? &edited : &kept;
            VEC_PUSH(matcher->scratch, *list,
                     (struct source_range){range->file, tracked.id, tracked.id});
        }
    }
    loop->lines = kept.count ? kept : edited;
    source_ranges_join(&loop->lines, 0);
    loop->match = loop->lines.count ? MATCHED_BY_TEXT : MATCHED_BY_NUMBER;
}

static struct source_loop describe(struct hotspot_matcher *matcher, uint32_t run, uint32_t place,
                                   const struct loop *code)
{
    const struct functions *functions = matcher->functions;
    const struct symbol *symbols = matcher->set->symbols->list.at;
    uint32_t whole = symbols[place].place->whole;
    struct source_loop loop = {.function = functions->of_symbol[place],
                               .range = NO_RANGE,
                               .match = MATCHED_BY_NUMBER,
                               .is_decoded = code->is_decoded,
                               .parent = NO_INDEX,
                               .hotspot = NO_INDEX};
    uint32_t frame = code->call_count ? code->calls[code->call_count - 1].symbol : whole;
    bool was_moved = !code->is_decoded && loop.function != functions->of_symbol[whole];
    struct source_range start =
        source_start(was_moved ? functions->list.at[loop.function].start : symbols[frame].source);
    loop.start = start.first;
    if (code->is_decoded)
        loop.lines = source_ranges_of(matcher->scratch, code->lines, 0);
    else if ((loop.range = loop_own_range(matcher->scratch, code->lines, start)).first)
        VEC_PUSH(matcher->scratch, loop.lines, loop.range);
    VEC_EACH (range, loop.lines) {
        if (!loop.range.first)
            loop.range = *range;
        else if (span_equal(range->file, loop.range.file))
            loop.range.last = range->last;
    }
    loop.is_in_own_file = !start.first || span_equal(start.file, loop.range.file);
    track_lines(matcher, run, &loop);
    return loop;
}

struct loop_lister {
    struct hotspot_matcher *matcher;
    uint32_t run;
    source_loop_list loops;
    struct map by_code;
};

/*
 * Adds the loops around a place that belong to the place's function, and returns the innermost.
 * A loop of the caller does not count for a callee that other runs have as a function of its own.
 */
static uint32_t add_nest(struct loop_lister *lister, uint32_t index)
{
    struct hotspot_matcher *matcher = lister->matcher;
    const struct place *place = matcher->set->symbols->list.at[index].place;
    uint32_t function = matcher->functions->of_symbol[index], at = NO_INDEX, depth = 0;
    const struct loop *nest[DEEPEST_NEST], *code = place->loop;
    for (size_t level = 0; code && level < DEEPEST_NEST; level++, code = code->parent)
        if (!code->is_decoded || charged_function(matcher->functions, place->whole, code->calls,
                                                  code->call_count) == function)
            nest[depth++] = code;
    for (uint32_t level = 0; level < depth; level++) {
        code = nest[depth - 1 - level];
        const uint64_t identity[] = {(uintptr_t)code, place->whole};
        uint32_t parent = at;
        at = *map_insert(matcher->scratch, &lister->by_code, KEY_BYTES(identity),
                         lister->loops.count);
        if (at < lister->loops.count)
            continue;
        VEC_PUSH(matcher->scratch, lister->loops, describe(matcher, lister->run, index, code));
        VEC_LAST(lister->loops).parent = parent;
        VEC_LAST(lister->loops).depth = level;
    }
    return at;
}

static source_loop_list list_machine_loops(struct hotspot_matcher *matcher, uint32_t run)
{
    struct loop_lister lister = {.matcher = matcher, .run = run};
    item_list places = places_of_run(matcher->scratch, matcher->set, run);
    VEC_EACH (item, places) {
        uint32_t at = add_nest(&lister, item->symbol);
        if (at != NO_INDEX) {
            VEC_PUSH(matcher->scratch, lister.loops.at[at].places, item->symbol);
            lister.loops.at[at].share += item->share;
        }
    }
    map_clear(matcher->scratch, &lister.by_code);
    return lister.loops;
}

static double likeness(const struct source_loop *a, const struct source_loop *b, bool from_start)
{
    if (!a->lines.count || !b->lines.count)
        return a->lines.count == b->lines.count;
    int64_t shift = from_start && a->start && b->start ? (int64_t)a->start - b->start : 0;
    return source_ranges_likeness(&a->lines, &b->lines, shift);
}

/* The loops of a nest can all have the same lines, and then only their depth tells them apart. */
static int most_alike_first(const void *first, const void *second)
{
    const struct loop_pair *a = first, *b = second;
    int order = ORDER(b->likeness, a->likeness);
    order = order ? order : ORDER(a->depth_difference, b->depth_difference);
    order = order ? order : ORDER(a->first, b->first);
    return order ? order : ORDER(a->second, b->second);
}

loop_pair_list list_alike(struct pool *pool, struct loop_slice first, struct loop_slice second,
                          double least_likeness, bool from_start)
{
    loop_pair_list pairs = {0};
    for (uint32_t i = 0; i < first.count; i++) {
        for (uint32_t j = first.at == second.at ? i + 1 : 0; j < second.count; j++) {
            const struct source_loop *a = &first.at[i], *b = &second.at[j];
            struct loop_pair pair = {i, j, likeness(a, b, from_start),
                                     (uint32_t)abs((int)a->depth - (int)b->depth)};
            /* A profiler lists only innermost loops, and those do not share lines by chance. */
            if (a->is_decoded && b->is_decoded ? pair.likeness >= least_likeness
                                               : pair.likeness > 0)
                VEC_PUSH(pool, pairs, pair);
        }
    }
    VEC_SORT(pairs, most_alike_first);
    return pairs;
}

struct loop_slice take_slice(const source_loop_list *loops, size_t *at)
{
    struct loop_slice slice = {&loops->at[*at], 0};
    for (; *at < loops->count && loops->at[*at].function == slice.at->function; ++*at)
        slice.count++;
    return slice;
}

static int by_position(const struct source_loop *a, const struct source_loop *b)
{
    int order = ORDER(a->function, b->function);
    order = order ? order : source_range_order(a->range, b->range);
    order = order ? order : ORDER(a->depth, b->depth);
    return order ? order : ORDER(b->share, a->share);
}

static int by_function_and_heat(const struct source_loop *a, const struct source_loop *b)
{
    int order = ORDER(a->function, b->function);
    order = order ? order : ORDER(b->share, a->share);
    return order ? order : by_position(a, b);
}

struct sorting {
    const struct source_loop *loops;
    int (*order)(const struct source_loop *, const struct source_loop *);
};

static int compare_indices(const void *a, const void *b, void *context)
{
    const struct sorting *sorting = context;
    return sorting->order(&sorting->loops[*(const uint32_t *)a],
                          &sorting->loops[*(const uint32_t *)b]);
}

/*
 * Sorts the loops, and keeps each one's parent right. If `versions` is given, a loop is kept only
 * if it is its own entry there. No function keeps more than MOST_LOOPS_OF_A_FUNCTION.
 */
static source_loop_list sort_loops(struct pool *pool, const source_loop_list *loops,
                                   const uint32_t *versions, struct sorting sorting)
{
    id_list order = {0};
    VEC_RESERVE(pool, order, loops->count);
    for (uint32_t i = 0; i < loops->count; i++)
        if (!versions || versions[i] == i)
            order.at[order.count++] = i;
    qsort_r(order.at, order.count, sizeof *order.at, compare_indices, &sorting);
    uint32_t *new_index = POOL_ARRAY(pool, uint32_t, loops->count);
    source_loop_list sorted = {0};
    VEC_EACH (index, order) {
        bool is_full = sorted.count >= MOST_LOOPS_OF_A_FUNCTION &&
                       sorted.at[sorted.count - MOST_LOOPS_OF_A_FUNCTION].function ==
                           loops->at[*index].function;
        new_index[*index] = is_full ? NO_INDEX : (uint32_t)sorted.count;
        if (!is_full)
            VEC_PUSH(pool, sorted, loops->at[*index]);
    }
    VEC_EACH (loop, sorted)
        if (loop->parent != NO_INDEX)
            loop->parent = new_index[versions ? versions[loop->parent] : loop->parent];
    return sorted;
}

/* Tells whether a version of one loop is nested in a version of the other. */
static bool are_nested(const source_loop_list *loops, struct loop_slice slice,
                       const uint32_t *versions, uint32_t a, uint32_t b)
{
    for (const struct source_loop *loop = slice.at; loop < slice.at + slice.count; loop++) {
        uint32_t own = versions[loop - loops->at];
        if (own != a && own != b)
            continue;
        for (uint32_t at = loop->parent; at != NO_INDEX; at = loops->at[at].parent)
            if (versions[at] == (own == a ? b : a))
                return true;
    }
    return false;
}

static void absorb(struct pool *pool, struct source_loop *loop, const struct source_loop *version)
{
    loop->share += version->share;
    VEC_EACH (place, version->places)
        VEC_PUSH(pool, loop->places, *place);
    VEC_EACH (range, version->lines)
        VEC_PUSH(pool, loop->lines, *range);
    source_ranges_join(&loop->lines, 0);
    loop->range.first =
        version->range.first < loop->range.first ? version->range.first : loop->range.first;
    loop->range.last =
        version->range.last > loop->range.last ? version->range.last : loop->range.last;
}

/* Sets each loop's entry in `versions` to the hottest version of the same loop of the source. */
static void merge_versions(struct pool *pool, source_loop_list *loops, struct loop_slice slice,
                           uint32_t *versions)
{
    uint32_t offset = (uint32_t)(slice.at - loops->at);
    for (uint32_t i = offset; i < offset + slice.count; i++)
        versions[i] = i;
    struct pool *scratch = pool_child(pool);
    loop_pair_list pairs = list_alike(scratch, slice, slice, least_version_likeness, false);
    VEC_EACH (pair, pairs) {
        uint32_t a = versions[offset + pair->first], b = versions[offset + pair->second];
        if (a == b || (loops->at[a].lines.count && are_nested(loops, slice, versions, a, b)))
            continue;
        uint32_t hotter = a < b ? a : b, colder = a < b ? b : a;
        absorb(pool, &loops->at[hotter], &loops->at[colder]);
        for (uint32_t i = offset; i < offset + slice.count; i++)
            versions[i] = versions[i] == colder ? hotter : versions[i];
    }
    pool_free(scratch);
}

source_loop_list source_loops_of(struct hotspot_matcher *matcher, uint32_t run)
{
    struct pool *pool = matcher->scratch;
    source_loop_list loops = list_machine_loops(matcher, run);
    loops = sort_loops(pool, &loops, NULL, (struct sorting){loops.at, by_function_and_heat});
    uint32_t *versions = POOL_ARRAY(pool, uint32_t, loops.count);
    for (size_t at = 0; at < loops.count;)
        merge_versions(pool, &loops, take_slice(&loops, &at), versions);
    return sort_loops(pool, &loops, versions, (struct sorting){loops.at, by_position});
}
