/*
 * Lines move with every edit, and even between compilers, but the order of a function's hot loops
 * stays. So equally many hot loops pair in order, and what is left pairs by its lines.
 */
#include "match/loops/loop_pairs.h"

enum {
    LINE_SLACK = 3,            /* compilers differ by this much on the line of one statement */
    MOST_LOOPS_SEARCHED = 1024 /* in one function, for loops at the same lines */
};

/* A hot loop has this percentage of its run, and this part of its function's loops. */
static const double least_hot_share = 0.1, least_hot_part = 0.02;
/* With this part of the paired cost at the same lines, the source was not edited. */
static const double least_agreement = 0.9;

/* One function's loops in one run. */
struct loop_slice {
    const source_loop_list *run;
    uint32_t start, end;
    double share;
    id_list hot;
};

struct slice_pair {
    struct loop_slice first, second;
};

struct agreement {
    double paired, at_same_lines;
};

enum {
    IN_FIRST = 1,
    IN_SECOND = 2
};

struct pairing {
    struct pool *pool;
    struct map files; /* the runs that have loops in each, as bits */
    uint32_t *partners;
    bool *is_taken; /* beside the first run's loops */
};

static id_list list_hot(struct pool *pool, const struct loop_slice *slice, double scale)
{
    id_list hot = {0};
    for (uint32_t i = slice->start; i < slice->end; i++)
        if (slice->run->at[i].share >= scale * fmax(least_hot_share, least_hot_part * slice->share))
            VEC_PUSH(pool, hot, i);
    return hot;
}

static struct loop_slice take_slice(struct pool *pool, const source_loop_list *run, uint32_t *at)
{
    struct loop_slice slice = {.run = run, .start = *at};
    for (; *at < run->count && run->at[*at].function == run->at[slice.start].function; ++*at)
        slice.share += run->at[*at].share;
    slice.end = *at;
    slice.hot = list_hot(pool, &slice, 1);
    return slice;
}

/* A loop at the threshold is hot in one run and just short of it in the other. */
static void even_out(struct pool *pool, struct slice_pair *pair)
{
    bool first_is_short = pair->first.hot.count < pair->second.hot.count;
    struct loop_slice *shorter = first_is_short ? &pair->first : &pair->second;
    size_t wanted = first_is_short ? pair->second.hot.count : pair->first.hot.count;
    id_list warm = list_hot(pool, shorter, 0.5);
    if (warm.count == wanted)
        shorter->hot = warm;
}

static bool are_near(struct source_range a, struct source_range b)
{
    return span_equal(a.file, b.file) && a.first <= (uint64_t)b.last + LINE_SLACK &&
           b.first <= (uint64_t)a.last + LINE_SLACK;
}

static struct agreement agreement_in_order(const struct slice_pair *pair)
{
    struct agreement agreement = {0};
    for (size_t i = 0; pair->first.hot.count == pair->second.hot.count && i < pair->first.hot.count;
         i++) {
        const struct source_loop *a = &pair->first.run->at[pair->first.hot.at[i]];
        const struct source_loop *b = &pair->second.run->at[pair->second.hot.at[i]];
        double share = a->lines.first && b->lines.first ? a->share + b->share : 0;
        agreement.paired += share;
        agreement.at_same_lines += are_near(a->lines, b->lines) ? share : 0;
    }
    return agreement;
}

static bool is_unedited(struct agreement agreement)
{
    return agreement.paired > 0 && agreement.at_same_lines >= least_agreement * agreement.paired;
}

/* The one loop of the slice that overlaps the lines; NO_INDEX if none does, or several. */
static uint32_t find_overlap(const struct loop_slice *slice, struct source_range lines)
{
    uint32_t found = NO_INDEX;
    for (uint32_t i = slice->start; i < slice->end; i++) {
        if (!source_ranges_overlap(slice->run->at[i].lines, lines))
            continue;
        if (found != NO_INDEX)
            return NO_INDEX;
        found = i;
    }
    return found;
}

static bool both_runs_have(const struct pairing *pairing, struct span file)
{
    return map_get(&pairing->files, key_text(file)) == (IN_FIRST | IN_SECOND);
}

/* Lists can be equally long by chance, when each has a loop that is cold in the other run. */
static bool is_plausible(const struct pairing *pairing, const struct slice_pair *pair,
                         struct source_range a, struct source_range b, bool trusts_lines)
{
    if (are_near(a, b))
        return true;
    if (!a.first || !b.first)
        return false;
    if (!span_equal(a.file, b.file))
        return !both_runs_have(pairing, a.file) || !both_runs_have(pairing, b.file);
    return !trusts_lines || (find_overlap(&pair->second, a) == NO_INDEX &&
                             find_overlap(&pair->first, b) == NO_INDEX);
}

