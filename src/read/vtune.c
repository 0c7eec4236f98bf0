/* Reads Intel VTune's hotspots, top-down and summary reports, as text, CSV or a copy of its GUI. */
#include "io/sheet.h"
#include "read/common/costs.h"
#include "read/readers.h"

#define TOP_DOWN_TITLES "functionstack sourcefunctionstack"
#define BOTTOM_UP_TITLES "functioncallstack sourcefunctioncallstack"

static const char name_titles[] = "function sourcefunction " TOP_DOWN_TITLES " " BOTTOM_UP_TITLES;
static const char time_titles[] = "cputime cputimeself";
static const char spin_titles[] = "spintime cputimespintime spintimeself cputimespintimeself";
static const char wait_titles[] = "waittime waittimeself waittimetotal waittimebyutilization "
                                  "waitcount inactivetime inactivewaittime";

/* No report states the sampling interval. 10 ms is the default, and the longest in common use. */
static const double usual_period_s = 0.01;

/* A row's callers in a top-down report are the rows above it that are indented less. */
struct indented_row {
    size_t indent;
    uint32_t symbol;
    /*
     * For a row with no callees, its self time divided by its inclusive share is the run's total.
     */
    double implied_total;
};

struct table_state {
    struct sheet *sheet;
    struct costs *costs;
    VEC(struct indented_row) stack; /* The stack holds the current row, after its callers. */
    id_list frames;
    /*
     * A row's CPU Time:Total divided by `root_inclusive` is its inclusive share of the run. The
     * divisor is the root row's value in that column, or 100 if the column has percentages.
     */
    double root_inclusive;
    double least_implied_total;
};

static bool is_header(struct span line)
{
    return line_has_title(line, time_titles) && line_has_title(line, name_titles);
}

static struct span known_text(struct sheet *sheet, const char *titles)
{
    struct span text = sheet_text(sheet, titles);
    return span_is_like(text, "[Unknown]") || span_is_like(text, "N/A") ? NO_SPAN : text;
}

static double seconds_of(struct sheet *sheet, const char *titles)
{
    struct span text = sheet_text(sheet, titles);
    double seconds = seconds_parse(text);
    if (!is_known(seconds) && !field_is_absent(text))
        input_fail(sheet->input, "expected a time in seconds, but found '%.*s'", SPAN_BRIEF(text));
    return seconds;
}

static uint32_t symbol_of(struct table_state *table, const char *suffix)
{
    struct sheet *sheet = table->sheet;
    struct span name = known_text(sheet, "functionfull"), file = known_text(sheet, "sourcefile");
    name = name.length ? name : sheet_text(sheet, name_titles);
    if (*suffix)
        name = span_of(pool_printf(sheet->input->pool, "%.*s%s", SPAN_ARGS(name), suffix));
    /* In a report by source line, a row's file may be that of code inlined into the function. */
    uint32_t symbol = costs_symbol(table->costs, name, known_text(sheet, "module"),
                                   sheet_has(sheet, "sourceline") ? NO_SPAN : file);
    return costs_line(table->costs, symbol, file, number_parse(sheet_text(sheet, "sourceline")));
}

/*
 * Pops the rows that are indented by `indent` or more. If any is popped, the top row was a leaf of
 * the tree, so its `implied_total` counts towards the check for collapsed nodes in read_table.
 */
static void pop_rows(struct table_state *table, size_t indent)
{
    if (table->stack.count && VEC_LAST(table->stack).indent >= indent)
        table->least_implied_total =
            fmin(table->least_implied_total, VEC_LAST(table->stack).implied_total);
    while (table->stack.count && VEC_LAST(table->stack).indent >= indent)
        table->stack.count--;
}

