/*
 * Reads AMD uProf's report.csv. The report lists only the hottest functions, so the total comes
 * from its table of processes or modules.
 */
#include "base/limits.h"
#include "io/paths.h"
#include "io/sheet.h"
#include "read/common/costs.h"
#include "read/readers.h"

struct sampling_interval {
    struct span event, interval;
};

struct uprof {
    struct reading *reading;
    struct sheet sheet;
    /* The event is that of --event, or else the one that the table of functions is sorted by. */
    const char *event;
    struct costs *costs;
    VEC(struct sampling_interval) intervals;
    double duration, threads;
    bool total_may_be_truncated, is_sorted_by_event, is_system_wide;
};

static bool is_quote_or_blank(char c)
{
    return c == '"' || is_blank(c);
}

static bool is_event_character(char c)
{
    return is_word(c) || c == '.';
}

/* Returns the event in a title such as "CPU_TIME" (seconds) or "RETIRED_INST (PMCx0C0)". */
static struct span event_of(struct span title)
{
    span_strip_leading(&title, is_quote_or_blank);
    return span_take_while(&title, is_event_character);
}

static void read_intervals(struct uprof *uprof)
{
    struct sheet *sheet = &uprof->sheet;
    struct pool *pool = sheet->input->pool;
    sheet_start_table(sheet);
    while (sheet_next_table_row(sheet, sheet_column(sheet, "interval"), true)) {
        if (uprof->intervals.count == LIMIT_EVENTS)
            input_fail(sheet->input, "there are more events than the limit of %d", LIMIT_EVENTS);
        VEC_PUSH(pool, uprof->intervals,
                 (struct sampling_interval){span_copy(pool, event_of(sheet_text(sheet, "name"))),
                                            span_copy(pool, sheet_text(sheet, "interval"))});
    }
}

static struct costs *start_costs(struct uprof *uprof, struct span title)
{
    struct input *input = uprof->sheet.input;
    struct span interval = NO_SPAN;
    VEC_EACH (listed, uprof->intervals)
        if (!interval.length && span_is(listed->event, uprof->event))
            interval = listed->interval;
    if (title_is(title, "cputimeseconds cputimes")) {
        struct costs *costs = costs_new(uprof->reading, input, COSTS_CPU_SECONDS, NULL);
        costs->period = seconds_parse(interval);
        costs->rounding = 0.00005;
        return costs;
    }
    /* A column with no unit may count samples, which compare only at the same sampling interval. */
    const char *name = uprof->event;
    if (interval.length && !span_ends(interval, "Hz"))
        name = pool_printf(input->pool, "%s (interval %s)", name, interval.at);
    return costs_new(uprof->reading, input, COSTS_EVENTS, name);
}

static void read_functions(struct uprof *uprof, size_t column)
{
    struct sheet *sheet = &uprof->sheet;
    if (!sheet_has(sheet, "function") || column == sheet->header.count)
        input_fail(sheet->input, "the table of functions has no column '%s'", uprof->event);
    struct costs *costs = uprof->costs = start_costs(uprof, sheet->header.at[column]);
    while (sheet_next_table_row(sheet, column, false)) {
        uint32_t symbol = costs_symbol(costs, sheet_text(sheet, "function"),
                                       sheet_text(sheet, "module"), NO_SPAN);
        costs_add(costs, symbol, sheet_number(sheet, sheet->row.at[column], false));
    }
}

/*
 * Adds up a table of processes or modules, and makes the sum the run's total unless an earlier
 * table gave as much. uProf lists at most `cutoff` rows, so a table of that length may be
 * truncated.
 */
static void read_total(struct uprof *uprof, size_t column, double cutoff)
{
    struct sheet *sheet = &uprof->sheet;
    double total = 0, rows = 0;
    for (; column < sheet->header.count && sheet_next_table_row(sheet, column, false); rows++)
        total += or_zero(sheet_number(sheet, sheet->row.at[column], false));
    if (rows > 0 && (!is_known(uprof->costs->total) || total > uprof->costs->total)) {
        uprof->costs->total = round_noise(total, total);
        uprof->total_may_be_truncated = rows == cutoff;
    }
}

