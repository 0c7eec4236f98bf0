/* Reads perf report --stdio: a table for each event or group, with call graphs between its rows. */
#include "read/perf/report_table.h"
#include "read/perf/text.h"
#include "read/readers.h"

/* perf report --hierarchy prints each column of text as a level. */
struct level {
    size_t indent;
    const char *text;
};

struct report {
    struct tallies tallies;
    struct input *input;
    struct losses losses;
    bool pasted;
    struct span only_module, only_symbol; /* A filter on one value takes its column away. */
    /* The rest describe the table that is being read. */
    struct report_table table;
    struct span titles;
    VEC(struct level) levels;
};

static struct span keep(const struct report *report, struct span text)
{
    return (struct span){pool_copy(report->input->pool, text.at, text.length), text.length};
}

static void end_table(struct report *report)
{
    struct report_table *table = &report->table;
    report_table_tally(table, &report->tallies);
    table->events.count = table->entries.count = report->levels.count = 0;
    table->samples = table->event_count = ABSENT;
    table->layout = (struct report_layout){.members = 1};
    map_clear(report->input->pool, &table->commands);
    report->titles = NO_SPAN;
}

/* The text is "2K of event 'cycles:u'" or "109  of events 'anon group { a, b }'". */
static void start_table(struct report *report, struct span text)
{
    end_table(report);
    struct span count = span_take_word(&text);
    static const char *const suffixes[] = {"K", "M", "G"};
    double scale = 1;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (span_strip_suffix(&count, suffixes[i]))
            scale = pow(1000, (double)i + 1);
    report->table.samples = number_parse(count) * scale;
    report->table.samples_exact = scale == 1;
    bool is_group = span_find(text, "of events");
    span_take(&text, '\'');
    struct span names = span_take(&text, '\'');
    if (span_find_char(names, '{')) {
        span_take(&names, '{');
        names = span_take(&names, '}');
        is_group = true;
    }
    while (names.length) {
        const char *comma = is_group ? span_find(names, ", ") : NULL;
        struct span name = comma ? span_between(names.at, comma) : names;
        VEC_PUSH(report->input->pool, report->table.events, keep(report, span_trim(name)).at);
        names = span_from(names, name.length + 1);
    }
    report->table.layout.members = report->table.events.count ? report->table.events.count : 1;
    for (size_t i = 0; i < report->table.events.count; i++)
        tallies_get(&report->tallies, span_of(report->table.events.at[i]));
}

static noreturn void refuse_diff(const struct report *report)
{
    input_fail(report->input, "this is the output of perf diff; give the two profiles instead");
}

static bool is_diff_titles(struct span line)
{
    return span_strip_prefix(&line, "#") && span_starts(span_trim(line), "Baseline");
}

/* perf diff -q has a change after the share, or in its place. */
static bool is_diff_row(struct span line)
{
    for (struct span word; (word = span_take_word(&line)).length;) {
        bool is_signed = span_strip_prefix(&word, "+") || span_strip_prefix(&word, "-");
        if (is_signed || !report_is_share(word))
            return is_signed && report_is_share(word);
    }
    return false;
}

static void read_comment(struct report *report, struct span line)
{
    struct span text = span_trim(span_from(line, 1));
    report->table.filtered |=
        span_starts(text, "dso:") || span_starts(text, "symbol:") || span_starts(text, "comm:");
    if (span_strip_prefix(&text, "Samples:"))
        start_table(report, text);
    else if (span_strip_prefix(&text, "Event count (approx.):"))
        report->table.event_count = number_parse(span_trim(text));
    else if (is_diff_titles(line))
        refuse_diff(report);
    else if (span_strip_prefix(&text, "dso:"))
        report->only_module = keep(report, span_trim(text));
    else if (span_strip_prefix(&text, "symbol:"))
        report->only_symbol = keep(report, span_trim(text));
    else if (span_starts(text, "...") && report->titles.length && !report->table.entries.count)
        layout_from_titles(&report->table.layout, report->titles, report->pasted ? NO_SPAN : line);
    else if (!report->table.entries.count && layout_is_titles(line))
        layout_from_titles(&report->table.layout, report->titles = keep(report, line), NO_SPAN);
}

