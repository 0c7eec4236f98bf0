#include "io/tool_table.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/utf8.h"

static bool is_padding(char c)
{
    return is_blank(c) || is_separator(c) || c == '"';
}

/* A table that was pasted into a message may stand between lines of backticks. */
static bool is_empty(struct span line)
{
    span_strip_leading(&line, is_padding);
    return !line.length || span_starts(line, "```");
}

bool line_has_title(struct span line, const char *titles)
{
    size_t start = 0;
    for (size_t at = 0; at <= line.length; at++) {
        bool is_gap = at + 1 < line.length && line.at[at] == ' ' && line.at[at + 1] == ' ';
        if (at < line.length && !is_separator(line.at[at]) && !is_gap)
            continue;
        if (at > start && title_is(span_between(line.at + start, line.at + at), titles))
            return true;
        start = at + 1;
    }
    return false;
}

bool head_has_line(struct span head, bool (*test)(struct span line))
{
    while (head.length)
        if (test(head_take_line(&head)))
            return true;
    return false;
}

struct span line_value(struct span line, const char *key)
{
    span_strip_leading(&line, is_padding);
    if (!span_starts_like(line, key))
        return NO_SPAN;
    line = span_from(line, strlen(key));
    if (!span_strip_prefix(&line, ":") && span_first(line) != '"' &&
        !is_separator(span_first(line)))
        return NO_SPAN;
    struct span padding = line;
    padding.length = span_strip_leading(&line, is_padding);
    char end = span_last(padding);
    return span_trim(end == '"' || is_separator(end) ? span_take(&line, end) : line);
}

double seconds_in(struct span unit)
{
    static const struct {
        const char *spellings;
        double seconds;
    } units[] = {{"s sec second seconds", 1},
                 {"ms msec milliseconds", 1e-3},
                 {"us usec microseconds \u03bcs \u00b5s", 1e-6},
                 {"ns nsec nanoseconds", 1e-9}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (struct span rest = span_of(units[i].spellings); rest.length;) {
            struct span spelling = span_take(&rest, ' ');
            if (spelling.length == unit.length && !strncasecmp(spelling.at, unit.at, unit.length))
                return units[i].seconds;
        }
    return ABSENT;
}

static bool is_letter(char c)
{
    return is_lower(c) || is_upper(c);
}

double seconds_parse(struct span text)
{
    struct span number = text;
    size_t unit_length = span_strip_trailing(&number, is_letter);
    double unit = unit_length ? seconds_in(span_from(text, number.length)) : 1;
    return round_places(number_parse(span_trim(number)) * unit, 9);
}

void refuse_second_report(struct input *input, bool (*starts_report)(struct span line))
{
    for (struct span line; input_line(input, &line);)
        if (starts_report(line))
            input_fail(input, SECOND_REPORT);
}

bool table_line(struct tool_table *table)
{
    bool holds_line = table->holds_line;
    table->holds_line = false;
    return holds_line || input_pasted_line(table->input, &table->line);
}

static bool is_rule(struct span line)
{
    line = span_trim(line);
    for (size_t at = 0; at < line.length; at++)
        if (line.at[at] != '-' && line.at[at] != ' ')
            return false;
    return line.length;
}

static void add_cell(struct tool_table *table, struct span cell)
{
    if (table->cells.count == LIMIT_COLUMNS)
        input_fail(table->input, "the row has more cells than the limit of %d", LIMIT_COLUMNS);
    VEC_PUSH(table->input->pool, table->cells, span_trim(cell));
}

/* The last column takes the rest. Returns false if text runs from one column into the next. */
static bool split_columns(struct tool_table *table, struct span line)
{
    bool lines_up = true;
    size_t at = 0, characters = 0;
    table->cells.count = 0;
    for (size_t column = 0; column + 1 < table->column_ends.count; column++) {
        size_t start = at;
        for (; at < line.length && characters < table->column_ends.at[column]; characters++)
            for (at++; at < line.length && utf8_is_continuation(line.at[at]);)
                at++;
        lines_up &= at == line.length || line.at[at] == ' ';
        add_cell(table, span_between(line.at + start, line.at + at));
    }
    add_cell(table, span_from(line, at));
    return lines_up;
}

/* No title holds a separator, and uProf's have text after a closing quote, which CSV forbids. */
static void split_titles(struct tool_table *table, struct span line)
{
    struct span rest = line;
    while (rest.length && !is_separator(rest.at[0]))
        rest = span_from(rest, 1);
    if (!rest.length)
        input_fail(table->input, "the header has neither separators nor a rule of dashes under it");
    table->sheet = sheet_open(table->input, rest.at[0], false);
    for (table->cells.count = 0; line.length;)
        add_cell(table, span_take(&line, rest.at[0]));
    while (table->cells.count && is_empty(VEC_LAST(table->cells)))
        table->cells.count--;
}

void table_start(struct tool_table *table)
{
    struct pool *pool = table->input->pool;
    struct span header = {pool_copy(pool, table->line.at, table->line.length), table->line.length};
    *table = (struct tool_table){.input = table->input};
    bool has_line = table_line(table);
    if (has_line && is_rule(table->line)) {
        for (size_t at = 1; at <= table->line.length; at++)
            if (table->line.at[at - 1] == '-' && span_first(span_from(table->line, at)) != '-')
                VEC_PUSH(pool, table->column_ends, at);
        split_columns(table, header);
    } else {
        table->holds_line = has_line;
        split_titles(table, header);
    }
    table->header = (struct cells){table->cells.at, table->cells.count};
    memset(&table->cells, 0, sizeof table->cells);
}

/* Returns false if the line does not fit the columns. */
static bool split_row(struct tool_table *table)
{
    if (table->sheet) {
        table->row = sheet_split(table->sheet, table->line);
        return true;
    }
    bool lines_up = split_columns(table, table->line);
    table->row = (struct cells){table->cells.at, table->cells.count};
    return lines_up;
}

/* Unlike a heading or the next table's header, a damaged row still has its width and a number. */
static bool looks_like_row(const struct tool_table *table)
{
    if (!table->sheet || table->row.count != table->header.count)
        return false;
    for (size_t column = 0; column < table->row.count; column++)
        if (is_known(number_parse(table->row.at[column])))
            return true;
    return false;
}

bool table_row(struct tool_table *table, size_t number_column, bool may_end)
{
    bool follows_gap = false;
    while (table_line(table)) {
        if (is_empty(table->line)) {
            follows_gap = true;
            continue;
        }
        bool fits = split_row(table);
        bool has_number = fits && is_digit(span_first(table_text(table, number_column)));
        if (!has_number && (may_end || (follows_gap && !looks_like_row(table)))) {
            table->holds_line = true;
            return false;
        }
        if (!fits)
            input_fail(table->input, "the row does not line up with the columns of the header");
        cells_check_width(table->input, table->row, table->header.count);
        return true;
    }
    return false;
}

struct span table_text(const struct tool_table *table, size_t column)
{
    return table_has(table, column) ? cell_text(table->row, column) : NO_SPAN;
}

double table_number(struct tool_table *table, size_t column, bool is_count)
{
    return cell_number(table->input, &table->style, table_text(table, column), is_count);
}

double table_seconds(const struct tool_table *table, size_t column)
{
    struct span cell = table_text(table, column);
    double seconds = seconds_parse(cell);
    if (!is_known(seconds) && !cell_is_absent(cell))
        input_fail(table->input, "expected a time in seconds, but found '%.*s'", SPAN_BRIEF(cell));
    return seconds;
}
