/*
 * Compares one loop in two builds, to find the causes of its change. A feature that is not known is
 * NaN, so any test of its size is false.
 */
#include "compare/why/causes.h"

/* Two loops are vectorised alike within 10 percentage points, and differently from 30. */
static const double alike_points = 10, unlike_points = 30;
/* Two counts of instructions are alike up to the first ratio, and differ from the second. */
static const double alike_factor = 1.15, unlike_factor = 1.5;
/* A kind of instruction matters once it makes up this part of a loop. */
static const double notable_part = 0.1;
/*
 * A speed-up can plausibly be this many times what the code suggests. For example, vectors that are
 * twice as wide can explain a speed-up of up to 4.
 */
static const double most_surprise = 2;

struct rules {
    struct search s;
    struct reason *reason;
    const struct hotspot_view *faster, *slower;
    const double *fast, *slow; /* The two loops' features are indexed by enum loop_feature. */
    /* A profiler and ovdiff measure vectors and unrolling differently, in features of their own. */
    enum loop_feature vectors, width, unrolling;
    double explained; /* The causes found so far can account for this factor in time. */
};

/*
 * Adds a cause for a feature in which the two loops differ. `most` is the largest speed-up that the
 * difference can explain.
 */
static void add_cause(struct rules *r, const char *kind, enum loop_feature feature, double most)
{
    bool is_gain = r->faster == &r->reason->after;
    ADD_REASON_CAUSE(r->s, r->reason, kind,
                     number_value("before", (is_gain ? r->slow : r->fast)[feature]),
                     number_value("after", (is_gain ? r->fast : r->slow)[feature]));
    r->explained *= most;
}

static bool are_alike(const struct rules *r, enum loop_feature feature)
{
    return r->fast[feature] <= alike_factor * r->slow[feature] &&
           r->slow[feature] <= alike_factor * r->fast[feature];
}

static bool only_slower_has(const struct rules *r, enum loop_feature feature)
{
    return r->fast[feature] == 0 && r->slow[feature] >= 1;
}

static bool vectors_are_alike(const struct rules *r)
{
    double fast = r->fast[r->vectors], slow = r->slow[r->vectors];
    return (fast < MOSTLY_SCALAR_PCT && slow < MOSTLY_SCALAR_PCT) ||
           (fabs(fast - slow) <= alike_points && are_alike(r, r->width));
}

/* Counts are per iteration, so they compare only if an iteration does equal work in both loops. */
static bool iterations_are_alike(const struct rules *r)
{
    double fast = r->fast[r->unrolling], slow = r->slow[r->unrolling];
    return vectors_are_alike(r) && are_alike(r, LOOP_OPERATIONS) &&
           (is_known(fast + slow) ? fast == slow : r->fast[LOOP_OPERATIONS] > 0);
}

static void add_vectorisation(struct rules *r)
{
    struct reason *reason = r->reason;
    double expected = r->slow[LOOP_SPEEDUP_IF_VECTORIZED];
    bool is_surprise = !reason->is_other_setting && isfinite(reason_factor(reason)) &&
                       reason_factor(reason) > most_surprise * expected;
    ADD_REASON_CAUSE(r->s, reason, "vectorization",
                     number_value("before", reason->before.loop->features[r->vectors]),
                     number_value("after", reason->after.loop->features[r->vectors]),
                     number_value("vector_bits", r->fast[LOOP_VECTOR_BITS]),
                     number_value("expected_speedup", is_surprise ? expected : ABSENT));
    r->explained = INFINITY;
}

/* Adds at most one cause about vectors: the most specific one that fits. */
static void compare_vectors(struct rules *r)
{
    const double *fast = r->fast, *slow = r->slow;
    if (fast[LOOP_VECTOR_BITS] > 0 && slow[LOOP_VECTOR_VERSION_BITS] > 0)
        add_cause(r, "scalar_version", LOOP_VECTOR_BITS, INFINITY);
    else if (fast[LOOP_VECTOR_BITS] > 0 && only_slower_has(r, LOOP_LANE_ADDITIONS))
        add_cause(r, "reduction_order", LOOP_LANE_ADDITIONS, INFINITY);
    else if (fast[r->vectors] - slow[r->vectors] >= unlike_points)
        add_vectorisation(r);
    else if (slow[r->width] > 0 && fast[r->width] >= unlike_factor * slow[r->width] &&
             fast[r->vectors] >= MOSTLY_SCALAR_PCT)
        add_cause(r, "vector_width", r->width, most_surprise * fast[r->width] / slow[r->width]);
}

