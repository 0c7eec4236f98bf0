#include "compare/why/causes.h"

/* These apply to the percentage of a loop that is vectorised. */
static const double mostly_scalar_pct = 30, alike_points = 10, unlike_points = 30;
/* These apply to the ratio of two counts. */
static const double alike_factor = 1.15, unlike_factor = 1.5;
/* A kind of instruction matters once it makes up this part of a loop. */
static const double notable_part = 0.1;
/* Code that looks better by some factor can be faster by this many times that factor. */
static const double most_surprise = 2;

/* One feature in both builds. An unknown one is NaN, and so fails every test in this file. */
struct sides {
    double before, after, faster, slower;
};

struct rules {
    struct pool *pool;
    struct reason *reason;
    const struct hotspot_view *faster, *slower;
    bool same_processor;
    double explained; /* The causes found so far can account for this factor in time. */
};

static struct sides sides_of(const struct rules *rules, enum loop_feature feature)
{
    const struct reason *reason = rules->reason;
    return (struct sides){
        reason->before.loop->features[feature], reason->after.loop->features[feature],
        rules->faster->loop->features[feature], rules->slower->loop->features[feature]};
}

/* A profiler and ovdiff measure these differently, so one's figure never meets the other's. */
static struct sides vectorisation(const struct rules *rules)
{
    return sides_of(rules, rules->faster->loop->is_decoded ? LOOP_PACKED : LOOP_VECTORIZATION);
}

static struct sides vector_width(const struct rules *rules)
{
    if (rules->faster->loop->is_decoded)
        return sides_of(rules, LOOP_VECTOR_BITS);
    /* The share of a register that is in use depends on the processor's widest register. */
    return rules->same_processor ? sides_of(rules, LOOP_VECTOR_LENGTH)
                                 : (struct sides){ABSENT, ABSENT, ABSENT, ABSENT};
}

static struct sides unrolling(const struct rules *rules)
{
    if (rules->faster->loop->is_decoded)
        return sides_of(rules, LOOP_ELEMENTS);
    struct sides factor = sides_of(rules, LOOP_UNROLL_FACTOR);
    return (struct sides){larger(factor.before, 1), larger(factor.after, 1),
                          larger(factor.faster, 1), larger(factor.slower, 1)};
}

static bool are_alike(struct sides sides)
{
    return sides.before <= alike_factor * sides.after && sides.after <= alike_factor * sides.before;
}

static bool only_slower_has(struct sides sides)
{
    return sides.faster == 0 && sides.slower >= 1;
}

static bool vectors_are_alike(const struct rules *rules)
{
    struct sides vectors = vectorisation(rules);
    if (vectors.before < mostly_scalar_pct && vectors.after < mostly_scalar_pct)
        return true;
    return fabs(vectors.after - vectors.before) <= alike_points && are_alike(vector_width(rules));
}

/* Counts are for one pass, so they compare only if a pass does the same work in both builds. */
static bool passes_are_alike(const struct rules *rules)
{
    struct sides unroll = unrolling(rules), operations = sides_of(rules, LOOP_OPERATIONS);
    bool is_unroll_known = is_known(unroll.before) && is_known(unroll.after);
    return vectors_are_alike(rules) && are_alike(operations) &&
           (is_unroll_known ? unroll.before == unroll.after : operations.faster > 0);
}

/* `most` is the largest factor in time that such a difference can explain. */
static void add_cause(struct rules *rules, const char *kind, struct sides sides, double most)
{
    ADD_REASON_CAUSE(rules->pool, rules->reason, kind, number_value("before", sides.before),
                     number_value("after", sides.after));
    rules->explained *= most;
}

