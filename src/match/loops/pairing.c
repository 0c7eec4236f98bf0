/* Pairs the loops of any number of runs, two runs at a time. A wrong pair is worse than none. */
#include "match/loops/source_loops.h"

enum {
    MOST_RUNS_PAIRED = 8, /* A run is paired with this many before it, so the time stays linear. */
    LINE_SLACK = 3        /* Compilers differ by this much on the line of one statement. */
};

static const double least_likeness = 0.3;
/* A hot loop has this percentage of its run, and this part of its function's loops. */
static const double least_hot_share = 0.1, least_hot_part = 0.02;

/* A loop of the source, and what is known of it in all runs so far. */
struct paired_loop {
    struct hotspot hotspot;
    uint32_t run_count, last_run;
    uint32_t row; /* This is its index among the hotspots, or NO_INDEX. */
};

struct run_loops {
    uint32_t run;
    source_loop_list loops;
};

struct loop_matcher {
    struct hotspot_matcher *common;
    VEC(struct run_loops) runs; /* These runs have loops. The last is being paired. */
    VEC(struct paired_loop) paired;
};

/* The pairs of one function's loops in two runs. */
struct pairing {
    struct loop_slice sides[2];
    /* Each loop has the index of its partner on the other side, or NO_INDEX. */
    uint32_t *partners[2];
    double score; /* This is the time that was paired, weighted by likeness. */
    bool is_guess[MOST_LOOPS_OF_A_FUNCTION]; /* Each loop of the second side has an entry. */
};

static void join(struct pairing *pairing, uint32_t first, uint32_t second)
{
    uint32_t **partners = pairing->partners;
    if (partners[0][first] != NO_INDEX)
        partners[1][partners[0][first]] = NO_INDEX;
    if (partners[1][second] != NO_INDEX)
        partners[0][partners[1][second]] = NO_INDEX;
    partners[0][first] = second;
    partners[1][second] = first;
}

static struct pairing pair_by_lines(struct pool *pool, struct loop_slice first,
                                    struct loop_slice second, bool from_start)
{
    struct pairing pairing = {.sides = {first, second}};
    for (size_t side = 0; side < 2; side++) {
        pairing.partners[side] = POOL_ARRAY(pool, uint32_t, pairing.sides[side].count);
        memset(pairing.partners[side], 0xff, pairing.sides[side].count * sizeof(uint32_t));
    }
    loop_pair_list pairs = list_alike(pool, first, second, least_likeness, from_start);
    VEC_EACH (pair, pairs) {
        if (pairing.partners[0][pair->first] != NO_INDEX ||
            pairing.partners[1][pair->second] != NO_INDEX)
            continue;
        join(&pairing, pair->first, pair->second);
        pairing.score +=
            pair->likeness * (first.at[pair->first].share + second.at[pair->second].share);
    }
    return pairing;
}

static id_list list_hot(struct pool *pool, struct loop_slice slice)
{
    double share = 0;
    for (uint32_t i = 0; i < slice.count; i++)
        share += slice.at[i].share;
    id_list hot = {0};
    for (uint32_t i = 0; i < slice.count; i++)
        if (slice.at[i].share >= fmax(least_hot_share, least_hot_part * share))
            VEC_PUSH(pool, hot, i);
    return hot;
}

/* Two files are the same code only if the function itself moved, as under an alias. */
static bool may_be_one_loop(const struct source_loop *a, const struct source_loop *b)
{
    return a->range.first && b->range.first &&
           (span_equal(a->range.file, b->range.file) || (a->is_in_own_file && b->is_in_own_file));
}

/*
 * An edit moves lines, and profilers' lines are inexact, but a function's hot loops mostly keep
 * their order. So if both runs have equally many, and lines left some unpaired, they pair in order.
 */
static void pair_in_order(struct pool *pool, struct pairing *pairing, bool may_have_moved)
{
    id_list first = list_hot(pool, pairing->sides[0]), second = list_hot(pool, pairing->sides[1]);
    if (first.count != second.count)
        return;
    size_t unpaired[2] = {0}, conflicts = 0;
    int64_t least_shift = INT64_MAX, most_shift = INT64_MIN;
    for (size_t i = 0; i < first.count; i++) {
        const struct source_loop *a = &pairing->sides[0].at[first.at[i]],
                                 *b = &pairing->sides[1].at[second.at[i]];
        if (!may_be_one_loop(a, b))
            return;
        uint32_t of_a = pairing->partners[0][first.at[i]],
                 of_b = pairing->partners[1][second.at[i]];
        unpaired[0] += of_a == NO_INDEX;
        unpaired[1] += of_b == NO_INDEX;
        conflicts += of_a != second.at[i] && (of_a != NO_INDEX || of_b != NO_INDEX);
        int64_t shift = (int64_t)b->range.first - a->range.first;
        least_shift = shift < least_shift ? shift : least_shift;
        most_shift = shift > most_shift ? shift : most_shift;
    }
    if (!unpaired[0] || !unpaired[1])
        return;
    /* The order overrules the lines only if all the loops have moved by about the same distance. */
    bool moved_together = most_shift - least_shift <= LINE_SLACK;
    if (conflicts && !(moved_together && may_have_moved))
        return;
    for (size_t i = 0; i < first.count; i++) {
        if (pairing->partners[0][first.at[i]] == second.at[i])
            continue;
        join(pairing, first.at[i], second.at[i]);
        pairing->is_guess[second.at[i]] = !moved_together && unpaired[0] > 1;
    }
}

