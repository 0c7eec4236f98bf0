/* Reads perf report --stdio: a table for each event or group, with call graphs between its rows. */
#include "read/perf/report_columns.h"
#include "read/perf/text.h"
#include "read/readers.h"

#define SHARE_ROUNDING 0.005

/* An entry is what a row says about one event of the table's group. Shares are percentages. */
struct entry {
    uint32_t symbol;
    double self, children, samples, period;
};

struct level {
    size_t indent;
    struct span text;
};

struct table {
    struct report_layout layout;
    struct span titles;
    string_list events;
    double samples, event_count;
    bool samples_are_exact;
    struct map commands;
    VEC(struct level) levels;  /* In a hierarchy, these lines are the current line's ancestors. */
    VEC(struct entry) entries; /* A row has one entry for each of the `events`, in their order. */
};

struct report {
    struct reading *reading;
    struct input *input;
    struct tallies tallies;
    struct losses losses;
    bool is_filtered; /* perf said that it shows only some modules, commands or symbols. */
    struct span only_module, only_symbol; /* A filter on one value takes that column away. */
    struct pool *table_pool;
    struct table table;
};

/*
 * Returns the largest share that a function missing from the table can have, or infinity if the
 * table proves nothing. --percent-limit and head both cut a sorted table, so a missing row is no
 * larger than the last row, but a function may have had a row for each command.
 */
static double largest_missing_share(const struct report *report)
{
    const struct table *table = &report->table;
    const bool *has = table->layout.has;
    if (report->is_filtered || table->layout.members > 1 || table->layout.is_hierarchy ||
        has[COLUMN_OTHER] || has[COLUMN_SOURCE_LINE] || has[COLUMN_SYMBOL_OFFSET])
        return INFINITY;
    double last = INFINITY;
    VEC_EACH (entry, table->entries) {
        double share = is_known(entry->children) ? entry->children : entry->self;
        if (!is_known(share) || share > last)
            return INFINITY;
        last = share;
    }
    return (last + SHARE_ROUNDING) * (double)table->commands.count;
}

/* Adds one event's totals to its tally, and returns the total that the table's shares are of. */
static double tally_totals(const struct report *report, struct tally *tally, struct entry sum)
{
    const struct table *table = &report->table;
    size_t rows = table->entries.count / table->layout.members;
    double slack = SHARE_ROUNDING * (double)rows;
    bool is_truncated = reading_check_shares(report->reading, sum.self, slack);
    /* The counts in a group's header add all of its events together, so they are of no use. */
    bool has_totals = table->layout.members == 1 && is_known(table->event_count);
    double scale = is_truncated ? 100 / sum.self : 1;
    double total = has_totals ? table->event_count : nearbyint(sum.period * scale);
    double samples = has_totals ? table->samples : sum.samples * scale;
    tally->kind = isfinite(total) ? WEIGHS_EVENTS : WEIGHS_SHARES;
    total = isfinite(total) ? total : 100;
    tally->is_truncated |= is_truncated || sum.period < total;
    tally->is_estimated |= is_truncated && !has_totals && tally->kind == WEIGHS_EVENTS;
    tally->weight += total;
    tally->samples += (has_totals ? table->samples_are_exact : !is_truncated) ? samples : ABSENT;
    if (total > 0)
        tally->variance += samples > 0 ? total * total / samples : ABSENT;
    if (tally->is_truncated)
        tally->truncated_below = fmax(tally->truncated_below,
                                      fmin(100 - sum.self + slack, largest_missing_share(report)));
    return total;
}

static void tally_member(struct report *report, size_t member)
{
    const struct table *table = &report->table;
    size_t members = table->layout.members;
    struct tally *tally =
        tallies_get(&report->tallies,
                    member < table->events.count ? span_of(table->events.at[member]) : NO_SPAN);
    tally->rows_have_samples = table->layout.has[COLUMN_SAMPLES];
    tally->has_stacks = table->layout.has[COLUMN_CHILDREN];
    struct entry sum = {0};
    for (size_t i = member; i < table->entries.count; i += members) {
        sum.self += table->entries.at[i].self;
        sum.samples += table->entries.at[i].samples;
        sum.period += table->entries.at[i].period;
    }
    double total = tally_totals(report, tally, sum);
    for (size_t i = member; i < table->entries.count; i += members) {
        const struct entry *entry = &table->entries.at[i];
        if (members > 1 && larger(entry->self, larger(entry->children, entry->period)) == 0)
            continue;
        double weight = is_known(entry->period) ? entry->period : entry->self * total / 100;
        tally_add_row(tally, entry->symbol, weight, entry->children * total / 100)->samples +=
            entry->samples;
    }
}

