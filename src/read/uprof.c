/* Reads AMD uProf's report.csv. It lists a few functions, and its processes give the total. */
#include "base/limits.h"
#include "io/paths.h"
#include "io/tool_table.h"
#include "read/common/costs.h"
#include "read/readers.h"

struct uprof {
    struct reading *reading;
    struct tool_table table;
    const char *event; /* This is the title of the column that is read. */
    struct costs *costs;
    struct map interval_by_event; /* Its values index `intervals`. */
    string_list intervals;
    double duration, threads;
    bool total_may_be_truncated, is_sorted_by_event;
    bool is_system_wide; /* Then the duration is not that of a program. */
};

static bool is_quote_or_blank(char c)
{
    return c == '"' || is_blank(c);
}

/* Takes the event off a title such as "CPU_TIME" (seconds) or "RETIRED_INST (PMCx0C0)". */
static struct span take_event(struct span *text)
{
    span_strip_leading(text, is_quote_or_blank);
    size_t length = 0;
    while (length < text->length && (is_word(text->at[length]) || text->at[length] == '.'))
        length++;
    struct span event = span_head(*text, length);
    *text = span_from(*text, length);
    return event;
}

static size_t event_column(const struct tool_table *table, const char *event)
{
    size_t column = 0;
    for (; table_has(table, column); column++) {
        struct span title = table->header.at[column];
        if (span_is_like(take_event(&title), event))
            break;
    }
    return column;
}

static void read_intervals(struct uprof *uprof)
{
    struct tool_table *table = &uprof->table;
    struct pool *pool = table->input->pool;
    table_start(table);
    size_t name = table_column(table, "name"), interval = table_column(table, "interval");
    while (table_row(table, interval, true)) {
        struct span title = table_text(table, name), text = table_text(table, interval);
        if (uprof->intervals.count == LIMIT_EVENTS)
            input_fail(table->input, "there are more events than the limit of %d", LIMIT_EVENTS);
        map_insert(pool, &uprof->interval_by_event, key_text(take_event(&title)),
                   uprof->intervals.count);
        VEC_PUSH(pool, uprof->intervals, pool_copy(pool, text.at, text.length));
    }
}

/* Without a unit the figures may be samples, which compare only at the same interval. */
static struct costs *start_costs(struct uprof *uprof, struct span title)
{
    struct input *input = uprof->table.input;
    uint32_t at = map_get(&uprof->interval_by_event, key_string(uprof->event));
    struct span interval = at == NO_INDEX ? NO_SPAN : span_of(uprof->intervals.at[at]);
    if (!title_is(title, "cputimeseconds cputimes")) {
        const char *name =
            interval.length && !span_ends(interval, "Hz")
                ? pool_printf(input->pool, "%s (interval %s)", uprof->event, interval.at)
                : uprof->event;
        return costs_new(uprof->reading, input, (struct cost_meaning){COSTS_EVENTS, name});
    }
    struct costs *costs =
        costs_new(uprof->reading, input, (struct cost_meaning){.kind = COSTS_CPU_SECONDS});
    costs->period = seconds_parse(interval);
    costs->rounding = 0.00005;
    return costs;
}

static void read_functions(struct uprof *uprof)
{
    struct tool_table *table = &uprof->table;
    size_t name = table_column(table, "function"), module = table_column(table, "module");
    size_t cost = event_column(table, uprof->event);
    if (!table_has(table, name) || !table_has(table, cost))
        input_fail(table->input, "the table of functions has no column '%s'", uprof->event);
    struct costs *costs = uprof->costs = start_costs(uprof, table->header.at[cost]);
    while (table_row(table, cost, false))
        costs_add(costs,
                  costs_symbol(costs, table_text(table, name), table_text(table, module), NO_SPAN),
                  table_number(table, cost, false));
}

/* A list of processes or modules adds up to the total, unless it is as long as the cutoff. */
static void read_total(struct uprof *uprof, double cutoff)
{
    struct tool_table *table = &uprof->table;
    size_t cost = event_column(table, uprof->event), rows = 0;
    double total = 0;
    for (; table_has(table, cost) && table_row(table, cost, false); rows++)
        total += or_zero(table_number(table, cost, false));
    /* The total so far is NaN at first, and then any list replaces it. */
    if (!rows || total <= uprof->costs->total)
        return;
    uprof->costs->total = round_noise(total, total);
    uprof->total_may_be_truncated = (double)rows == cutoff;
}