static double take_number(const struct report *report, struct report_row *row,
                          enum report_column kind)
{
    if (!layout_has(&report->table.layout, kind))
        return ABSENT;
    struct span word = span_take_word(&row->cells[kind]), digits = word;
    bool is_share = kind == COLUMN_SELF || kind == COLUMN_CHILDREN;
    /* Some versions print no percent sign with -t, and leave a group's empty cells blank. */
    if (is_share)
        span_strip_suffix(&digits, "%");
    double value = span_is(word, "N/A") ? 0 : number_parse(digits);
    if (!is_known(value))
        input_fail(report->input, "expected a %s, but found '%.*s'",
                   is_share ? "percentage" : "count", SPAN_BRIEF(word));
    return value;
}

static uint32_t symbol_of(struct report *report, struct span name, struct span module)
{
    const char *marker = span_starts(name, "[") ? name.at : report_find_marker(name);
    bool in_kernel = marker && span_starts(span_between(marker, span_end(name)), "[k]");
    if (marker)
        name = span_trim(span_from(span_between(marker, span_end(name)), strlen("[.]")));
    if (marker && !name.length)
        input_fail(report->input, "the row is cut short: it has no symbol");
    if (!name.length)
        name = report->only_symbol.length ? report->only_symbol : span_of(PERF_UNKNOWN);
    module = module.length ? module : report->only_module;
    module = perf_module(module);
    if (in_kernel && !module.length)
        module = span_of("[kernel.kallsyms]");
    return reading_symbol(report->tallies.reading, report->input, name, module, NO_SPAN);
}

/* Returns the row's symbol, or the line of it that the row is about. */
static uint32_t place_of(struct report *report, struct report_row *row)
{
    struct span name = row->cells[COLUMN_SYMBOL], offset = row->cells[COLUMN_SYMBOL_OFFSET];
    if (!name.length && offset.length)
        name = span_find_last(offset, '+') ? span_between(offset.at, span_find_last(offset, '+'))
                                           : offset;
    uint32_t symbol = symbol_of(report, name, row->cells[COLUMN_MODULE]);
    struct span line = perf_source_line(row->cells[COLUMN_SOURCE_LINE]);
    if (!line.length)
        return symbol;
    return reading_place(
        report->tallies.reading, report->input,
        &(struct place){.whole = symbol,
                        .source = symbols_source(report->tallies.reading->symbols, line)});
}

static void add_entries(struct report *report, struct report_row *row)
{
    const struct report_layout *layout = &report->table.layout;
    if (!layout_has(layout, COLUMN_SELF) &&
        !(layout_has(layout, COLUMN_PERIOD) && is_known(report->table.event_count)))
        input_fail(report->input,
                   "the table has no Self or Overhead column, and Children does not add up");
    if (!layout_has(layout, COLUMN_SYMBOL) && !layout_has(layout, COLUMN_SYMBOL_OFFSET) &&
        !layout_has(layout, COLUMN_MODULE) && !report->only_symbol.length)
        input_fail(report->input,
                   "the table has no Symbol column; run perf report with --sort dso,symbol");
    uint32_t symbol = place_of(report, row);
    map_add(report->input->pool, &report->table.commands, key_text(row->cells[COLUMN_COMMAND]));
    for (uint32_t member = 0; member < layout->members; member++) {
        struct report_entry entry = {symbol,
                                     member,
                                     take_number(report, row, COLUMN_SELF),
                                     take_number(report, row, COLUMN_CHILDREN),
                                     take_number(report, row, COLUMN_SAMPLES),
                                     take_number(report, row, COLUMN_PERIOD)};
        if (!report->titles.length && entry.children < entry.self)
            input_fail(
                report->input,
                "with no titles these columns cannot be told apart; run perf report without -q");
        /* A line that only calls has no cost of its own. */
        if (entry.self == 0 && or_zero(entry.period) == 0 && or_zero(entry.samples) == 0)
            entry.symbol = symbols_whole(report->tallies.reading->symbols, symbol);
        VEC_PUSH(report->input->pool, report->table.entries, entry);
    }
}

