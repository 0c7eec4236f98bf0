#include "io/sheet.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"

#include <csv.h>

enum {
    LONGEST_TITLE = 96,
    MOST_LINES_IN_A_CELL = 200
};

struct sheet {
    struct input *input;
    struct csv_parser parser;
    bool multiline, row_ended;
    char separator;
    struct span verbatim; /* This is what is left of a line with no quotes. */
    struct text joined;
    VEC(char) bytes;
    VEC(struct span) cells;
};

size_t cells_next_filled(struct cells cells, size_t start)
{
    while (start < cells.count && !cells.at[start].length)
        start++;
    return start < cells.count ? start : cells.count;
}

size_t cells_find(struct cells cells, const char *titles)
{
    size_t index = 0;
    while (index < cells.count && !title_is(cells.at[index], titles))
        index++;
    return index;
}

void cells_check_width(const struct input *input, struct cells cells, size_t width)
{
    if (cells.count < width || cells_next_filled(cells, width) < cells.count)
        input_fail(input, "expected %zu cells, as in the header, but the row has %zu", width,
                   cells.count);
}

bool title_is(struct span title, const char *titles)
{
    char reduced[LONGEST_TITLE];
    size_t length = 0;
    if (title.length > sizeof reduced)
        return false;
    for (const char *c = title.at; c < span_end(title); c++)
        if (is_word(*c) && *c != '_')
            reduced[length++] = (char)(is_upper(*c) ? *c - 'A' + 'a' : *c);
    return length && span_in((struct span){reduced, length}, titles);
}

static bool is_padding(char c)
{
    return c == ' ' || c == '"';
}

char sheet_separator_after(struct span head, const char *title)
{
    for (size_t at = 0; at < head.length; at++) {
        if ((head.at[at] | ' ') != title[0] || !span_starts_like(span_from(head, at), title))
            continue;
        struct span before = span_head(head, at), after = span_from(head, at + strlen(title));
        span_strip_trailing(&before, is_padding);
        span_strip_leading(&after, is_padding);
        char separator = span_first(after), previous = span_last(before);
        if (is_separator(separator) &&
            (!previous || previous == separator || previous == '\n' || previous == '\r'))
            return separator;
    }
    return 0;
}

static void release(void *parser)
{
    csv_free(parser);
}

struct sheet *sheet_open(struct input *input, char separator, bool multiline)
{
    struct sheet *sheet = POOL_NEW(input->pool, struct sheet);
    sheet->input = input;
    sheet->multiline = multiline;
    sheet->separator = separator;
    sheet->joined.pool = input->pool;
    csv_init(&sheet->parser, CSV_REPALL_NL);
    csv_set_delim(&sheet->parser, (unsigned char)separator);
    /* libcsv grows its buffer by this much at a time, and its default makes a long cell slow. */
    csv_set_blk_size(&sheet->parser, MEBIBYTE / 16);
    pool_defer(input->pool, release, &sheet->parser);
    return sheet;
}

/*
 * Copying a cell costs as much as parsing it, so an unquoted cell points into its line. This runs
 * inside libcsv and must not fail, so cells that do not fit are only counted, for a second pass.
 */
static void on_cell(void *bytes, size_t length, void *context)
{
    struct sheet *sheet = context;
    struct span cell = {sheet->verbatim.at, length};
    if (length < sheet->verbatim.length && cell.at[length] == sheet->separator) {
        sheet->verbatim = (struct span){cell.at + length + 1, sheet->verbatim.length - length - 1};
    } else {
        sheet->verbatim.length = 0;
        cell.at = length ? memcpy(sheet->bytes.at + sheet->bytes.count, bytes, length) : "";
        cell = span_trim(cell);
        sheet->bytes.count += length;
    }
    if (sheet->cells.count < sheet->cells.capacity)
        sheet->cells.at[sheet->cells.count] = cell;
    sheet->cells.count++;
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    ((struct sheet *)context)->row_ended = true;
}

static void feed(struct sheet *sheet, struct span text)
{
    if (csv_parse(&sheet->parser, text.at, text.length, on_cell, on_row, sheet) != text.length)
        pool_fail_memory(sheet->input->pool);
}

static void parse(struct sheet *sheet, struct span text, unsigned char quote)
{
    VEC_RESERVE(sheet->input->pool, sheet->bytes, text.length + 1);
    sheet->verbatim = span_find_char(text, CSV_QUOTE) ? NO_SPAN : text;
    sheet->bytes.count = sheet->cells.count = 0;
    csv_set_quote(&sheet->parser, quote);
    feed(sheet, text);
    sheet->row_ended = false;
    feed(sheet, span_of("\n"));
    if (!sheet->row_ended)
        csv_fini(&sheet->parser, NULL, NULL, NULL);
}

