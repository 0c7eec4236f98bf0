#include "read/maqao/loops.h"

#include "base/limits.h"
#include "base/pool.h"
#include "base/span.h"
#include "model/source.h"

enum {
    WIDEST_GAP = 30, /* One function may have this many lines with no code, such as comments. */
    SMALL_PART = 3   /* A stretch under a third of the longest is taken to be inlined. */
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

/*
 * Tells a function's own code from what was inlined into it, and returns where it starts:
 * "mg.cpp:1117" for "stdlib.h:483-483,mg.cpp:479-479,mg.cpp:1117-1240".
 */
static struct span own_code_start(struct pool *pool, struct span ranges)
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

struct loop loop_new(double id)
{
    struct loop loop = {.id = id};
    for (enum loop_feature feature = 0; feature < LOOP_FEATURE_COUNT; feature++)
        loop.features[feature] = ABSENT;
    return loop;
}

bool level_is_innermost(const struct input *input, struct span level)
{
    if (span_is_like(level, "Innermost") || span_is_like(level, "Single"))
        return true;
    if (!span_is_like(level, "InBetween") && !span_is_like(level, "Outermost"))
        input_fail(input, "expected a loop's level, such as Innermost, but found '%.*s'",
                   SPAN_BRIEF(level));
    return false;
}

void loops_check_count(const struct input *input, size_t count)
{
    if (count > LIMIT_LOOPS)
        input_fail(input, "a run has more loops than the limit of %d", LIMIT_LOOPS);
}

/* Rounding lets a function's loops add up to a little more than the function. */
static bool is_too_large(const struct values *loop, const struct values *left)
{
    const double slack = 1.05, slack_pct = 0.5;
    return loop->of[METRIC_COVERAGE] > slack * left->of[METRIC_COVERAGE] + slack_pct &&
           (!is_known(loop->of[METRIC_TIME]) ||
            loop->of[METRIC_TIME] > or_zero(left->of[METRIC_TIME]));
}

void loop_carve(struct reading *reading, const struct input *input, struct profile *profile,
                size_t row, struct sampled_loop loop)
{
    uint32_t whole = symbols_whole(reading->symbols, profile->symbols.at[row]);
    struct values left = profile_row(profile, row);
    if (is_too_large(&loop.values, &left))
        input_fail(input,
                   "the loops of %.80s take more time than the function; are the loops and the "
                   "functions from different runs?",
                   reading->symbols->list.at[whole].name);
    /* The slowest thread's time is left as it is: each loop has a slowest thread of its own. */
    static const enum metric shares[] = {METRIC_TIME, METRIC_COVERAGE};
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        if (loop.values.of[shares[i]] > left.of[shares[i]])
            loop.values.of[shares[i]] = left.of[shares[i]];
    loop.code.lines = symbols_source(reading->symbols, loop.ranges);
    struct place place = {.whole = whole, .loop = symbols_add_loop(reading->symbols, &loop.code)};
    profile_carve(profile, row, reading_place(reading, input, &place), &loop.values);
}

uint32_t function_with_ranges(struct reading *reading, const struct input *input, struct span name,
                              struct span module, struct span ranges, double coverage)
{
    const double least_pct = 0.1;
    uint32_t symbol =
        reading_symbol(reading, input, name, module, own_code_start(input->pool, ranges));
    if (!ranges.length || or_zero(coverage) < least_pct)
        return symbol;
    struct place extent = {.whole = symbol, .source = symbols_source(reading->symbols, ranges)};
    return place_is_extent(&extent) ? reading_place(reading, input, &extent) : symbol;
}