static void end_table(struct report *report)
{
    for (size_t i = 0; report->table.entries.count && i < report->table.layout.members; i++)
        tally_member(report, i);
    pool_free(report->table_pool);
    report->table_pool = pool_child(report->input->pool);
    report->table = (struct table){.layout.members = 1, .samples = ABSENT, .event_count = ABSENT};
}

/* Reads what follows "# Samples:", as in "2K of event 'a'" or "9 of events 'anon group { a, b }'".
 */
static void start_table(struct report *report, struct span text)
{
    struct table *table = &report->table;
    end_table(report);
    struct span count = span_take_word(&text);
    static const char *const suffixes[] = {"K", "M", "G"};
    double scale = 1;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (span_strip_suffix(&count, suffixes[i]))
            scale = pow(1000, (double)i + 1);
    table->samples = number_parse(count) * scale;
    table->samples_are_exact = scale == 1;
    bool is_group = span_find(text, "of events");
    span_take(&text, '\'');
    struct span names = span_take(&text, '\'');
    if (span_find_char(names, '{')) {
        span_take(&names, '{');
        names = span_take(&names, '}');
        is_group = true;
    }
    while (names.length) {
        struct span name = span_trim(span_take_until(&names, is_group ? ", " : "'"));
        VEC_PUSH(report->table_pool, table->events, tallies_get(&report->tallies, name)->event);
    }
    table->layout.members = at_least(table->events.count, 1);
}

/* perf diff has a Baseline column, and a signed change after the share or in the share's place. */
static bool is_from_perf_diff(struct span line)
{
    if (span_strip_prefix(&line, "#"))
        return span_starts(span_trim(line), "Baseline");
    for (struct span word; (word = span_take_word(&line)).length;) {
        bool is_signed = span_strip_prefix(&word, "+") || span_strip_prefix(&word, "-");
        if (is_signed || !report_is_share(word))
            return is_signed && report_is_share(word);
    }
    return false;
}

static void read_comment(struct report *report, struct span line, bool is_pasted)
{
    struct table *table = &report->table;
    struct span text = span_trim(span_from(line, 1));
    report->is_filtered |=
        span_starts(text, "dso:") || span_starts(text, "symbol:") || span_starts(text, "comm:");
    if (span_strip_prefix(&text, "Samples:"))
        start_table(report, text);
    else if (span_strip_prefix(&text, "Event count (approx.):"))
        table->event_count = number_parse(span_trim(text));
    else if (span_strip_prefix(&text, "dso:"))
        report->only_module = span_copy(report->input->pool, span_trim(text));
    else if (span_strip_prefix(&text, "symbol:"))
        report->only_symbol = span_copy(report->input->pool, span_trim(text));
    else if (!table->entries.count && span_starts(text, "...") && table->titles.length)
        layout_from_titles(&table->layout, table->titles, is_pasted ? NO_SPAN : line);
    else if (!table->entries.count && layout_is_titles(line))
        layout_from_titles(&table->layout, table->titles = span_copy(report->table_pool, line),
                           NO_SPAN);
}

/* Takes the next event's value out of a numeric field. */
static double take_number(const struct report *report, struct report_row *row,
                          enum report_column kind)
{
    if (!report->table.layout.has[kind])
        return ABSENT;
    struct span word = span_take_word(&row->fields[kind]), digits = word;
    bool is_share = kind == COLUMN_SELF || kind == COLUMN_CHILDREN;
    /* Some versions of perf print no percent sign under -t. */
    if (is_share)
        span_strip_suffix(&digits, "%");
    double value = span_is(word, "N/A") ? 0 : number_parse(digits);
    if (!is_known(value))
        input_fail(report->input, "expected a %s, but found '%.*s'",
                   is_share ? "percentage" : "count", SPAN_BRIEF(word));
    return value;
}