static void add_time(struct table_state *table, uint32_t symbol, double time)
{
    if (!sheet_has(table->sheet, TOP_DOWN_TITLES)) {
        costs_add(table->costs, symbol, time);
        return;
    }
    table->frames.count = 0;
    VEC_EACH (row, table->stack)
        VEC_PUSH(table->sheet->input->pool, table->frames, row->symbol);
    VEC_LAST(table->frames) = symbol;
    id_list_reverse(&table->frames);
    costs_add_stack(table->costs, &table->frames, time);
}

static void read_row(struct table_state *table)
{
    struct sheet *sheet = table->sheet;
    struct costs *costs = table->costs;
    struct span name = sheet_text(sheet, name_titles), line = sheet->line;
    struct span inclusive = sheet_text(sheet, "cputimetotal");
    double time = seconds_of(sheet, time_titles);
    /* VTune leaves the CPU time blank for a function that only waited. */
    if (sheet_has(sheet, wait_titles))
        time = or_zero(time);
    double spin = fmin(or_zero(seconds_of(sheet, spin_titles)), or_zero(time));
    if (span_strip_suffix(&inclusive, "%"))
        table->root_inclusive = 100;
    if (span_is_like(name, "[Others]")) {
        costs->total = round_places(costs->listed + time, 9);
        return;
    }
    /* A row named Total is the root of a top-down report, or a sum added in a spreadsheet. */
    if (span_is_like(name, "Total") && !known_text(sheet, "module").length) {
        table->root_inclusive = seconds_parse(inclusive);
        return;
    }
    span_strip_prefix(&line, "\"");
    size_t indent = span_strip_leading(&line, is_blank);
    pop_rows(table, indent);
    /* In the GUI's bottom-up view, the indented rows under a function split its time by caller. */
    if (table->stack.count && sheet_has(sheet, BOTTOM_UP_TITLES))
        return;
    struct span share = sheet_text(sheet, "ofcputime");
    span_strip_suffix(&share, "%");
    costs->listed_pct += time > 0 ? number_parse(share) : 0;
    /* A share under 5% has too few digits to estimate the run's total from. */
    double fraction = seconds_parse(inclusive) / table->root_inclusive;
    struct indented_row row = {indent, symbol_of(table, ""),
                               fraction >= 0.05 ? (time + costs->rounding) / fraction : ABSENT};
    VEC_PUSH(sheet->input->pool, table->stack, row);
    add_time(table, row.symbol, time - spin);
    if (spin > 0)
        add_time(table, symbol_of(table, " [spinning]"), spin);
}

/* VTune's progress messages can follow a table with no empty line between. */
static bool message_follows(const struct sheet *sheet)
{
    struct span next = sheet->is_line_pending ? sheet->line : input_peek(sheet->input, 16);
    span_strip_leading(&next, is_blank);
    return span_starts(next, "vtune:") || span_starts(next, "amplxe:");
}

static struct costs *read_table(struct reading *reading, struct sheet *sheet, bool in_summary)
{
    sheet_start_table(sheet);
    if (!sheet_has(sheet, name_titles) || !sheet_has(sheet, time_titles))
        input_fail(sheet->input, "the header does not line up with the rule under it");
    if (sheet_has(sheet, TOP_DOWN_TITLES) && sheet_has(sheet, "function"))
        input_fail(sheet->input, "this is VTune's callstacks report; give its top-down report");
    struct costs *costs = costs_new(reading, sheet->input, COSTS_CPU_SECONDS, NULL);
    costs->period = usual_period_s;
    costs->rounding = sheet->separator && !in_summary ? 0.0000005 : 0.0005;
    struct table_state table = {sheet, costs, .root_inclusive = ABSENT,
                                .least_implied_total = ABSENT};
    while (!is_known(costs->total) && sheet_next_table_row(sheet, sheet_column(sheet, time_titles),
                                                           in_summary || message_follows(sheet)))
        read_row(&table);
    pop_rows(&table, 0);
    /*
     * A tree that was copied with collapsed nodes lacks their callees' time, and is refused. For a
     * true leaf, self time divided by inclusive share is the run's total. A collapsed node looks
     * like a leaf, but its share includes its hidden callees, so the quotient is too small. A
     * quotient well under the sum of all self times therefore reveals such a node.
     */
    if (sheet_has(sheet, TOP_DOWN_TITLES) && table.least_implied_total < 0.95 * costs->listed)
        INPUT_FAIL_FILE(
            sheet->input,
            "some nodes of this top-down tree are collapsed, so their callees' time is "
            "missing; expand all of them, or give the output of vtune -report top-down");
    return costs;
}