/* Reads the table under a title such as "10 HOTTEST FUNCTIONS (Sort Event - CPU_TIME)". */
static void read_section(struct uprof *uprof, struct span title)
{
    struct tool_table *table = &uprof->table;
    span_strip_leading(&title, is_quote_or_blank);
    double cutoff = number_parse(span_take_word(&title));
    bool lists_functions = span_find(title, "FUNCTIONS") && !uprof->costs;
    bool lists_all = span_find(title, "PROCESSES") || span_find(title, "MODULES");
    if (!lists_functions && !(lists_all && uprof->costs))
        return;
    span_take(&title, '-');
    struct span event = take_event(&title);
    if (!uprof->event)
        uprof->event = pool_copy(table->input->pool, event.at, event.length);
    if (lists_functions)
        uprof->is_sorted_by_event = span_is_like(event, uprof->event);
    if (!table_line(table))
        input_fail(table->input, "the report is cut short");
    table_start(table);
    if (lists_functions)
        read_functions(uprof);
    else if (!is_known(uprof->costs->total) || uprof->total_may_be_truncated)
        read_total(uprof, cutoff);
}

static bool is_title(struct span line)
{
    span_strip_leading(&line, is_quote_or_blank);
    return span_starts_like(line, "AMD uProf (Version");
}

static void read_duration(struct uprof *uprof, struct span text)
{
    uprof->duration = seconds_parse(text);
    if (!is_known(uprof->duration) && !cell_is_absent(text))
        input_fail(uprof->table.input, "expected a duration, but found '%.*s'", SPAN_BRIEF(text));
}

static void read_line(struct uprof *uprof, struct span line)
{
    if (is_title(line) && uprof->costs)
        input_fail(uprof->table.input, SECOND_REPORT);
    else if (span_starts_like(line_value(line, "Profile Scope"), "System"))
        uprof->is_system_wide = true;
    else if (line_value(line, "Profile Duration").length)
        read_duration(uprof, line_value(line, "Profile Duration"));
    else if (line_value(line, "Number Of Threads").length)
        uprof->threads = number_parse(line_value(line, "Number Of Threads"));
    else if (span_find(line, " Events:") && line_has_title(line, "interval"))
        read_intervals(uprof);
    else if (span_find(line, " HOTTEST ") && span_find(line, "Sort Event"))
        read_section(uprof, line);
}

static void read_uprof(struct reading *reading, struct input *input)
{
    struct uprof uprof = {
        .reading = reading, .table = {.input = input}, .event = reading->options->event};
    uprof.duration = uprof.threads = ABSENT;
    while (table_line(&uprof.table))
        read_line(&uprof, uprof.table.line);
    if (!uprof.costs)
        pool_fail(input->pool, OVDIFF_ERROR_INPUT,
                  "%s: this uProf report lists no functions; collect with --config tbp or hotspots",
                  input->path);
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
    profile->figures[FIGURE_WALL_TIME] = uprof.is_system_wide ? ABSENT : uprof.duration;
    profile->figures[FIGURE_THREADS] = uprof.threads;
}

static bool recognises(struct span head)
{
    return head_has_line(head, is_title);
}

static bool recognises_session(struct pool *pool, const char *path)
{
    const char *report = path_find(pool, path, "report.csv");
    if (!report)
        return false;
    struct input *input = input_open(pool, report);
    bool is_report = recognises(input_head(input));
    input_close(input);
    return is_report;
}

static void read_session(struct reading *reading, const char *path)
{
    const char *report = path_find(reading->scratch, path, "report.csv");
    read_uprof(reading,
               input_open(reading->scratch,
                          report ? report : path_join(reading->scratch, path, "report.csv")));
}

const struct reader uprof_reader = {.name = "uprof",
                                    .recognises = recognises,
                                    .read = read_uprof,
                                    .recognises_directory = recognises_session,
                                    .read_directory = read_session};