static void compare_counts(struct rules *r)
{
    const double most_from_stack = 4, most_from_fma = 2;
    double fast = r->fast[LOOP_INSTRUCTIONS], slow = r->slow[LOOP_INSTRUCTIONS];
    bool is_comparable = iterations_are_alike(r);
    if (is_comparable && fast > 0 && slow >= unlike_factor * fast)
        add_cause(r, "instructions", LOOP_INSTRUCTIONS, most_surprise * slow / fast);

    double fast_stack = r->fast[LOOP_STACK_REFERENCES], slow_stack = r->slow[LOOP_STACK_REFERENCES];
    if ((is_comparable || fast_stack == 0) && slow_stack >= unlike_factor * fast_stack &&
        slow_stack - fast_stack >= fmax(is_comparable ? 2 : 4, notable_part * fmin(fast, slow)))
        add_cause(r, "stack_accesses", LOOP_STACK_REFERENCES,
                  r->reason->causes.count ? 1 : most_from_stack);

    if (only_slower_has(r, LOOP_DIVISIONS))
        add_cause(r, "division", LOOP_DIVISIONS, INFINITY);
    if (only_slower_has(r, LOOP_GATHERS))
        add_cause(r, "gather", LOOP_GATHERS, INFINITY);
    if (r->slow[LOOP_FMAS] == 0 && r->slow[LOOP_OPERATIONS] > 0 &&
        r->fast[LOOP_FMAS] >= notable_part * fast)
        add_cause(r, "fma", LOOP_FMAS, most_from_fma);

    /* Unrolling gains little, and so is named only where nothing else was found. */
    double saving = (slow / r->slow[r->unrolling]) / (fast / r->fast[r->unrolling]);
    if (!r->reason->causes.count && vectors_are_alike(r) &&
        r->fast[r->unrolling] >= 2 * r->slow[r->unrolling] && saving >= alike_factor)
        add_cause(r, "unrolling", r->unrolling, most_surprise * saving);
}

/*
 * Decoded loops are the same code if their fingerprints are equal. Loops that a profiler described
 * have only counts, and pass for the same code if the counts are alike.
 */
static bool is_same_code(const struct rules *r)
{
    if (r->faster->loop->is_decoded)
        return r->fast[LOOP_FINGERPRINT] == r->slow[LOOP_FINGERPRINT];
    return iterations_are_alike(r) && are_alike(r, LOOP_INSTRUCTIONS) &&
           are_alike(r, LOOP_DIVISIONS);
}

static void compare_code(struct rules *r, bool is_clear)
{
    struct reason *reason = r->reason;
    size_t fast_calls = r->faster->loop->callees.count;
    /* Counts leave out inner loops and callees, so work that only moved there would look saved. */
    bool counts_compare =
        !r->faster->is_nest && !r->slower->is_nest && fast_calls <= r->slower->loop->callees.count;
    if (counts_compare && is_same_code(r)) {
        ADD_REASON_CAUSE(r->s, reason, "same_code", NO_VALUES);
        return;
    }
    if (is_clear)
        compare_vectors(r);
    reason->has_alike_vectors = vectors_are_alike(r) && !reason->causes.count;
    if (is_clear && counts_compare) {
        compare_counts(r);
        reason->is_partial = reason->causes.count && reason_factor(reason) > r->explained;
    } else if (is_clear && r->slower->is_nest && !r->faster->is_nest &&
               r->fast[LOOP_INNERMOST] == 1 && !fast_calls) {
        ADD_REASON_CAUSE(r->s, reason, "full_unrolling", NO_VALUES);
    }
}

static const double *comparable_features(struct pool *pool, const struct loop *loop,
                                         bool same_processor)
{
    double *features = POOL_ARRAY(pool, double, LOOP_FEATURE_COUNT);
    memcpy(features, loop->features, sizeof loop->features);
    /* A profiler gives no unroll factor for a loop that is not unrolled, so NaN becomes 1. */
    features[LOOP_UNROLL_FACTOR] = larger(features[LOOP_UNROLL_FACTOR], 1);
    /*
     * A profiler gives vector length as a share of the widest register, which varies by processor.
     */
    if (!same_processor)
        features[LOOP_VECTOR_LENGTH] = ABSENT;
    return features;
}

/* A single sample adds a thread to a function's count, so a small difference means nothing. */
static bool threads_differ(struct search s, struct change threads)
{
    const double clear_factor = 3;
    return fabs(threads.delta) > 0 &&
           (fabs(run_figure(s.own, FIGURE_THREADS) - run_figure(s.base, FIGURE_THREADS)) > 0 ||
            fmax(threads.value, threads.baseline) >=
                clear_factor * fmin(threads.value, threads.baseline));
}

void find_code_causes(struct search s, struct reason *reason)
{
    const char *before = run_fact(s.base, FACT_PROCESSOR), *after = run_fact(s.own, FACT_PROCESSOR);
    bool same_processor = !before || !after || !strcmp(before, after);
    struct change threads = row_change(s.e, reason->function, s.run, METRIC_THREADS);
    reason->is_other_setting = threads_differ(s, threads) || !same_processor;

    bool is_gain = reason->of_hotspot.delta < 0, is_clear = reason_is_clear(s, reason);
    struct rules r = {s, reason, is_gain ? &reason->after : &reason->before,
                      is_gain ? &reason->before : &reason->after, .explained = 1};
    r.fast = comparable_features(s.pool, r.faster->loop, same_processor);
    r.slow = comparable_features(s.pool, r.slower->loop, same_processor);
    bool is_decoded = r.faster->loop->is_decoded;
    r.vectors = is_decoded ? LOOP_PACKED : LOOP_VECTORIZATION;
    r.width = is_decoded ? LOOP_VECTOR_BITS : LOOP_VECTOR_LENGTH;
    r.unrolling = is_decoded ? LOOP_ELEMENTS : LOOP_UNROLL_FACTOR;
    compare_code(&r, is_clear);

    reason->is_near_noise = !is_clear && !reason->causes.count && s.own->repeats.count == 1 &&
                            s.base->repeats.count == 1;
    if (is_clear && threads_differ(s, threads) && threads.delta * reason->of_hotspot.delta < 0)
        ADD_REASON_CAUSE(s, reason, "threads", number_value("before", threads.baseline),
                         number_value("after", threads.value));
}