/* Returns false if the text ends inside quotes. */
static bool split(struct sheet *sheet, struct span text, unsigned char quote)
{
    parse(sheet, text, quote);
    if (sheet->cells.count > LIMIT_COLUMNS)
        input_fail(sheet->input, "the row has more cells than the limit of %d", LIMIT_COLUMNS);
    if (sheet->cells.count > sheet->cells.capacity) {
        VEC_RESERVE(sheet->input->pool, sheet->cells, sheet->cells.count);
        parse(sheet, text, quote);
    }
    return sheet->row_ended;
}

static void split_with_next_lines(struct sheet *sheet, struct span line)
{
    size_t first = sheet->input->line;
    sheet->joined.bytes.count = 0;
    text_append(&sheet->joined, line);
    do {
        if (sheet->input->line - first > MOST_LINES_IN_A_CELL ||
            sheet->joined.bytes.count > MEBIBYTE || !input_pasted_line(sheet->input, &line)) {
            sheet->input->line = first;
            input_fail(sheet->input, "a quote is opened and never closed");
        }
        text_append(&sheet->joined, span_of("\n"));
        text_append(&sheet->joined, line);
    } while (!split(sheet, text_span(&sheet->joined), CSV_QUOTE));
}

struct cells sheet_split(struct sheet *sheet, struct span line)
{
    if (!split(sheet, line, CSV_QUOTE))
        split(sheet, line, '\0');
    return (struct cells){sheet->cells.at, sheet->cells.count};
}

bool sheet_row(struct sheet *sheet, struct cells *cells)
{
    struct span line;
    if (!input_pasted_line(sheet->input, &line))
        return false;
    if (!sheet->multiline)
        sheet_split(sheet, line);
    else if (!split(sheet, line, CSV_QUOTE))
        split_with_next_lines(sheet, line);
    *cells = (struct cells){sheet->cells.at, sheet->cells.count};
    return true;
}

struct cells sheet_header(struct sheet *sheet, const char *title)
{
    struct cells cells;
    while (sheet_row(sheet, &cells))
        if (cells_find(cells, title) < cells.count)
            return cells;
    input_fail(sheet->input, "the header row is missing");
}

/*
 * Decides whether the mark in a number such as 1,234 groups thousands. A point counts as a decimal
 * point until the file shows otherwise.
 */
static bool groups_thousands(const struct input *input, struct number_style *style,
                             struct span cell, char mark, bool is_count)
{
    if (style->mark)
        return style->mark != mark;
    if (is_count)
        return true;
    if (mark == ',')
        input_fail(input,
                   "'%.*s' could have a decimal comma or a thousands separator; save the "
                   "numbers with decimal points and no separators",
                   SPAN_BRIEF(cell));
    style->assumed_point = true;
    return false;
}

static void settle_mark(const struct input *input, struct number_style *style, struct span cell,
                        char mark)
{
    if (style->assumed_point && mark == ',')
        input_fail(input,
                   "'%.*s' has a decimal comma, so the points in the numbers before it could be "
                   "thousands separators; save the numbers with decimal points and no separators",
                   SPAN_BRIEF(cell));
    style->assumed_point = false;
    style->mark = mark;
}

double cell_number(const struct input *input, struct number_style *style, struct span cell,
                   bool is_count)
{
    if (cell_is_absent(cell))
        return ABSENT;
    struct span digits = cell;
    if (span_last(digits) == '%')
        digits = span_trim(span_head(digits, digits.length - 1));
    struct decimal number;
    /* A tiny negative rounding error prints as -0.00. */
    bool negative = span_strip_prefix(&digits, "-");
    if (!decimal_parse(digits, &number) || (negative && number.value > 0))
        input_fail(input, "expected a number from 0 up, or NA, but found '%.*s'", SPAN_BRIEF(cell));
    if (number.doubtful && groups_thousands(input, style, cell, number.mark, is_count))
        return nearbyint(1000 * number.value);
    if (number.mark && number.mark != style->mark && !number.doubtful)
        settle_mark(input, style, cell, number.mark);
    if (number.places > style->places)
        style->places = number.places;
    return number.value;
}

double number_style_rounding(const struct number_style *style)
{
    /* MAQAO computes in single precision, however many digits it prints. */
    int places = (int)fmin(fmax(style->places, 2), 6);
    return round_places(0.5 * pow(10, -places), places + 1);
}
