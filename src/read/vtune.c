/*
 * Reads Intel VTune's hotspots, top-down and summary reports, as text, CSV or a copy from its GUI.
 */
#include "io/tool_table.h"
#include "read/common/costs.h"
#include "read/readers.h"

static const char name_titles[] = "function sourcefunction functionstack sourcefunctionstack "
                                  "functioncallstack sourcefunctioncallstack";
static const char time_titles[] = "cputime cputimeself";

/* No report states the sampling interval. This is the default, and the longest in common use. */
static const double usual_period_s = 0.01;

struct vtune {
    struct reading *reading;
    struct tool_table table;
    struct costs *hotspots, *top_hotspots; /* The second is the summary's short list. */
    bool in_summary;
    double elapsed, cpu_time, threads;
    /* The rest follow the tree of a table whose rows are indented. */
    VEC(size_t) indents; /* These go with the callers, outermost first. */
    id_list callers, frames;
    double root_inclusive;        /* The Total row has this in the column CPU Time:Total. */
    double last_time, last_share; /* The row before has this time, and this inclusive share. */
    double least_total;           /* This is the least total that a leaf's figures imply. */
};

struct vtune_columns {
    size_t name, full_name, module, file, line, time, inclusive, spin, share, wait;
    bool is_top_down, is_bottom_up;
};

static bool is_header(struct span line)
{
    return line_has_title(line, time_titles) && line_has_title(line, name_titles);
}

static struct span known_text(const struct tool_table *table, size_t column)
{
    struct span text = table_text(table, column);
    return span_is_like(text, "[Unknown]") || span_is_like(text, "N/A") ? NO_SPAN : text;
}

static uint32_t symbol_of(struct vtune *vtune, struct costs *costs, const struct vtune_columns *at,
                          const char *suffix)
{
    struct tool_table *table = &vtune->table;
    struct span name = known_text(table, at->full_name), file = known_text(table, at->file);
    name = name.length ? name : table_text(table, at->name);
    if (*suffix && name.length)
        name = span_of(pool_printf(table->input->pool, "%.*s%s", SPAN_ARGS(name), suffix));
    /* In a row for one line, the file may be that of inlined code. */
    uint32_t symbol = costs_symbol(costs, name, known_text(table, at->module),
                                   table_has(table, at->line) ? NO_SPAN : file);
    return costs_line(costs, symbol, file, number_parse(table_text(table, at->line)));
}

/* A leaf's own time is all of its inclusive share, so the two imply the total. */
static void note_leaf(struct vtune *vtune)
{
    const double least_telling_share = 0.05;
    if (vtune->last_share >= least_telling_share)
        vtune->least_total = fmin(vtune->least_total, vtune->last_time / vtune->last_share);
}

static size_t indent_of(struct span line)
{
    span_strip_prefix(&line, "\"");
    return span_strip_leading(&line, is_blank);
}

/* Makes `frames` the row's stack. A row's callers are the rows above it that are indented less. */
static void enter_frame(struct vtune *vtune, uint32_t symbol)
{
    struct pool *pool = vtune->table.input->pool;
    size_t indent = indent_of(vtune->table.line);
    if (vtune->indents.count && VEC_LAST(vtune->indents) >= indent)
        note_leaf(vtune);
    while (vtune->indents.count && VEC_LAST(vtune->indents) >= indent)
        vtune->callers.count = --vtune->indents.count;
    VEC_PUSH(pool, vtune->indents, indent);
    VEC_PUSH(pool, vtune->callers, symbol);
    vtune->frames.count = 0;
    VEC_EACH (caller, vtune->callers)
        VEC_PUSH(pool, vtune->frames, *caller);
    id_list_reverse(&vtune->frames);
}

/* In the GUI's bottom-up view, the rows under a function split its time by caller. */
static bool is_caller_row(struct vtune *vtune)
{
    size_t indent = indent_of(vtune->table.line);
    if (!vtune->indents.count)
        VEC_PUSH(vtune->table.input->pool, vtune->indents, indent);
    return indent > vtune->indents.at[0];
}

