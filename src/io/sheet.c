#include "io/sheet.h"

#include "base/limits.h"
#include "base/number.h"

#include <csv.h>

size_t next_filled(struct sheet_row row, size_t start)
{
    while (start < row.count && !row.at[start].length)
        start++;
    return at_most(start, row.count);
}

static bool is_separator(char c)
{
    return c == '\t' || c == ',' || c == ';' || c == '|';
}

static bool is_padding(char c)
{
    return is_blank(c) || is_separator(c) || c == '"';
}

char line_separator(struct span line)
{
    span_strip_leading(&line, is_blank);
    while (line.length && !is_separator(line.at[0]))
        line = span_from(line, 1);
    return span_first(line);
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

/*
 * Counts a field, and stores it if there is room. Too many fields are reported later, by split,
 * because a failure here would jump through libcsv.
 */
static void add_field(struct sheet *sheet, struct span field)
{
    if (sheet->fields.count < sheet->fields.capacity)
        sheet->fields.at[sheet->fields.count] = field;
    sheet->fields.count++;
}

/*
 * Receives a field from libcsv. Copying the field would cost as much as parsing it, so the field
 * points into the line where possible, which needs a line without quotes.
 */
static void on_field(void *bytes, size_t length, void *context)
{
    struct sheet *sheet = context;
    if (length < sheet->unquoted.length && sheet->unquoted.at[length] == sheet->separator) {
        add_field(sheet, span_head(sheet->unquoted, length));
        sheet->unquoted = span_from(sheet->unquoted, length + 1);
        return;
    }
    char *copy = sheet->copies.at + sheet->copies.count;
    add_field(sheet,
              length ? span_trim((struct span){memcpy(copy, bytes, length), length}) : NO_SPAN);
    sheet->copies.count += length;
    sheet->unquoted.length = 0;
}

static void on_row_end(int terminator, void *sheet)
{
    (void)terminator;
    ((struct sheet *)sheet)->row_ended = true;
}

static void free_parser(void *parser)
{
    csv_free(parser);
}

static void feed(struct sheet *sheet, struct span text)
{
    sheet->row_ended = false;
    if (csv_parse(sheet->parser, text.at, text.length, on_field, on_row_end, sheet) != text.length)
        pool_fail_memory(sheet->input->pool);
}

/* Splits CSV into `fields`. Returns false if the text ends inside quotes. */
static bool split_csv(struct sheet *sheet, struct span text, unsigned char quote)
{
    struct pool *pool = sheet->input->pool;
    if (!sheet->parser) {
        sheet->parser = POOL_NEW(pool, struct csv_parser);
        csv_init(sheet->parser, CSV_REPALL_NL);
        /* libcsv grows its buffer by this much at a time. The default makes a long field slow. */
        csv_set_blk_size(sheet->parser, 64 * KIBIBYTE);
        pool_defer(pool, free_parser, sheet->parser);
    }
    csv_set_delim(sheet->parser, (unsigned char)sheet->separator);
    csv_set_quote(sheet->parser, quote);
    VEC_RESERVE(pool, sheet->fields, at_most(text.length + 1, LIMIT_COLUMNS));
    VEC_RESERVE(pool, sheet->copies, text.length + 1);
    sheet->copies.count = sheet->fields.count = 0;
    sheet->unquoted = span_find_char(text, CSV_QUOTE) ? NO_SPAN : text;
    feed(sheet, text);
    feed(sheet, span_of("\n"));
    if (!sheet->row_ended)
        csv_fini(sheet->parser, NULL, NULL, NULL);
    return sheet->row_ended;
}

/* Splits a row whose first line ends inside quotes, by adding lines until the quotes close. */
static void split_with_next_lines(struct sheet *sheet)
{
    const size_t most_lines = 200, first = sheet->input->line;
    struct text joined = {.pool = sheet->input->pool};
    text_append(&joined, sheet->line);
    do {
        if (sheet->input->line - first > most_lines || joined.bytes.count > MEBIBYTE ||
            !sheet_next_line(sheet)) {
            sheet->input->line = first;
            input_fail(sheet->input, "a quote is opened and never closed");
        }
        text_append(&joined, span_of("\n"));
        text_append(&joined, sheet->line);
    } while (!split_csv(sheet, text_span(&joined), CSV_QUOTE));
}

/*
 * Splits a row of an aligned table where the dashes under each title end. The last column takes the
 * rest of the line. Returns false if a split falls inside a word.
 */
static bool split_aligned(struct sheet *sheet, struct span line)
{
    bool lines_up = true;
    size_t at = 0, characters = 0;
    VEC_RESERVE(sheet->input->pool, sheet->fields, sheet->column_ends.count);
    sheet->fields.count = 0;
    for (size_t column = 0; column + 1 < sheet->column_ends.count; column++) {
        size_t start = at;
        for (; at < line.length && characters < sheet->column_ends.at[column]; characters++)
            for (at++; at < line.length && utf8_is_continuation(line.at[at]);)
                at++;
        lines_up &= at == line.length || line.at[at] == ' ';
        add_field(sheet, span_trim(span_between(line.at + start, line.at + at)));
    }
    add_field(sheet, span_trim(span_from(line, at)));
    return lines_up;
}

static bool split(struct sheet *sheet, struct span line, unsigned char quote)
{
    bool lines_up = true;
    if (!sheet->separator) {
        lines_up = split_aligned(sheet, line);
    } else if (!split_csv(sheet, line, quote)) {
        if (sheet->is_multiline)
            split_with_next_lines(sheet);
        else
            split_csv(sheet, line, '\0');
    }
    if (sheet->fields.count > LIMIT_COLUMNS)
        input_fail(sheet->input, "the row has more cells than the limit of %d", LIMIT_COLUMNS);
    sheet->row = (struct sheet_row){sheet->fields.at, sheet->fields.count};
    return lines_up;
}

bool sheet_next_line(struct sheet *sheet)
{
    bool held = sheet->is_line_pending;
    sheet->is_line_pending = false;
    return held || input_pasted_line(sheet->input, &sheet->line);
}

bool sheet_split_line(struct sheet *sheet)
{
    return split(sheet, sheet->line, CSV_QUOTE);
}

void sheet_set_header(struct sheet *sheet)
{
    struct span *titles = POOL_ARRAY(sheet->input->pool, struct span, sheet->row.count);
    for (size_t i = 0; i < sheet->row.count; i++)
        titles[i] = span_copy(sheet->input->pool, sheet->row.at[i]);
    sheet->header = (struct sheet_row){titles, sheet->row.count};
    sheet->known_columns.count = 0;
}

struct sheet sheet_open_with_header_of(struct input *input, const char *titles,
                                       const struct sheet *earlier)
{
    struct sheet sheet = {.input = input};
    while (sheet_next_line(&sheet)) {
        /* A header with one column has no separator, and a comma below it is a decimal mark. */
        if (!(sheet.separator = line_separator(sheet.line)))
            sheet.separator = ';';
        if (earlier && earlier->header.count && span_equal(sheet.line, earlier->header_line)) {
            sheet.header = earlier->header;
            VEC_APPEND(input->pool, sheet.known_columns, earlier->known_columns);
            return sheet;
        }
        if (line_has_title(sheet.line, titles)) {
            sheet.header_line = span_copy(input->pool, sheet.line);
            sheet_split_line(&sheet);
            sheet_set_header(&sheet);
            return sheet;
        }
    }
    input_fail(input, "the header row is missing");
}

struct sheet sheet_open(struct input *input, const char *titles)
{
    return sheet_open_with_header_of(input, titles, NULL);
}

bool sheet_next_row(struct sheet *sheet)
{
    while (sheet_next_line(sheet))
        if (sheet_split_line(sheet) && !is_empty_from(sheet->row, 0))
            return true;
    return false;
}

void sheet_check_width(const struct sheet *sheet)
{
    if (sheet->row.count < sheet->header.count || !is_empty_from(sheet->row, sheet->header.count))
        input_fail(sheet->input, "expected %zu cells, as in the header, but the row has %zu",
                   sheet->header.count, sheet->row.count);
}

/* Markdown's fences count as empty, since a table may have been pasted into a message. */
static bool is_empty(struct span line)
{
    span_strip_leading(&line, is_padding);
    return !line.length || span_starts(line, "```");
}

static bool is_rule_character(char c)
{
    return c == '-' || c == ' ';
}

void sheet_start_table(struct sheet *sheet)
{
    struct span header = span_copy(sheet->input->pool, sheet->line);
    sheet->style = (struct number_style){0};
    sheet->separator = 0;
    sheet->column_ends.count = 0;
    bool has_line = sheet_next_line(sheet);
    if (has_line && span_all(span_trim(sheet->line), is_rule_character)) {
        for (size_t at = 1; at <= sheet->line.length; at++)
            if (sheet->line.at[at - 1] == '-' && span_first(span_from(sheet->line, at)) != '-')
                VEC_PUSH(sheet->input->pool, sheet->column_ends, at);
    } else {
        sheet->is_line_pending = has_line;
        if (!(sheet->separator = line_separator(header)))
            input_fail(sheet->input,
                       "the header has neither separators nor a rule of dashes under it");
    }
    /*
     * Quotes in a header are kept as text, since uProf's `"CPU_TIME" (seconds)` is not valid CSV.
     */
    split(sheet, header, '\0');
    while (sheet->separator && sheet->row.count && is_empty(sheet->row.at[sheet->row.count - 1]))
        sheet->row.count--;
    sheet_set_header(sheet);
}

/* Tells a damaged row, which has the header's width and some number, from text after a table. */
static bool looks_like_row(const struct sheet *sheet)
{
    if (!sheet->separator || sheet->row.count != sheet->header.count)
        return false;
    for (size_t column = 0; column < sheet->row.count; column++)
        if (is_known(number_parse(sheet->row.at[column])))
            return true;
    return false;
}

bool sheet_next_table_row(struct sheet *sheet, size_t number_column, bool may_end)
{
    for (bool follows_gap = false; sheet_next_line(sheet); follows_gap = true) {
        if (is_empty(sheet->line))
            continue;
        bool lines_up = sheet_split_line(sheet);
        bool has_number = lines_up && is_digit(span_first(field_at(sheet->row, number_column)));
        if (!has_number && (may_end || (follows_gap && !looks_like_row(sheet)))) {
            sheet->is_line_pending = true;
            return false;
        }
        if (!lines_up)
            input_fail(sheet->input, "the row does not line up with the columns of the header");
        sheet_check_width(sheet);
        return true;
    }
    return false;
}

size_t sheet_column(struct sheet *sheet, const char *titles)
{
    VEC_EACH (known, sheet->known_columns)
        if (known->titles == titles)
            return known->index;
    size_t index = 0;
    while (index < sheet->header.count && !title_is(sheet->header.at[index], titles))
        index++;
    VEC_PUSH(sheet->input->pool, sheet->known_columns, (struct known_column){titles, index});
    return index;
}

bool sheet_has(struct sheet *sheet, const char *titles)
{
    return sheet_column(sheet, titles) < sheet->header.count;
}

struct span sheet_text(struct sheet *sheet, const char *titles)
{
    size_t column = sheet_column(sheet, titles);
    return column < sheet->header.count ? field_at(sheet->row, column) : NO_SPAN;
}

double sheet_number(struct sheet *sheet, struct span field, bool is_count)
{
    return field_number(sheet->input, &sheet->style, field, is_count);
}