/* A summary report states these figures above its short table of functions, Top Hotspots. */
struct summary {
    double elapsed, cpu_time, threads;
};

static void read_figure(struct span line, const char *key, double *figure)
{
    if (line_value(line, key).length)
        *figure = seconds_parse(line_value(line, key));
}

static void read_summary_line(struct summary *summary, struct span line)
{
    /* In a log, the summary starts on the line of the last progress message. */
    const char *elapsed = span_find(line, "Elapsed Time:");
    if (elapsed && (span_find(line, "vtune:") || span_find(line, "amplxe:")))
        line = span_between(elapsed, span_end(line));
    /* In a summary saved as CSV, each line starts with its level in the outline. */
    span_strip_leading(&line, is_digit);
    read_figure(line, "Elapsed Time", &summary->elapsed);
    read_figure(line, "CPU Time", &summary->cpu_time);
    read_figure(line, "Total Thread Count", &summary->threads);
}

static void read_vtune(struct reading *reading, struct input *input)
{
    struct summary summary = {ABSENT, ABSENT, ABSENT};
    struct costs *hotspots = NULL, *top_hotspots = NULL;
    bool in_summary = false;
    for (struct sheet sheet = {.input = input}; sheet_next_line(&sheet);) {
        if (is_header(sheet.line)) {
            struct costs **costs = in_summary ? &top_hotspots : &hotspots;
            if (*costs)
                input_fail(input, SECOND_REPORT);
            *costs = read_table(reading, &sheet, in_summary);
            in_summary = false;
        } else if (line_has_title(sheet.line, "tophotspots")) {
            in_summary = true;
        } else if (!top_hotspots) {
            read_summary_line(&summary, sheet.line);
        }
    }
    struct costs *costs = hotspots ? hotspots : top_hotspots;
    if (!costs)
        INPUT_FAIL_FILE(input, "it has no table of Function and CPU Time; make one with vtune "
                               "-report hotspots -format csv");
    /*
     * If there is no Top Hotspots table, there was no summary, and any line such as "Elapsed Time:
     * 3s" came from the profiled program.
     */
    if (!top_hotspots)
        summary = (struct summary){ABSENT, ABSENT, ABSENT};
    /* The summary gives the total for Top Hotspots, and for a list that -limit has truncated. */
    if (hotspots ? summary.cpu_time > 1.01 * costs->listed : !is_known(costs->total))
        costs->total = summary.cpu_time;
    if (!hotspots && !is_known(costs->total) && !is_known(costs->listed_pct))
        INPUT_FAIL_FILE(input, "the total is unknown, since Top Hotspots lists only a few "
                               "functions; give the whole summary, or the output of vtune -report "
                               "hotspots");
    struct profile *profile = costs_finish(costs);
    profile_set_fact(profile, FACT_EVENT, span_of("CPU Time"));
    profile->figures[FIGURE_WALL_TIME] = summary.elapsed;
    profile->figures[FIGURE_WALL_ROUNDING] = is_known(summary.elapsed) ? 0.0005 : ABSENT;
    profile->figures[FIGURE_THREADS] = summary.threads;
}

/* In a job's log, the program's own output can push the summary past the head of the input. */
static bool recognises(struct span head)
{
    return head_has_line(head, is_header) || span_find(head, "vtune: Collection started") ||
           span_find(head, "amplxe: Collection started");
}

const struct reader vtune_reader = {.name = "vtune", .recognises = recognises, .read = read_vtune};
