/*
 * Matches loops across runs by their sets of source lines. Within a run, the machine loops that a
 * compiler made from one source loop, such as a vector body and its remainder, are merged first.
 * Then each run is paired with the runs before it. A wrong pair is worse than none.
 */
#include "match/hotspot_matcher.h"

enum {
    MOST_LOOPS_OF_A_FUNCTION = 512, /* Only this many of a function's hottest loops are matched. */
    /* To bound the time, a run's loops are paired with those of at most this many earlier runs. */
    MOST_RUNS_PAIRED = 8,
    DEEPEST_NEST = 64
};

/*
 * Two decoded loops count as one source loop if they share at least this fraction of their lines:
 * the first for loops within one run, and the second for loops of different runs.
 */
static const double least_likeness_within = 0.5, least_likeness_between = 0.3;
/*
 * A loop is hot if it has at least `least_hot_share` percent of its run, and at least the fraction
 * `least_hot_part` of the cost of all its function's loops.
 */
static const double least_hot_share = 0.1, least_hot_part = 0.02;

/* A paired loop is one loop of the source, in all the runs that have it. */
struct paired_loop {
    struct hotspot hotspot;
    /*
     * `index` is the loop's position among the hotspots, or NO_INDEX while no place counts for it.
     */
    uint32_t index;
    uint32_t run_count, last_run;
};

/*
 * A run_loop is first made for each machine loop of a run. Where several come from one loop of the
 * source, the hottest then takes over the others' lines and places, and stands for them all.
 */
struct run_loop {
    uint32_t function, run;
    struct source_range range; /* `range` runs from the loop's first line to its last. */
    /*
     * If track_line can follow the loop's lines through edits, `lines` has ids, not line numbers.
     */
    source_range_list lines;
    uint32_t function_start;
    enum hotspot_match match;
    bool is_decoded, is_in_own_file;
    id_list places;
    double share; /* A loop's percentage of the run does not include its inner loops. */
    struct run_loop *parent;
    uint32_t depth, rank;     /* The hottest loop of a function has rank 0. */
    struct run_loop *hottest; /* Machine loops of one source loop are merged into the hottest. */
    struct run_loop *partner; /* While two runs are paired, `partner` is the other run's match. */
    bool is_partner_a_guess;
    struct paired_loop *paired;
};

typedef VEC(struct run_loop *) loop_list;
typedef VEC(loop_list) loop_lists;

/*
 * Replaces a loop's line numbers by ids that survive edits. Lines that an edit added or removed are
 * left out, unless the loop has no others.
 */