static uint32_t symbol_of(const struct report *report, const struct report_row *row)
{
    struct span name = row->fields[COLUMN_SYMBOL], module = row->fields[COLUMN_MODULE];
    if (!name.length) {
        name = row->fields[COLUMN_SYMBOL_OFFSET];
        const char *offset = span_find_last(name, '+');
        name = offset ? span_between(name.at, offset) : name;
    }
    module = perf_module(module.length ? module : report->only_module);
    const char *marker = span_starts(name, "[") ? name.at : report_find_marker(name);
    if (marker) {
        name = span_between(marker, span_end(name));
        if (span_starts(name, "[k]") && !module.length)
            module = span_of(PERF_KERNEL);
        name = span_trim(span_from(name, strlen("[.]")));
        if (!name.length)
            input_fail(report->input, "the row is cut short: it has no symbol");
    } else if (!name.length) {
        name = report->only_symbol.length ? report->only_symbol : span_of(PERF_UNKNOWN);
    }
    return reading_symbol(report->reading, report->input, name, module, NO_SPAN);
}

static void add_entries(struct report *report, struct report_row *row)
{
    struct table *table = &report->table;
    const bool *has = table->layout.has;
    if (!has[COLUMN_SELF] && !(has[COLUMN_PERIOD] && is_known(table->event_count)))
        input_fail(report->input,
                   "the table has no Self or Overhead column, and Children does not add up");
    if (!has[COLUMN_SYMBOL] && !has[COLUMN_SYMBOL_OFFSET] && !has[COLUMN_MODULE] &&
        !report->only_symbol.length)
        input_fail(report->input,
                   "the table has no Symbol column; run perf report with --sort dso,symbol");
    struct place line = {.whole = symbol_of(report, row)};
    line.source = perf_source_line(report->reading->symbols, row->fields[COLUMN_SOURCE_LINE]);
    map_add(report->table_pool, &table->commands, key_text(row->fields[COLUMN_COMMAND]));
    for (size_t member = 0; member < table->layout.members; member++) {
        struct entry entry = {line.whole, take_number(report, row, COLUMN_SELF),
                              take_number(report, row, COLUMN_CHILDREN),
                              take_number(report, row, COLUMN_SAMPLES),
                              take_number(report, row, COLUMN_PERIOD)};
        if (!table->titles.length && entry.children < entry.self)
            input_fail(
                report->input,
                "with no titles these columns cannot be told apart; run perf report without -q");
        /* A source line that only makes calls has no cost of its own, and so gets no row. */
        if (line.source && (entry.self != 0 || entry.period > 0 || entry.samples > 0))
            entry.symbol = reading_place(report->reading, report->input, &line);
        VEC_PUSH(report->table_pool, table->entries, entry);
    }
}

/* Completes a line of a hierarchy from its ancestors. Returns false for a line that is a subtotal.
 */
static bool complete_level(struct report *report, struct span line, struct report_row *row)
{
    struct table *table = &report->table;
    size_t indent = (size_t)(span_find_char(line, '%') - line.at), numbers = 0;
    while (table->levels.count && VEC_LAST(table->levels).indent >= indent)
        table->levels.count--;
    VEC_PUSH(report->table_pool, table->levels,
             (struct level){indent, span_copy(report->table_pool, row->fields[COLUMN_OTHER])});
    while (numbers < table->layout.count && table->layout.kinds[numbers] <= COLUMN_OTHER_NUMBER)
        numbers++;
    if (numbers + table->levels.count != table->layout.count)
        return false;
    for (size_t i = 0; i < table->levels.count; i++)
        row->fields[table->layout.kinds[numbers + i]] = table->levels.at[i].text;
    return true;
}

static bool starts_with_share(struct span line)
{
    struct span word = span_take_word(&line);
    const char *sign = span_find_char(word, '%');
    return sign && report_is_share(span_between(word.at, sign + 1));
}

/* Tells a row from the lines of the call graph that may follow it. */
static bool is_row(const struct table *table, struct span line)
{
    const struct report_layout *layout = &table->layout;
    struct span text = span_trim(line);
    bool has_marker = report_find_marker(line);
    if (layout->separator)
        return span_find_char(line, layout->separator) &&
               (has_marker || (is_digit(span_first(text)) && !layout->has[COLUMN_SYMBOL]));
    if (has_marker)
        return !span_starts(text, "|") && !span_starts(text, "--");
    /* -g folded puts "12.34% a;b" in column 0, and -g flat puts a share alone on a line. */
    span_take_word(&text);
    return layout->count && starts_with_share(line) && is_blank(line.at[0]) && text.length;
}