/* VTune leaves the CPU time blank for a function that only waited. */
static double cpu_time_of(const struct tool_table *table, const struct vtune_columns *at)
{
    double time = table_seconds(table, at->time);
    return !is_known(time) && table_has(table, at->wait) ? 0 : time;
}

static void add_time(struct vtune *vtune, struct costs *costs, uint32_t symbol, double time)
{
    if (vtune->frames.count) {
        vtune->frames.at[0] = symbol;
        costs_add_stack(costs, vtune->frames.at, vtune->frames.count, time);
    } else {
        costs_add(costs, symbol, time);
    }
}

static void read_row(struct vtune *vtune, struct costs *costs, const struct vtune_columns *at)
{
    struct tool_table *table = &vtune->table;
    struct span name = table_text(table, at->name), share = table_text(table, at->share);
    struct span inclusive = table_text(table, at->inclusive);
    double time = cpu_time_of(table, at);
    double spin = fmin(or_zero(table_seconds(table, at->spin)), or_zero(time));
    if (span_strip_suffix(&inclusive, "%"))
        vtune->root_inclusive = 100;
    if (span_is_like(name, "[Others]")) {
        costs->total = round_places(costs->listed + time, 9);
        return;
    }
    /* This is the root of a top-down report, or a spreadsheet's sum. */
    if (span_is_like(name, "Total") && !known_text(table, at->module).length) {
        vtune->root_inclusive = seconds_parse(inclusive);
        return;
    }
    if (at->is_bottom_up && is_caller_row(vtune))
        return;
    span_strip_suffix(&share, "%");
    costs->listed_pct += time > 0 ? number_parse(share) : 0;
    uint32_t symbol = symbol_of(vtune, costs, at, "");
    if (at->is_top_down) {
        enter_frame(vtune, symbol);
        vtune->last_time = time + costs->rounding;
        vtune->last_share = seconds_parse(inclusive) / vtune->root_inclusive;
    }
    add_time(vtune, costs, symbol, time - spin);
    if (spin > 0)
        add_time(vtune, costs, symbol_of(vtune, costs, at, " [spinning]"), spin);
}

/* What VTune says while it works can follow a table with no empty line between. */
static bool is_at_message(const struct tool_table *table)
{
    struct span next = table->holds_line ? table->line : input_peek(table->input, 16);
    span_strip_leading(&next, is_blank);
    return span_starts(next, "vtune:") || span_starts(next, "amplxe:");
}

static struct vtune_columns find_columns(const struct tool_table *table)
{
    const struct vtune_columns at = {
        .name = table_column(table, name_titles),
        .full_name = table_column(table, "functionfull"),
        .module = table_column(table, "module"),
        .file = table_column(table, "sourcefile"),
        .line = table_column(table, "sourceline"),
        .time = table_column(table, time_titles),
        .spin = table_column(table, "spintime cputimespintime spintimeself cputimespintimeself"),
        .share = table_column(table, "ofcputime"),
        .inclusive = table_column(table, "cputimetotal"),
        .wait = table_column(table, "waittime waittimeself waittimetotal waittimebyutilization "
                                    "waitcount inactivetime inactivewaittime"),
        .is_top_down = table_has(table, table_column(table, "functionstack sourcefunctionstack")),
        .is_bottom_up =
            table_has(table, table_column(table, "functioncallstack sourcefunctioncallstack")),
    };
    if (!table_has(table, at.name) || !table_has(table, at.time))
        input_fail(table->input, "the header does not line up with the rule under it");
    if (at.is_top_down && table_has(table, table_column(table, "function")))
        input_fail(table->input, "this is VTune's callstacks report; give its top-down report");
    return at;
}