static void track_lines(struct hotspot_matcher *matcher, struct run_loop *loop)
{
    source_range_list kept = {0}, edited = {0};
    VEC_EACH (range, loop->lines) {
        for (uint32_t line = range->first; line <= range->last; line++) {
            struct tracked_line tracked = track_line(matcher->files, loop->run, range->file, line);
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

static void find_lines(struct hotspot_matcher *matcher, struct run_loop *loop,
                       const struct loop *code, uint32_t whole)
{
    uint32_t frame = code->call_count ? code->calls[code->call_count - 1].symbol : whole;
    struct source_range start = source_start(matcher->symbols[frame].source);
    /*
     * MAQAO lists an inlined loop under the caller, but the loop's lines lie in the callee, so they
     * are measured from the callee's start.
     */
    if (!code->is_decoded && loop->function != matcher->functions->of_symbol[whole])
        start = source_start(matcher->functions->list.at[loop->function].start);
    if (code->is_decoded)
        loop->lines = source_ranges_of(matcher->scratch, code->lines, 0);
    else if ((loop->range = loop_own_range(matcher->scratch, code, start)).first)
        VEC_PUSH(matcher->scratch, loop->lines, loop->range);
    VEC_EACH (range, loop->lines) {
        if (!loop->range.first)
            loop->range = *range;
        else if (span_equal(range->file, loop->range.file))
            loop->range.last = range->last;
    }
    loop->function_start = start.first;
    loop->is_in_own_file = !start.first || span_equal(start.file, loop->range.file);
    track_lines(matcher, loop);
}

struct loop_lister {
    struct hotspot_matcher *matcher;
    uint32_t run;
    loop_list loops;
    struct map by_code;
};

/*
 * Makes a run_loop for the machine loop `code` and for each loop around it, and returns the
 * innermost. Only loops of the function that gets the place's cost are taken: if f is inlined in
 * a loop of g, and f has a row of its own, that loop is not one of f's.
 */
static struct run_loop *list_nest(struct loop_lister *lister, struct run_place item,
                                  const struct loop *code, size_t level)
{
    if (!code || level == DEEPEST_NEST)
        return NULL;
    struct hotspot_matcher *matcher = lister->matcher;
    struct run_loop *parent = list_nest(lister, item, code->parent, level + 1);
    uint32_t function = matcher->functions->of_symbol[item.symbol], whole = item.place->whole;
    if (code->is_decoded &&
        charged_function(matcher->functions, whole, code->calls, code->call_count) != function)
        return parent;
    const uint64_t identity[] = {(uintptr_t)code, whole};
    uint32_t at =
        *map_insert(matcher->scratch, &lister->by_code, KEY_BYTES(identity), lister->loops.count);
    if (at == lister->loops.count) {
        struct run_loop *loop = POOL_NEW(matcher->scratch, struct run_loop);
        *loop = (struct run_loop){.function = function,
                                  .run = lister->run,
                                  .range = NO_RANGE,
                                  .match = MATCHED_BY_NUMBER,
                                  .is_decoded = code->is_decoded,
                                  .parent = parent,
                                  .depth = parent ? parent->depth + 1 : 0};
        find_lines(matcher, loop, code, whole);
        VEC_PUSH(matcher->scratch, lister->loops, loop);
    }
    return lister->loops.at[at];
}

static int by_position(const void *first, const void *second)
{
    const struct run_loop *a = *(struct run_loop *const *)first,
                          *b = *(struct run_loop *const *)second;
    int order = source_range_order(a->range, b->range);
    order = order ? order : ORDER(a->depth, b->depth);
    return order ? order : ORDER(b->share, a->share);
}

static int by_function_and_share(const void *first, const void *second)
{
    const struct run_loop *a = *(struct run_loop *const *)first,
                          *b = *(struct run_loop *const *)second;
    int order = ORDER(a->function, b->function);
    order = order ? order : ORDER(b->share, a->share);
    return order ? order : by_position(first, second);
}

/* Returns the machine loops of a run in one list for each function, with the hottest first. */
static loop_lists list_machine_loops(struct hotspot_matcher *matcher, uint32_t run)
{
    struct loop_lister lister = {.matcher = matcher, .run = run};
    run_place_list places = places_of_run(matcher->scratch, matcher->set, run);
    VEC_EACH (item, places) {
        struct run_loop *loop = list_nest(&lister, *item, item->place->loop, 0);
        if (loop) {
            VEC_PUSH(matcher->scratch, loop->places, item->symbol);
            loop->share += item->share;
        }
    }
    map_clear(matcher->scratch, &lister.by_code);
    VEC_SORT(lister.loops, by_function_and_share);
    loop_lists lists = {0};
    VEC_EACH (loop, lister.loops) {
        if (!lists.count || loop[-1]->function != (*loop)->function)
            VEC_PUSH(matcher->scratch, lists, (loop_list){.at = loop});
        if (VEC_LAST(lists).count < MOST_LOOPS_OF_A_FUNCTION) {
            (*loop)->rank = (uint32_t)VEC_LAST(lists).count++;
            (*loop)->hottest = *loop;
        }
    }
    return lists;
}

struct loop_pair {
    struct run_loop *a, *b;
    double likeness;
    int depth_difference;
    size_t index;
};

typedef VEC(struct loop_pair) pair_list;

/* With `from_start`, lines are counted from the start of their function. */
static double likeness_of(const struct run_loop *a, const struct run_loop *b, bool from_start)
{
    if (!a->lines.count || !b->lines.count)
        return a->lines.count == b->lines.count;
    bool is_shifted = from_start && a->function_start && b->function_start;
    return source_ranges_likeness(&a->lines, &b->lines,
                                  is_shifted ? (int64_t)a->function_start - b->function_start : 0);
}

/* The loops of a nest can all have the same lines, and then only their depth distinguishes them. */
static int most_alike_first(const void *first, const void *second)
{
    const struct loop_pair *a = first, *b = second;
    int order = ORDER(b->likeness, a->likeness);
    order = order ? order : ORDER(a->depth_difference, b->depth_difference);
    return order ? order : ORDER(a->index, b->index);
}

/* Lists the pairs of loops that share enough lines. The two lists may be the same list. */
static pair_list list_alike(struct pool *pool, loop_list first, loop_list second, bool from_start)
{
    bool is_one_run = first.at == second.at;
    double least_likeness = is_one_run ? least_likeness_within : least_likeness_between;
    pair_list pairs = {0};
    for (size_t i = 0; i < first.count; i++) {
        for (size_t j = is_one_run ? i + 1 : 0; j < second.count; j++) {
            struct run_loop *a = first.at[i], *b = second.at[j];
            double likeness = likeness_of(a, b, from_start);
            /*
             * MAQAO lists only innermost loops. Those cannot contain one another, so a single
             * shared line shows that two come from the same source loop.
             */
            if (a->is_decoded && b->is_decoded ? likeness >= least_likeness : likeness > 0)
                VEC_PUSH(pool, pairs,
                         (struct loop_pair){a, b, likeness, abs((int)a->depth - (int)b->depth),
                                            pairs.count});
        }
    }
    VEC_SORT(pairs, most_alike_first);
    return pairs;
}

/* Tells whether any of the machine loops merged into `inner` is nested in one of `outer`'s. */
static bool is_nested(loop_list loops, const struct run_loop *inner, const struct run_loop *outer)
{
    VEC_EACH (loop, loops)
        for (const struct run_loop *around = (*loop)->parent;
             (*loop)->hottest == inner && around && around->hottest; around = around->parent)
            if (around->hottest == outer)
                return true;
    return false;
}

static void merge_into(struct pool *pool, loop_list loops, struct run_loop *hotter,
                       const struct run_loop *colder)
{
    hotter->share += colder->share;
    VEC_APPEND(pool, hotter->places, colder->places);
    VEC_APPEND(pool, hotter->lines, colder->lines);
    source_ranges_join(&hotter->lines, 0);
    hotter->range.first = (uint32_t)at_most(hotter->range.first, colder->range.first);
    hotter->range.last = (uint32_t)at_least(hotter->range.last, colder->range.last);
    VEC_EACH (loop, loops)
        if ((*loop)->hottest == colder)
            (*loop)->hottest = hotter;
}

/* Merges a function's machine loops into the loops of its source, and sorts those by line. */
static loop_list merge_machine_loops(struct pool *pool, loop_list loops)
{
    pair_list pairs = list_alike(pool, loops, loops, false);
    VEC_EACH (pair, pairs) {
        struct run_loop *a = pair->a->hottest, *b = pair->b->hottest;
        if (a != b && !(a->lines.count && (is_nested(loops, a, b) || is_nested(loops, b, a))))
            merge_into(pool, loops, a->rank < b->rank ? a : b, a->rank < b->rank ? b : a);
    }
    pool_resize(pool, pairs.at, 0, 0);
    loop_list merged = {0};
    VEC_EACH (loop, loops)
        if ((*loop)->hottest == *loop)
            VEC_PUSH(pool, merged, *loop);
    VEC_SORT(merged, by_position);
    return merged;
}

static void make_partners(struct run_loop *a, struct run_loop *b, bool is_guess)
{
    if (a->partner)
        a->partner->partner = NULL;
    if (b->partner)
        b->partner->partner = NULL;
    a->partner = b;
    b->partner = a;
    b->is_partner_a_guess = is_guess;
}

/*
 * Pairs the loops of two runs, starting with those that share the largest fraction of their lines.
 * Returns a score for comparing two pairings, which is higher if the pairs are hotter and more
 * alike.
 */
static double pair_by_lines(struct pool *pool, loop_list first, loop_list second, bool from_start)
{
    VEC_EACH (loop, first)
        (*loop)->partner = NULL;
    VEC_EACH (loop, second)
        (*loop)->partner = NULL;
    double score = 0;
    pair_list pairs = list_alike(pool, first, second, from_start);
    VEC_EACH (pair, pairs) {
        if (!pair->a->partner && !pair->b->partner) {
            make_partners(pair->a, pair->b, false);
            score += pair->likeness * (pair->a->share + pair->b->share);
        }
    }
    return score;
}

static loop_list list_hot(struct pool *pool, loop_list loops)
{
    double share_of_all = 0;
    VEC_EACH (loop, loops)
        share_of_all += (*loop)->share;
    loop_list hot = {0};
    VEC_EACH (loop, loops)
        if ((*loop)->share >= fmax(least_hot_share, least_hot_part * share_of_all))
            VEC_PUSH(pool, hot, *loop);
    return hot;
}

/*
 * An edit moves lines, and profilers' lines are inexact, but a function's hot loops mostly keep
 * their order. So if two runs have equally many hot loops, and pairing by lines left some unpaired
 * in both, the first is paired with the first, and so on.
 */
static void pair_in_order(loop_list first, loop_list second, bool may_have_moved)
{
    if (first.count != second.count)
        return;
    size_t unpaired_first = 0, unpaired_second = 0;
    bool contradicts_lines = false;
    double least_shift = INFINITY, most_shift = -INFINITY;
    for (size_t i = 0; i < first.count; i++) {
        const struct run_loop *a = first.at[i], *b = second.at[i];
        /*
         * Loops in different files are paired only if each lies in the file that defines its
         * function, as when an --alias joins functions from two files.
         */
        if (!a->range.first || !b->range.first ||
            !(span_equal(a->range.file, b->range.file) || (a->is_in_own_file && b->is_in_own_file)))
            return;
        unpaired_first += !a->partner;
        unpaired_second += !b->partner;
        contradicts_lines |= a->partner != b && (a->partner || b->partner);
        least_shift = fmin(least_shift, (double)b->range.first - a->range.first);
        most_shift = fmax(most_shift, (double)b->range.first - a->range.first);
    }
    /*
     * Pairing in order may overrule the pairs that shared lines gave, but only if the lines could
     * not be followed through the source text, and all loops have moved by about the same number of
     * lines, as they do after an edit above them.
     */
    bool moved_together = most_shift - least_shift <= LINE_SLACK;
    if (!unpaired_first || !unpaired_second ||
        (contradicts_lines && !(moved_together && may_have_moved)))
        return;
    for (size_t i = 0; i < first.count; i++)
        if (first.at[i]->partner != second.at[i])
            make_partners(first.at[i], second.at[i], !moved_together && unpaired_first > 1);
}

static void add_to_paired(struct paired_loop *paired, struct run_loop *loop, bool is_guess)
{
    enum hotspot_match match = is_guess ? MATCHED_BY_GUESS : loop->match;
    loop->paired = paired;
    paired->last_run = loop->run;
    paired->run_count++;
    paired->hotspot.match = match > paired->hotspot.match ? match : paired->hotspot.match;
}

/* Pairs a function's still unpaired loops in a later run with its loops in an earlier run. */
static void pair_runs(struct pool *parent, loop_list earlier, loop_list later)
{
    bool has_unpaired = false, may_have_moved = false, start_differs = false;
    VEC_EACH (loop, later) {
        has_unpaired |= !(*loop)->paired;
        may_have_moved |= (*loop)->lines.count && (*loop)->match != MATCHED_BY_TEXT;
        start_differs |= (*loop)->function_start != earlier.at[0]->function_start;
    }
    if (!has_unpaired)
        return;
    struct pool *pool = pool_child(parent);
    /*
     * A function's first line can differ by an edit, or only because compilers disagree. So lines
     * are compared both as they are and counted from that first line. The better pairing wins.
     */
    double score = pair_by_lines(pool, earlier, later, false);
    if (may_have_moved && start_differs && pair_by_lines(pool, earlier, later, true) <= score)
        pair_by_lines(pool, earlier, later, false);
    if (may_have_moved || !earlier.at[0]->is_decoded || !later.at[0]->is_decoded)
        pair_in_order(list_hot(pool, earlier), list_hot(pool, later), may_have_moved);
    pool_free(pool);
    VEC_EACH (loop, later) {
        const struct run_loop *partner = (*loop)->partner;
        if (partner && !(*loop)->paired && partner->paired->last_run != (*loop)->run)
            add_to_paired(partner->paired, *loop, (*loop)->is_partner_a_guess);
    }
}

/*
 * Adds a loop's places to its hotspot. A build that fully unrolls an inner loop has that loop's
 * time in the loop around it. To compare like with like, an inner loop that fewer runs have than
 * its outer loop is therefore counted as part of the outer loop, in every run.
 */
static void add_hotspot(struct hotspot_matcher *matcher, const struct run_loop *loop)
{
    const struct run_loop *shown = loop, *outer = loop;
    /* Merging machine loops can make two loops each other's parent, so this climb is bounded. */
    for (size_t level = 0; level < DEEPEST_NEST && outer->parent && outer->parent->hottest;
         level++) {
        outer = outer->parent->hottest;
        shown = outer->paired->run_count > shown->paired->run_count ? outer : shown;
    }
    VEC_EACH (place, loop->places) {
        if (shown->paired->index == NO_INDEX) {
            shown->paired->index = (uint32_t)matcher->hotspots.list.count;
            VEC_PUSH(matcher->pool, matcher->hotspots.list, shown->paired->hotspot);
        }
        add_hotspot_member(matcher, *place,
                           (struct hotspot_member){shown->paired->index, loop->run, shown->range});
    }
}

/* Pairs one run's loops of a function with those of earlier runs, and appends them to `earlier`. */
static void pair_function(struct pool *pool, loop_lists *earlier, loop_list loops)
{
    for (size_t back = 1; back <= at_most(earlier->count, MOST_RUNS_PAIRED); back++)
        pair_runs(pool, earlier->at[earlier->count - back], loops);
    VEC_PUSH(pool, *earlier, loops);
    VEC_EACH (loop, loops) {
        if ((*loop)->paired)
            continue;
        struct paired_loop *paired = POOL_NEW(pool, struct paired_loop);
        *paired = (struct paired_loop){.hotspot.function = (*loop)->function, .index = NO_INDEX};
        add_to_paired(paired, *loop, false);
    }
}

void match_loops(struct hotspot_matcher *matcher)
{
    struct pool *pool = matcher->scratch;
    loop_lists *by_function = POOL_ARRAY(pool, loop_lists, matcher->functions->list.count);
    loop_list all = {0};
    id_list runs = profiled_runs_by_name(pool, matcher->set);
    VEC_EACH (run, runs) {
        loop_lists functions = list_machine_loops(matcher, *run);
        VEC_EACH (machine_loops, functions) {
            loop_list loops = merge_machine_loops(pool, *machine_loops);
            pair_function(pool, &by_function[loops.at[0]->function], loops);
            VEC_APPEND(pool, all, loops);
        }
    }
    VEC_EACH (loop, all)
        add_hotspot(matcher, *loop);
}
