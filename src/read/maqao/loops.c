#include "read/maqao/loops.h"

#include "base/limits.h"
#include "read/maqao/own_code.h"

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
           !(loop->of[METRIC_TIME] <= left->of[METRIC_TIME]);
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
    if (!ranges.length || !(coverage >= least_pct))
        return symbol;
    struct place extent = {.whole = symbol, .source = symbols_source(reading->symbols, ranges)};
    return place_is_extent(&extent) ? reading_place(reading, input, &extent) : symbol;
}