static void join(struct pairing *pairing, uint32_t first, uint32_t second)
{
    pairing->partners[second] = first;
    pairing->is_taken[first] = true;
}

static void pair_in_order(struct pairing *pairing, const struct slice_pair *pair, bool trusts_lines)
{
    for (size_t i = 0; pair->first.hot.count == pair->second.hot.count && i < pair->first.hot.count;
         i++) {
        uint32_t a = pair->first.hot.at[i], b = pair->second.hot.at[i];
        if (is_plausible(pairing, pair, pair->first.run->at[a].lines, pair->second.run->at[b].lines,
                         trusts_lines))
            join(pairing, a, b);
    }
}

/* The loop of the first run that overlaps this one of the second, where neither overlaps another.
 */
static uint32_t find_counterpart(const struct slice_pair *pair, uint32_t second)
{
    uint32_t first = find_overlap(&pair->first, pair->second.run->at[second].lines);
    return first != NO_INDEX &&
                   find_overlap(&pair->second, pair->first.run->at[first].lines) == second
               ? first
               : NO_INDEX;
}

/* After an edit some loops overlap by chance, but nearly all do only if the function stayed put. */
static bool nearly_all_overlap(const struct slice_pair *pair)
{
    double first_share = 0, second_share = 0;
    for (uint32_t b = pair->second.start; b < pair->second.end; b++) {
        uint32_t a = find_counterpart(pair, b);
        first_share += a != NO_INDEX ? pair->first.run->at[a].share : 0;
        second_share += a != NO_INDEX ? pair->second.run->at[b].share : 0;
    }
    /* The run with more hot loops must have some that the other lacks. */
    int surplus = ORDER(pair->first.hot.count, pair->second.hot.count);
    return first_share >= (surplus > 0 ? least_hot_part : least_agreement) * pair->first.share &&
           second_share >= (surplus < 0 ? least_hot_part : least_agreement) * pair->second.share;
}

/* Whether a line of the function is the same code in both runs. */
static bool lines_are_trusted(const struct slice_pair *pair, struct agreement program)
{
    struct agreement own = agreement_in_order(pair);
    return pair->first.end - pair->first.start <= MOST_LOOPS_SEARCHED &&
           pair->second.end - pair->second.start <= MOST_LOOPS_SEARCHED &&
           (is_unedited(own.paired > 0 ? own : program) || nearly_all_overlap(pair));
}

static void pair_function(struct pairing *pairing, const struct slice_pair *pair,
                          struct agreement program)
{
    bool trusts_lines = lines_are_trusted(pair, program);
    pair_in_order(pairing, pair, trusts_lines);
    for (uint32_t b = pair->second.start; trusts_lines && b < pair->second.end; b++) {
        uint32_t a = pairing->partners[b] == NO_INDEX ? find_counterpart(pair, b) : NO_INDEX;
        if (a != NO_INDEX && !pairing->is_taken[a])
            join(pairing, a, b);
    }
}

static void note_files(struct pairing *pairing, const source_loop_list *run, uint32_t bit)
{
    VEC_EACH (loop, *run)
        *map_insert(pairing->pool, &pairing->files, key_text(loop->lines.file), 0) |= bit;
}

uint32_t *pair_loops(struct pool *pool, const source_loop_list *first,
                     const source_loop_list *second)
{
    struct pairing pairing = {.pool = pool,
                              .partners = POOL_ARRAY(pool, uint32_t, second->count),
                              .is_taken = POOL_ARRAY(pool, bool, first->count)};
    memset(pairing.partners, 0xff, second->count * sizeof *pairing.partners);
    note_files(&pairing, first, IN_FIRST);
    note_files(&pairing, second, IN_SECOND);
    VEC(struct slice_pair) pairs = {0};
    struct agreement program = {0};
    for (uint32_t a = 0, b = 0; a < first->count && b < second->count;) {
        int order = ORDER(first->at[a].function, second->at[b].function);
        if (order) {
            ++*(order < 0 ? &a : &b);
            continue;
        }
        struct slice_pair pair = {take_slice(pool, first, &a), take_slice(pool, second, &b)};
        even_out(pool, &pair);
        struct agreement own = agreement_in_order(&pair);
        program.paired += own.paired;
        program.at_same_lines += own.at_same_lines;
        VEC_PUSH(pool, pairs, pair);
    }
    VEC_EACH (pair, pairs)
        pair_function(&pairing, pair, program);
    return pairing.partners;
}