static void add_vectorisation(struct rules *rules)
{
    struct reason *reason = rules->reason;
    struct sides vectors = vectorisation(rules);
    double expected = sides_of(rules, LOOP_SPEEDUP_IF_VECTORIZED).slower;
    bool is_surprise = !reason->is_other_setting && isfinite(reason_factor(reason)) &&
                       reason_factor(reason) > most_surprise * expected;
    ADD_REASON_CAUSE(rules->pool, reason, "vectorization", number_value("before", vectors.before),
                     number_value("after", vectors.after),
                     number_value("vector_bits", sides_of(rules, LOOP_VECTOR_BITS).faster),
                     number_value("expected_speedup", is_surprise ? expected : ABSENT));
    rules->explained = INFINITY;
}

/* Adds at most one cause, the most exact one that fits. */
static void compare_vectors(struct rules *rules)
{
    struct sides vectors = vectorisation(rules), width = vector_width(rules),
                 bits = sides_of(rules, LOOP_VECTOR_BITS),
                 lane_additions = sides_of(rules, LOOP_LANE_ADDITIONS);
    if (bits.faster > 0 && sides_of(rules, LOOP_VECTOR_VERSION_BITS).slower > 0)
        add_cause(rules, "scalar_version", bits, INFINITY);
    else if (bits.faster > 0 && only_slower_has(lane_additions))
        add_cause(rules, "reduction_order", lane_additions, INFINITY);
    else if (vectors.faster - vectors.slower >= unlike_points)
        add_vectorisation(rules);
    else if (width.slower > 0 && width.faster >= unlike_factor * width.slower &&
             vectors.faster >= mostly_scalar_pct)
        add_cause(rules, "vector_width", width, most_surprise * width.faster / width.slower);
}

static void compare_counts(struct rules *rules)
{
    const double most_from_stack = 4;
    struct sides count = sides_of(rules, LOOP_INSTRUCTIONS),
                 stack = sides_of(rules, LOOP_STACK_REFERENCES);
    bool is_comparable = passes_are_alike(rules);
    if (is_comparable && count.faster > 0 && count.slower >= unlike_factor * count.faster)
        add_cause(rules, "instructions", count, most_surprise * count.slower / count.faster);
    double least_difference =
        fmax(is_comparable ? 2 : 4, notable_part * fmin(count.faster, count.slower));
    if ((is_comparable || stack.faster == 0) && stack.slower >= unlike_factor * stack.faster &&
        stack.slower - stack.faster >= least_difference)
        add_cause(rules, "stack_accesses", stack,
                  rules->reason->causes.count ? 1 : most_from_stack);
}

static void compare_operations(struct rules *rules)
{
    struct sides fmas = sides_of(rules, LOOP_FMAS);
    if (only_slower_has(sides_of(rules, LOOP_DIVISIONS)))
        add_cause(rules, "division", sides_of(rules, LOOP_DIVISIONS), INFINITY);
    if (only_slower_has(sides_of(rules, LOOP_GATHERS)))
        add_cause(rules, "gather", sides_of(rules, LOOP_GATHERS), INFINITY);
    if (fmas.slower == 0 && sides_of(rules, LOOP_OPERATIONS).slower > 0 &&
        fmas.faster >= notable_part * sides_of(rules, LOOP_INSTRUCTIONS).faster)
        add_cause(rules, "fma", fmas, 2);
}

/* Unrolling gains little, and so is named only where nothing else was found. */
static void compare_unrolling(struct rules *rules)
{
    struct sides unroll = unrolling(rules), count = sides_of(rules, LOOP_INSTRUCTIONS);
    double saving = (count.slower / unroll.slower) / (count.faster / unroll.faster);
    if (!rules->reason->causes.count && vectors_are_alike(rules) &&
        unroll.faster >= 2 * unroll.slower && saving >= alike_factor)
        add_cause(rules, "unrolling", unroll, most_surprise * saving);
}

/* A profiler gives only counts, which show at most that two loops are alike. */
static bool is_same_code(const struct rules *rules)
{
    struct sides fingerprint = sides_of(rules, LOOP_FINGERPRINT);
    if (rules->faster->loop->is_decoded)
        return fingerprint.faster == fingerprint.slower;
    return passes_are_alike(rules) && are_alike(sides_of(rules, LOOP_INSTRUCTIONS)) &&
           are_alike(sides_of(rules, LOOP_DIVISIONS));
}