static struct pairing pair_function(struct pool *pool, struct loop_slice first,
                                    struct loop_slice second)
{
    bool may_have_moved = false, start_moved = false;
    for (const struct source_loop *loop = second.at; loop < second.at + second.count; loop++) {
        may_have_moved |= loop->lines.count && loop->match != MATCHED_BY_TEXT;
        start_moved |= loop->start != first.at->start;
    }
    struct pairing pairing = pair_by_lines(pool, first, second, false);
    /* Compilers can disagree on where a function starts, so that is tried and not trusted. */
    if (may_have_moved && start_moved) {
        struct pairing shifted = pair_by_lines(pool, first, second, true);
        pairing = shifted.score > pairing.score ? shifted : pairing;
    }
    if (may_have_moved || !first.at->is_decoded || !second.at->is_decoded)
        pair_in_order(pool, &pairing, may_have_moved);
    return pairing;
}

/* A paired loop takes one loop from each run. */
static void assign(struct loop_matcher *matcher, struct source_loop *loop, uint32_t index,
                   enum hotspot_match match)
{
    struct paired_loop *paired = &matcher->paired.at[index];
    if (loop->hotspot != NO_INDEX || paired->last_run == matcher->runs.count)
        return;
    loop->hotspot = index;
    paired->last_run = (uint32_t)matcher->runs.count;
    paired->run_count++;
    paired->hotspot.match = match > paired->hotspot.match ? match : paired->hotspot.match;
}

static bool has_unpaired(struct loop_slice slice)
{
    for (uint32_t i = 0; i < slice.count; i++)
        if (slice.at[i].hotspot == NO_INDEX)
            return true;
    return false;
}

static void pair_runs(struct loop_matcher *matcher, const source_loop_list *earlier,
                      const source_loop_list *later)
{
    for (size_t a = 0, b = 0; a < earlier->count && b < later->count;) {
        int order = ORDER(earlier->at[a].function, later->at[b].function);
        a += order < 0;
        b += order > 0;
        if (order)
            continue;
        struct loop_slice first = take_slice(earlier, &a), second = take_slice(later, &b);
        if (!has_unpaired(second))
            continue;
        struct pool *pool = pool_child(matcher->common->scratch);
        struct pairing pairing = pair_function(pool, first, second);
        for (uint32_t i = 0; i < second.count; i++)
            if (pairing.partners[1][i] != NO_INDEX)
                assign(matcher, &second.at[i], first.at[pairing.partners[1][i]].hotspot,
                       pairing.is_guess[i] ? MATCHED_BY_GUESS : second.at[i].match);
        pool_free(pool);
    }
}

static void pair_last_run(struct loop_matcher *matcher)
{
    source_loop_list *loops = &VEC_LAST(matcher->runs).loops;
    size_t earlier = matcher->runs.count - 1;
    for (size_t back = 1; back <= earlier && back <= MOST_RUNS_PAIRED; back++)
        pair_runs(matcher, &matcher->runs.at[earlier - back].loops, loops);
    VEC_EACH (loop, *loops) {
        if (loop->hotspot != NO_INDEX)
            continue;
        VEC_PUSH(matcher->common->scratch, matcher->paired,
                 (struct paired_loop){.hotspot.function = loop->function, .row = NO_INDEX});
        assign(matcher, loop, (uint32_t)matcher->paired.count - 1, loop->match);
    }
}

/*
 * A build that has fully unrolled an inner loop has that time in the loop around it. So a loop that
 * fewer runs have than an outer one counts for the outer one, in every run.
 */
static const struct source_loop *fold_nest(const struct loop_matcher *matcher,
                                           const source_loop_list *loops,
                                           const struct source_loop *loop)
{
    const struct paired_loop *paired = matcher->paired.at;
    uint32_t at = loop->parent;
    /* Merging versions can make the parents a cycle, so the climb is bounded. */
    for (size_t level = 0; at != NO_INDEX && level < DEEPEST_NEST;
         level++, at = loops->at[at].parent)
        if (paired[loops->at[at].hotspot].run_count > paired[loop->hotspot].run_count)
            loop = &loops->at[at];
    return loop;
}

static void add_hotspots(struct loop_matcher *matcher, const struct run_loops *run)
{
    struct hotspot_matcher *common = matcher->common;
    VEC_EACH (loop, run->loops) {
        const struct source_loop *outer = fold_nest(matcher, &run->loops, loop);
        struct paired_loop *paired = &matcher->paired.at[outer->hotspot];
        if (loop->places.count && paired->row == NO_INDEX) {
            paired->row = (uint32_t)common->hotspots.list.count;
            VEC_PUSH(common->pool, common->hotspots.list, paired->hotspot);
        }
        VEC_EACH (place, loop->places)
            add_hotspot_member(common, *place,
                               (struct hotspot_member){paired->row, run->run, outer->range});
    }
}

void match_loops(struct hotspot_matcher *common)
{
    struct loop_matcher matcher = {.common = common};
    VEC_RESERVE(common->scratch, matcher.paired, 1);
    id_list order = runs_by_name(common->scratch, common->set);
    VEC_EACH (run, order) {

        source_loop_list loops = source_loops_of(common, *run);
        if (!loops.count)
            continue;
        VEC_PUSH(common->scratch, matcher.runs, (struct run_loops){*run, loops});
        pair_last_run(&matcher);
    }
    VEC_EACH (run, matcher.runs)
        add_hotspots(&matcher, run);
}