/* Only the deepest lines count: the others are their subtotals. */
static void read_level(struct report *report, struct span line)
{
    const struct report_layout *layout = &report->table.layout;
    struct report_row row;
    struct span text = layout_split_level(layout, line, &row);
    size_t indent = (size_t)(span_find_char(line, '%') - line.at), first = 0;
    while (report->levels.count && VEC_LAST(report->levels).indent >= indent)
        report->levels.count--;
    VEC_PUSH(report->input->pool, report->levels, (struct level){indent, keep(report, text).at});
    while (first < layout->count && layout->columns[first].kind <= COLUMN_OTHER_NUMBER)
        first++;
    if (first + report->levels.count != layout->count)
        return;
    for (size_t i = 0; i < report->levels.count; i++)
        row.cells[layout->columns[first + i].kind] = span_of(report->levels.at[i].text);
    add_entries(report, &row);
}

static bool starts_with_share(struct span line)
{
    struct span word = span_take_word(&line);
    const char *sign = span_find_char(word, '%');
    return sign && report_is_share(span_between(word.at, sign + 1));
}

static bool is_row(const struct report *report, struct span line)
{
    const struct report_layout *layout = &report->table.layout;
    if (layout->separator)
        return span_find_char(line, layout->separator) &&
               (is_digit(span_first(span_trim(line))) || report_find_marker(line)) &&
               (report_find_marker(line) || !layout_has(layout, COLUMN_SYMBOL));
    if (report_find_marker(line))
        return !span_starts(span_trim(line), "|") && !span_starts(span_trim(line), "--");
    /* -g folded puts "12.34% a;b" in column 0, and -g flat puts a share alone on a line. */
    struct span after_share = line;
    span_take_word(&after_share);
    if (layout->hierarchical || !layout_has(layout, COLUMN_SYMBOL))
        return report->titles.length && starts_with_share(line) && is_blank(line.at[0]) &&
               span_trim(after_share).length;
    return starts_with_share(line) && is_blank(line.at[0]) && span_trim(after_share).length;
}

static void read_line(struct span line, void *context)
{
    struct report *report = context;
    struct span text = span_trim(line), rest = span_from(text, 1);
    /* The interactive views mark rows that can be opened. */
    if ((span_starts(text, "+ ") || span_starts(text, "- ")) && starts_with_share(rest))
        line = rest;

    if (span_starts(text, "#")) {
        read_comment(report, text);
    } else if (!is_row(report, line)) {
        return;
    } else if (is_diff_row(line)) {
        refuse_diff(report);
    } else if (report->table.layout.hierarchical && starts_with_share(line)) {
        read_level(report, line);
    } else {
        if (!report->table.layout.count)
            layout_from_row(&report->table.layout, line);
        struct report_row row;
        bool has_unexpected_symbol = !layout_has(&report->table.layout, COLUMN_SYMBOL) &&
                                     !layout_has(&report->table.layout, COLUMN_SYMBOL_OFFSET) &&
                                     report_find_marker(line);
        if (has_unexpected_symbol || !layout_split(&report->table.layout, line, &row))
            input_fail(report->input, "the row is cut short, or does not have its table's columns");
        add_entries(report, &row);
    }
}

static void read_report(struct reading *reading, struct input *input)
{
    struct report report = {.tallies = {.reading = reading, .input = input},
                            .input = input,
                            .only_module = NO_SPAN,
                            .only_symbol = NO_SPAN};
    end_table(&report);
    struct text room = {.pool = input->pool};
    for (struct span line; input_pasted_line(input, &line);) {
        line = report_without_colours(&room, line);
        if (!report.table.entries.count || !report_find_marker(line))
            losses_note(&report.losses, line);
        if ((report.pasted = report_is_pasted(line)))
            report_unpaste(line, read_line, &report);
        else
            read_line(line, &report);
    }
    end_table(&report);
    losses_describe(&report.losses, tallies_finish(&report.tallies));
}

static bool recognises(struct span head)
{
    bool has_row = false;
    while (head.length) {
        struct span line = span_trim(head_take_line(&head));
        if (is_diff_titles(line) || is_diff_row(line))
            return false;
        if ((span_find(line, "# Samples:") && span_find(line, "of event")) ||
            span_find(line, "# Event count (approx.):"))
            return true;
        if (span_starts(line, "+ ") || span_starts(line, "- "))
            line = span_from(line, 1);
        if (span_starts(line, "\033["))
            span_take(&line, 'm');
        has_row |= starts_with_share(line) && report_find_marker(line);
    }
    return has_row;
}

const struct reader perf_report_reader = {
    .name = "perf-report", .recognises = recognises, .read = read_report};