/* Counts leave out inner loops and the functions called, so work that moved there looks saved. */
static bool counts_cover_same_work(const struct rules *rules)
{
    return !rules->faster->is_nest && !rules->slower->is_nest &&
           rules->faster->loop->callees.count <= rules->slower->loop->callees.count;
}

static void compare_code(struct rules *rules, bool is_clear)
{
    struct reason *reason = rules->reason;
    if (counts_cover_same_work(rules) && is_same_code(rules)) {
        ADD_REASON_CAUSE(rules->pool, reason, "same_code", NO_VALUES);
        return;
    }
    reason->has_alike_vectors = vectors_are_alike(rules);
    if (!is_clear)
        return;
    compare_vectors(rules);
    reason->has_alike_vectors &= !reason->causes.count;
    if (rules->slower->is_nest && !rules->faster->is_nest &&
        sides_of(rules, LOOP_INNERMOST).faster == 1 && !rules->faster->loop->callees.count) {
        ADD_REASON_CAUSE(rules->pool, reason, "full_unrolling", NO_VALUES);
        rules->explained = INFINITY;
    }
    if (!counts_cover_same_work(rules))
        return;
    compare_counts(rules);
    compare_operations(rules);
    compare_unrolling(rules);
    reason->is_partial = reason->causes.count && reason_factor(reason) > rules->explained;
}

/* Over real repeats a loop's time varied by up to 14%, or 25% if it had under 5% of the run. */
bool reason_is_clear(const struct evidence *e, const struct reason *reason)
{
    const double large_share_pct = 5, noise_pct = 20, small_loop_noise_pct = 30;
    struct change change = reason->of_hotspot;
    double least_pct = reason->hotspot->share >= large_share_pct ? noise_pct : small_loop_noise_pct;
    return change.significant ||
           (fabs(change.delta) > row_noise(e, change.value, change.baseline, reason->run) &&
            100 * fabs(change.delta) >= least_pct * fmin(change.value, change.baseline));
}

/* A single sample adds a thread to a function's count, so a small difference means nothing. */
static bool threads_differ(struct change threads, const struct run *run, const struct run *baseline)
{
    const double clear_factor = 3;
    return fabs(threads.delta) > 0 &&
           (fabs(run_figure(run, FIGURE_THREADS) - run_figure(baseline, FIGURE_THREADS)) > 0 ||
            fmax(threads.value, threads.baseline) >=
                clear_factor * fmin(threads.value, threads.baseline));
}

void find_code_causes(struct pool *pool, const struct evidence *e, struct reason *reason)
{
    const struct run *run = &e->plan.runs[reason->run],
                     *baseline = &e->plan.runs[baseline_of(e, reason->run)];
    const char *processor = run_fact(run, FACT_PROCESSOR),
               *other = run_fact(baseline, FACT_PROCESSOR);
    struct change threads = row_change(e, reason->function, reason->run, METRIC_THREADS);
    bool is_gain = reason_is_gain(reason), is_clear = reason_is_clear(e, reason),
         has_other_threads = threads_differ(threads, run, baseline);
    struct rules rules = {.pool = pool,
                          .reason = reason,
                          .faster = is_gain ? &reason->after : &reason->before,
                          .slower = is_gain ? &reason->before : &reason->after,
                          .same_processor = !processor || !other || !strcmp(processor, other),
                          .explained = 1};
    reason->is_other_setting = has_other_threads || !rules.same_processor;
    compare_code(&rules, is_clear);
    reason->is_near_noise = !is_clear && !reason->causes.count && run->repeats.count == 1 &&
                            baseline->repeats.count == 1;
    if (is_clear && has_other_threads && threads.delta * reason->of_hotspot.delta < 0)
        ADD_REASON_CAUSE(pool, reason, "threads", number_value("before", threads.baseline),
                         number_value("after", threads.value));
}