/* The interactive views put "+" or "-" before a row that can be opened. */
static struct span without_fold_sign(struct span line)
{
    struct span text = span_trim(line), rest = span_from(text, 1);
    return (span_starts(text, "+ ") || span_starts(text, "- ")) && starts_with_share(rest) ? rest
                                                                                           : line;
}

static void read_line(struct report *report, struct span line, bool is_pasted)
{
    struct report_layout *layout = &report->table.layout;
    line = without_fold_sign(line);
    bool is_comment = span_starts(span_trim(line), "#");
    if (!is_comment && !is_row(&report->table, line))
        return;
    if (is_from_perf_diff(span_trim(line)))
        input_fail(report->input, "this is the output of perf diff; give the two profiles instead");
    if (is_comment) {
        read_comment(report, span_trim(line), is_pasted);
        return;
    }
    if (!layout->count)
        layout_from_row(layout, line);
    bool fits = layout->is_hierarchy
                    ? starts_with_share(line)
                    : layout->has[COLUMN_SYMBOL] || layout->has[COLUMN_SYMBOL_OFFSET] ||
                          !report_find_marker(line);
    struct report_row row;
    if (!fits || !layout_split(layout, line, &row))
        input_fail(report->input, "the row is cut short, or does not have its table's columns");
    if (!layout->is_hierarchy || complete_level(report, line, &row))
        add_entries(report, &row);
}

/* Tells whether a line holds several rows, because pasting lost the line breaks. */
static bool is_pasted(struct span line)
{
    const char *marker = report_find_marker(line);
    if (!marker || span_starts(span_trim(line), "#"))
        return marker;
    /* A second marker may be another column's, so a second row needs a share too. */
    struct span rest = span_between(marker + 1, span_end(line));
    const char *next = report_find_marker(rest);
    for (struct span between = span_between(rest.at, next ? next : rest.at); between.length;)
        if (report_is_share(span_take_word(&between)))
            return true;
    return false;
}

/* Starts a new line at each "#" and at each row's first share, and drops the call graphs. */
static void read_pasted_lines(struct report *report, struct span text)
{
    const char *start = NULL;
    bool after_share = false;
    for (bool has_more = true; has_more;) {
        struct span word = span_take_word(&text);
        bool starts_line = span_is(word, "#") || (report_is_share(word) && !after_share);
        bool starts_graph =
            start && *start != '#' &&
            (span_is(word, "|") || span_starts(word, "|--") || span_starts(word, "--"));
        has_more = word.length;
        after_share = report_is_share(word);
        if (starts_line || starts_graph || !has_more) {
            if (start)
                read_line(report, span_trim(span_between(start, word.at)), true);
            start = starts_line ? word.at : NULL;
        }
    }
}

/* Drops a terminal's colour codes. The result may be stored in `room`. */
static struct span without_colours(struct text *room, struct span line)
{
    if (!span_find_char(line, '\033'))
        return line;
    room->bytes.count = 0;
    while (line.length) {
        text_append(room, span_take_until(&line, "\033["));
        while (is_digit(span_first(line)) || span_first(line) == ';')
            line = span_from(line, 1);
        span_strip_prefix(&line, "m");
    }
    return text_span(room);
}

static void read_report(struct reading *reading, struct input *input)
{
    struct report report = {.reading = reading,
                            .input = input,
                            .tallies = {.reading = reading, .input = input},
                            .only_module = NO_SPAN};
    end_table(&report);
    struct text room = {.pool = input->pool};
    for (struct span line; input_pasted_line(input, &line);) {
        line = without_colours(&room, line);
        if (!report.table.entries.count || !report_find_marker(line))
            losses_note(&report.losses, line);
        if (is_pasted(line))
            read_pasted_lines(&report, line);
        else
            read_line(&report, line, false);
    }
    end_table(&report);
    losses_describe(&report.losses, tallies_finish(&report.tallies));
}

static bool recognises(struct span head)
{
    bool has_row = false;
    while (head.length) {
        struct span line = span_trim(head_take_line(&head));
        if (is_from_perf_diff(line))
            return false;
        if ((span_find(line, "# Samples:") && span_find(line, "of event")) ||
            span_find(line, "# Event count (approx.):"))
            return true;
        if (span_starts(line, "\033["))
            span_take(&line, 'm');
        has_row |= starts_with_share(without_fold_sign(line)) && report_find_marker(line);
    }
    return has_row;
}

const struct reader perf_report_reader = {
    .name = "perf-report", .recognises = recognises, .read = read_report};