static void read_table(struct vtune *vtune)
{
    struct tool_table *table = &vtune->table;
    struct costs **slot = vtune->in_summary ? &vtune->top_hotspots : &vtune->hotspots;
    if (*slot)
        input_fail(table->input, SECOND_REPORT);
    table_start(table);
    const struct vtune_columns at = find_columns(table);
    struct costs *costs = *slot =
        costs_new(vtune->reading, table->input, (struct cost_meaning){.kind = COSTS_CPU_SECONDS});
    costs->period = usual_period_s;
    costs->rounding = table->sheet && !vtune->in_summary ? 0.0000005 : 0.0005;
    vtune->frames.count = vtune->callers.count = vtune->indents.count = 0;
    vtune->root_inclusive = vtune->last_share = vtune->least_total = ABSENT;
    while (!is_known(costs->total) &&
           table_row(table, at.time, vtune->in_summary || is_at_message(table)))
        read_row(vtune, costs, &at);
    note_leaf(vtune);
    /* Rounding apart, a leaf that implies less than the rows add up to has hidden callees. */
    if (vtune->least_total < 0.95 * costs->listed)
        pool_fail(table->input->pool, OVDIFF_ERROR_INPUT,
                  "%s: some nodes of this top-down tree are collapsed, so their callees' time is "
                  "missing; expand all of them, or give the output of vtune -report top-down",
                  table->input->path);
    if (vtune->in_summary && !is_known(costs->total))
        costs->total = vtune->cpu_time;
    vtune->in_summary = false;
}

static void read_summary_line(struct vtune *vtune, struct span line)
{
    /* In a log, the first line follows the last of many progress messages. */
    const char *elapsed = span_find(line, "Elapsed Time:");
    if (elapsed && (span_find(line, "vtune:") || span_find(line, "amplxe:")))
        line = span_between(elapsed, span_end(line));
    /* As CSV, each line starts with its level in the outline. */
    span_strip_leading(&line, is_digit);
    vtune->in_summary |= line_has_title(line, "tophotspots");
    if (vtune->top_hotspots)
        return;
    const struct {
        const char *key;
        double *figure;
    } figures[] = {{"Elapsed Time", &vtune->elapsed},
                   {"CPU Time", &vtune->cpu_time},
                   {"Total Thread Count", &vtune->threads}};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (line_value(line, figures[i].key).length)
            *figures[i].figure = seconds_parse(line_value(line, figures[i].key));
}

static void read_vtune(struct reading *reading, struct input *input)
{
    struct vtune vtune = {.reading = reading, .table = {.input = input}};
    vtune.elapsed = vtune.cpu_time = vtune.threads = ABSENT;
    while (table_line(&vtune.table)) {
        if (is_header(vtune.table.line))
            read_table(&vtune);
        else
            read_summary_line(&vtune, vtune.table.line);
    }
    if (!vtune.hotspots && !vtune.top_hotspots)
        pool_fail(input->pool, OVDIFF_ERROR_INPUT,
                  "%s: it has no table of Function and CPU Time; make one with vtune -report "
                  "hotspots -format csv",
                  input->path);
    /* With no summary, such lines were the program's own. */
    if (!vtune.top_hotspots)
        vtune.elapsed = vtune.cpu_time = vtune.threads = ABSENT;
    /* The summary's total shows whether -limit truncated the full list. */
    if (vtune.hotspots && vtune.cpu_time > 1.01 * vtune.hotspots->listed)
        vtune.hotspots->total = vtune.cpu_time;
    if (!vtune.hotspots && !is_known(vtune.top_hotspots->total) &&
        !is_known(vtune.top_hotspots->listed_pct))
        pool_fail(input->pool, OVDIFF_ERROR_INPUT,
                  "%s: the total is unknown, since Top Hotspots lists only a few functions; give "
                  "the whole summary, or the output of vtune -report hotspots",
                  input->path);
    struct profile *profile = costs_finish(vtune.hotspots ? vtune.hotspots : vtune.top_hotspots);
    profile_set_fact(profile, FACT_EVENT, span_of("CPU Time"));
    profile->figures[FIGURE_WALL_TIME] = vtune.elapsed;
    profile->figures[FIGURE_WALL_ROUNDING] = is_known(vtune.elapsed) ? 0.0005 : ABSENT;
    profile->figures[FIGURE_THREADS] = vtune.threads;
}

/* The program's own output can push the summary far down a job's log. */
static bool recognises(struct span head)
{
    return head_has_line(head, is_header) || span_find(head, "vtune: Collection started") ||
           span_find(head, "amplxe: Collection started");
}

const struct reader vtune_reader = {.name = "vtune", .recognises = recognises, .read = read_vtune};