/* Reads the table under a heading such as "10 HOTTEST FUNCTIONS (Sort Event - CPU_TIME)". */
static void read_section(struct uprof *uprof, struct span heading)
{
    struct sheet *sheet = &uprof->sheet;
    span_strip_leading(&heading, is_quote_or_blank);
    double cutoff = number_parse(span_take_word(&heading));
    bool gives_total = span_find(heading, "PROCESSES") || span_find(heading, "MODULES");
    if (uprof->costs ? !gives_total : !span_find(heading, "FUNCTIONS"))
        return;
    if (!uprof->costs) {
        struct span sort_event = span_copy(sheet->input->pool, event_of(span_after(heading, "-")));
        uprof->event = uprof->event ? uprof->event : sort_event.at;
        uprof->is_sorted_by_event = span_is_like(sort_event, uprof->event);
    }
    if (!sheet_next_line(sheet))
        input_fail(sheet->input, "the report is cut short");
    sheet_start_table(sheet);
    size_t column = 0;
    while (column < sheet->header.count &&
           !span_is_like(event_of(sheet->header.at[column]), uprof->event))
        column++;
    if (!uprof->costs)
        read_functions(uprof, column);
    else if (!is_known(uprof->costs->total) || uprof->total_may_be_truncated)
        read_total(uprof, column, cutoff);
}

static bool starts_report(struct span line)
{
    span_strip_leading(&line, is_quote_or_blank);
    return span_starts_like(line, "AMD uProf (Version");
}

static void read_line(struct uprof *uprof, struct span line)
{
    struct span duration = line_value(line, "Profile Duration");
    struct span threads = line_value(line, "Number Of Threads");
    uprof->is_system_wide |= span_starts_like(line_value(line, "Profile Scope"), "System");
    if (starts_report(line) && uprof->costs)
        input_fail(uprof->sheet.input, SECOND_REPORT);
    if (!field_is_absent(duration) && !is_known(uprof->duration = seconds_parse(duration)))
        input_fail(uprof->sheet.input, "expected a duration, but found '%.*s'",
                   SPAN_BRIEF(duration));
    if (threads.length)
        uprof->threads = number_parse(threads);
    else if (span_find(line, " Events:") && line_has_title(line, "interval"))
        read_intervals(uprof);
    else if (span_find(line, " HOTTEST ") && span_find(line, "Sort Event"))
        read_section(uprof, line);
}

static void read_uprof(struct reading *reading, struct input *input)
{
    struct uprof uprof = {
        .reading = reading, .sheet.input = input, .event = reading->options->event};
    uprof.duration = uprof.threads = ABSENT;
    while (sheet_next_line(&uprof.sheet))
        read_line(&uprof, uprof.sheet.line);
    if (!uprof.costs)
        INPUT_FAIL_FILE(input, "this uProf report lists no functions; collect with --config tbp or "
                               "hotspots");
    if (!is_known(uprof.costs->total))
        input_fail(input, "the report is cut short: the hottest processes, which give the total, "
                          "are missing");
    struct profile *profile = costs_finish(uprof.costs);
    profile_set_fact(profile, FACT_EVENT, span_of(uprof.event));
    if (!uprof.is_sorted_by_event)
        profile->figures[FIGURE_TRUNCATED_BELOW] = ABSENT;
    profile->traits[TRAIT_UNDERCOUNTED] = uprof.total_may_be_truncated;
    if (uprof.total_may_be_truncated)
        ADD_REMARK(profile, "uprof_truncated_total", NO_VALUES);
    /* The duration of a system-wide profile is not the wall time of any program. */
    profile->figures[FIGURE_WALL_TIME] = uprof.is_system_wide ? ABSENT : uprof.duration;
    profile->figures[FIGURE_THREADS] = uprof.threads;
}

static bool recognises(struct span head)
{
    return head_has_line(head, starts_report);
}

static bool recognises_session(struct pool *pool, const char *path)
{
    struct input *report = input_open_in(pool, path, "report.csv");
    return report && recognises(input_head(report));
}

static void read_session(struct reading *reading, const char *path)
{
    struct pool *pool = reading->scratch;
    const char *report = path_find(pool, path, "report.csv");
    read_uprof(reading, input_open(pool, report ? report : path_join(pool, path, "report.csv")));
}

const struct reader uprof_reader = {.name = "uprof",
                                    .recognises = recognises,
                                    .read = read_uprof,
                                    .recognises_directory = recognises_session,
                                    .read_directory = read_session};
