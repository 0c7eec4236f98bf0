/* Reads gprof's flat profile. gprof's text is localised, so lines are recognised by shape. */
#include "model/frames.h"
#include "read/common/costs.h"
#include "read/readers.h"

static const double rounding_s = 0.005, usual_period_s = 0.01;

/* The second line of titles is "time seconds seconds calls ms/call ms/call name" in English. */
static bool has_titles(struct span line)
{
    size_t words = 0, per_call = 0;
    for (struct span word; (word = span_take_word(&line)).length; words++)
        per_call += span_find(span_head(word, 3), "/") && !is_digit(word.at[0]);
    return words >= 7 && per_call == 2;
}

/* Takes three numbers off the front of a line. If it has fewer, the line is left unchanged. */
static bool take_numbers(struct span *line, double numbers[3])
{
    struct span rest = *line;
    for (size_t i = 0; i < 3; i++)
        if (!is_known(numbers[i] = number_parse(span_take_word(&rest))))
            return false;
    *line = rest;
    return true;
}

/* Returns the function's name from the end of a row, after any figures about calls. */
static struct span name_of(struct span rest)
{
    double calls[3];
    take_numbers(&rest, calls);
    /* BSD's format ends a name with its index in the call graph: [6] or (41). */
    struct span name = rest, index = span_take_last_word(&name);
    bool has_index = (span_strip_prefix(&index, "[") && span_strip_suffix(&index, "]")) ||
                     (span_strip_prefix(&index, "(") && span_strip_suffix(&index, ")"));
    return span_trim(has_index && span_all(index, is_digit) ? name : rest);
}

/* With --line, a name reads "solve (a.c:12 @ 4011d6)". */
static uint32_t symbol_of(struct costs *costs, struct span name)
{
    const char *open = span_ends(name, ")") ? span_find_last(name, '(') : NULL;
    struct span where = open ? span_between(open + 1, span_end(name)) : NO_SPAN;
    if (!span_find(where, " @ "))
        return costs_symbol(costs, name, NO_SPAN, NO_SPAN);
    struct span file = span_take(&where, ':');
    uint32_t symbol = costs_symbol(costs, span_trim(span_between(name.at, open)), NO_SPAN, NO_SPAN);
    return costs_line(costs, symbol, file, number_parse(span_take_word(&where)));
}

/* Reads the lines above the rows, where "Each sample counts as 0.01 seconds." gives the period. */
static struct costs *read_preamble(struct reading *reading, struct input *input)
{
    const char *event = NULL;
    double period = ABSENT;
    char above = 0;
    for (struct span line; input_pasted_line(input, &line); above = span_first(line)) {
        line = span_trim(line);
        if (above == '%' && has_titles(line)) {
            struct costs *costs = event ? costs_new(reading, input, COSTS_EVENTS, event)
                                        : costs_new(reading, input, COSTS_SECONDS, "gprof time");
            costs->period = period > 0 ? period : usual_period_s;
            costs->rounding = rounding_s;
            return costs;
        }
        if (!line.length || line.at[0] == '%')
            continue;
        /* Only the line just above the titles gives the period, as BSD's legend has numbers too. */
        struct span rest = line;
        for (period = ABSENT; span_ends(rest, ".") && !is_known(period);)
            period = number_parse(span_take_word(&rest));
        if (span_starts(line, "Each sample counts as") && span_strip_suffix(&rest, ".") &&
            !span_is(span_trim(rest), "seconds"))
            event = pool_printf(input->pool, "%.*s", SPAN_BRIEF(span_trim(rest)));
    }
    INPUT_FAIL_FILE(input, "it has no flat profile; make one with gprof --flat-profile");
}

static void read_gprof(struct reading *reading, struct input *input)
{
    enum {
        SHARE,
        CUMULATIVE,
        SELF
    };
    struct costs *costs = read_preamble(reading, input);
    double times[3], cumulative = 0, start_up_pct = 0;
    bool follows_gap = false;
    for (struct span line; input_pasted_line(input, &line);) {
        line = span_trim(line);
        if (!line.length || line.at[0] == '\f') {
            follows_gap = true;
            continue;
        }
        struct span rest = line, name = take_numbers(&rest, times) ? name_of(rest) : NO_SPAN;
        if (!name.length && follows_gap)
            break;
        if (!name.length)
            input_fail(input, "expected a row of the flat profile, but found '%.*s'",
                       SPAN_BRIEF(line));
        if (fabs(cumulative + times[SELF] - times[CUMULATIVE]) > 3.1 * rounding_s)
            input_fail(input, "the cumulative time does not follow from the rows above, so a row "
                              "is missing or out of order");
        costs_add(costs, symbol_of(costs, name), times[SELF]);
        costs->listed_pct += times[SHARE];
        if (is_gprof_stand_in(name))
            start_up_pct += times[SHARE];
        cumulative = times[CUMULATIVE];
        follows_gap = false;
    }
    if (!costs->rows)
        input_fail(input, "the flat profile has no rows; profile a longer run");
    refuse_second_report(input, has_titles);
    /*
     * In some versions of gprof the shares add up to over 100%, so the total is the cumulative
     * time. Only if they add up to under 99%, so that rows may be missing, is the total estimated
     * from them.
     */
    if (costs->listed_pct >= 99)
        costs->total = cumulative;
    struct profile *profile = costs_finish(costs);
    /*
     * gprof charges a clone such as f.isra.0 to the symbol before it, which may be start-up code
     * such as frame_dummy. Much time in start-up code is a sign of that.
     */
    const double too_much_pct = 5;
    if (start_up_pct >= too_much_pct)
        ADD_REMARK(profile, "gprof_start_up", number_value("share_pct", start_up_pct));
}

static bool recognises(struct span head)
{
    for (char above = 0; head.length;) {
        struct span line = span_trim(head_take_line(&head));
        if (above == '%' && has_titles(line))
            return true;
        if (line.length)
            above = line.at[0];
    }
    return false;
}

const struct reader gprof_reader = {.name = "gprof", .recognises = recognises, .read = read_gprof};
