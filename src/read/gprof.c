/*
 * Reads gprof's flat profile. Its words may be translated, so this goes by the shape of the lines.
 */
#include "io/tool_table.h"
#include "model/frames.h"
#include "read/common/costs.h"
#include "read/readers.h"

static const double rounding = 0.005;

struct flat_row {
    double share, cumulative, self;
    struct span name;
};

/* The titles are "time seconds seconds calls ms/call ms/call name" in English. */
static bool has_titles(struct span line)
{
    size_t words = 0, per_call = 0;
    for (struct span word; (word = span_take_word(&line)).length; words++)
        per_call += span_find(span_head(word, 3), "/") && !is_digit(word.at[0]);
    return words >= 7 && per_call == 2;
}

static bool is_header(struct span above, struct span line)
{
    return span_first(span_trim(above)) == '%' && has_titles(line);
}

static bool take_numbers(struct span *line, double numbers[3])
{
    struct span rest = *line;
    for (size_t i = 0; i < 3; i++)
        if (!is_known(numbers[i] = number_parse(span_take_word(&rest))))
            return false;
    *line = rest;
    return true;
}

static bool parse_row(struct span line, struct flat_row *row)
{
    double times[3], calls[3];
    if (!take_numbers(&line, times))
        return false;
    take_numbers(&line, calls);
    /* BSD's format ends a name with its index in the call graph: [6] or (41). */
    struct span name = line, index = span_take_last_word(&name);
    bool has_index = (span_strip_prefix(&index, "[") && span_strip_suffix(&index, "]")) ||
                     (span_strip_prefix(&index, "(") && span_strip_suffix(&index, ")"));
    *row = (struct flat_row){times[0], times[1], times[2],
                             span_trim(has_index && span_all(index, is_digit) ? name : line)};
    return row->name.length;
}

/* With --line, a name is "solve (a.c:12 @ 4011d6)". */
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

/* Reads up to the rows. "Each sample counts as 0.01 seconds." gives the period and the unit. */
static struct costs *read_preamble(struct reading *reading, struct input *input)
{
    struct cost_meaning meaning = {COSTS_SECONDS, "gprof time"};
    const double usual_period_s = 0.01;
    double period = usual_period_s;
    char above = 0;
    for (struct span line; input_pasted_line(input, &line); above = span_first(span_trim(line))) {
        if (is_header((struct span){&above, 1}, line)) {
            struct costs *costs = costs_new(reading, input, meaning);
            costs->period = period;
            costs->rounding = rounding;
            return costs;
        }
        struct span rest = span_trim(line);
        bool is_english = span_starts(rest, "Each sample counts as");
        double number = ABSENT;
        while (span_ends(rest, ".") && !is_known(number))
            number = number_parse(span_take_word(&rest));
        /* BSD's format has its legend here, and no period. */
        if (span_trim(line).length && span_first(span_trim(line)) != '%')
            period = number > 0 ? number : usual_period_s;
        if (is_english && span_strip_suffix(&rest, ".") && !span_is(span_trim(rest), "seconds"))
            meaning = (struct cost_meaning){
                COSTS_EVENTS, pool_printf(input->pool, "%.*s", SPAN_BRIEF(span_trim(rest)))};
    }
    pool_fail(input->pool, OVDIFF_ERROR_INPUT,
              "%s: it has no flat profile; make one with gprof --flat-profile", input->path);
}

static void read_gprof(struct reading *reading, struct input *input)
{
    struct costs *costs = read_preamble(reading, input);
    double cumulative = 0, start_up_pct = 0;
    bool may_end = false;
    for (struct span line; input_pasted_line(input, &line);) {
        struct flat_row row;
        if (!span_trim(line).length || span_starts(span_trim(line), "\f")) {
            may_end = true;
            continue;
        }
        if (!parse_row(line, &row)) {
            if (may_end)
                break;
            input_fail(input, "expected a row of the flat profile, but found '%.*s'",
                       SPAN_BRIEF(span_trim(line)));
        }
        if (fabs(cumulative + row.self - row.cumulative) > 3.1 * rounding)
            input_fail(input, "the cumulative time does not follow from the rows above, so a row "
                              "is missing or out of order");
        costs_add(costs, symbol_of(costs, row.name), row.self);
        costs->listed_pct += row.share;
        if (is_gprof_stand_in(row.name))
            start_up_pct += row.share;
        cumulative = row.cumulative;
        may_end = false;
    }
    if (!costs->rows)
        input_fail(input, "the flat profile has no rows; profile a longer run");
    refuse_second_report(input, has_titles);
    /* Some versions' shares add up to a little over 100, so they only show if rows are missing. */
    if (costs->listed_pct >= 99)
        costs->total = cumulative;
    struct profile *profile = costs_finish(costs);
    /* gprof skips the symbols of clones, such as f.isra.0, and charges the symbol before them. */
    const double too_much_pct = 5;
    if (start_up_pct >= too_much_pct)
        ADD_REMARK(profile, "gprof_start_up", number_value("share_pct", start_up_pct));
}

static bool recognises(struct span head)
{
    for (struct span above = NO_SPAN, line; head.length; above = line.length ? line : above)
        if (is_header(above, line = head_take_line(&head)))
            return true;
    return false;
}

const struct reader gprof_reader = {.name = "gprof", .recognises = recognises, .read = read_gprof};
