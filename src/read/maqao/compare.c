/*
 * Reads the page Compare Functions, as HTML or as text that was exported, copied from a browser or
 * saved by a spreadsheet. The page has boxes by source position, and then a by-name table. That
 * table has a row of metrics, a row with the run names under each metric, and a row per function.
 */
#include "read/common/pieces.h"
#include "read/maqao/boxes.h"

enum table_state {
    BEFORE_TABLE,
    AT_RUN_NAMES,
    IN_ROWS,
    AFTER_TABLE
};

struct comparison {
    struct reading *reading;
    struct sheet sheet;
    struct boxes boxes;
    enum table_state state;
    size_t name_column, first_figure;
    VEC(enum metric) metrics;
    /* `columns` has the first run's column for each metric. Run n's column is n further right. */
    struct metric_columns columns;
    bool follows_gap;
    /*
     * A row with one field, after an empty row, is taken for a footnote. Its line is kept for the
     * error, in case more functions follow.
     */
    size_t footnote_line;
    /*
     * A thread that reads a piece of the file starts with this number style. The piece is joined
     * only if the rows before it have left the decimal mark as it is here.
     */
    struct number_style first_style;
};

static bool is_header(struct sheet_row row, size_t first)
{
    if (row.at[first].length > strlen("[name]") || !title_is(row.at[first], "name"))
        return false;
    return metric_columns_find(row, first, row.count).count;
}

static void read_metrics(struct comparison *page, struct sheet_row row, size_t first)
{
    page->name_column = first;
    page->first_figure = first + 1 + title_is(field_at(row, first + 1), "module");
    struct span previous = NO_SPAN;
    /* A spreadsheet may follow a metric's title with empty fields, or repeat it for each run. */
    for (size_t i = page->first_figure; (i = next_filled(row, i)) < row.count; i++) {
        if (!span_equal(row.at[i], previous))
            VEC_PUSH(page->sheet.input->pool, page->metrics, column_metric(row.at[i]));
        previous = row.at[i];
    }
    page->state = AT_RUN_NAMES;
}

/* In a copy from a browser, the row of run names has no fields under Name and Module. */
static void read_run_names(struct comparison *page, struct sheet_row row, size_t first)
{
    if (title_is(row.at[first], "name"))
        first = page->first_figure;
    size_t count = 0;
    while (field_at(row, first + count).length)
        count++;
    size_t runs = count / page->metrics.count;
    bool repeats = runs && !(count % page->metrics.count) && is_empty_from(row, first + count);
    for (size_t run = 0; repeats && run < runs; run++)
        reading_add_run(page->reading, row.at[first + run]);
    for (size_t i = runs; repeats && i < count; i++)
        repeats =
            span_is_like(text_escape(page->sheet.input->pool, row.at[first + i], ESCAPE_INVALID),
                         page->reading->runs.at[i % runs].label);
    if (!repeats)
        input_fail(page->sheet.input,
                   "expected the same run names under each of the %zu metrics of the row above",
                   page->metrics.count);
    for (size_t i = 0; i < page->metrics.count; i++)
        metric_columns_add(&page->columns, page->metrics.at[i], page->first_figure + i * runs);
    page->reading->lists_symbols_once = true;
    page->sheet.header = (struct sheet_row){.count = page->first_figure + count};
    page->state = IN_ROWS;
}

/* Tells whether a row is past the by-name table: a heading, or the table of modules' header. */
static bool ends_table(const struct comparison *page, struct sheet_row row, size_t first)
{
    struct span text = row.at[first];
    const run_list *runs = &page->reading->runs;
    if (!is_empty_from(row, first + 1) || first > page->name_column)
        return span_is_like(text, runs->at[0].label) && is_empty_from(row, first + runs->count) &&
               span_is_like(field_at(row, first + runs->count - 1), VEC_LAST(*runs).label);
    return span_starts(text, "▶") || span_starts(text, "▼") ||
           title_is(text, "uncheckallmodules checkallmodules reportconfiguration");
}

/*
 * Fails if a row's empty fields suggest that it has lost a field, which its width does not show, as
 * a spreadsheet pads short rows. Empty fields pass only as another way to write NA: all of a run's
 * metrics must be empty together, and the row must have no literal NA.
 */
static void check_empty_fields(const struct comparison *page, struct sheet_row row)
{
    bool has_empty = false, has_na = false;
    for (size_t i = page->first_figure; i < page->sheet.header.count; i++)
        has_empty |= !row.at[i].length;
    if (!has_empty)
        return;
    for (size_t i = page->first_figure; i < page->sheet.header.count; i++)
        has_na |= row.at[i].length && field_is_absent(row.at[i]);
    for (size_t i = 0; i < page->columns.count; i++) {
        for (size_t run = 0; run < page->reading->runs.count; run++) {
            size_t index = page->columns.at[i].index + run;
            bool run_is_empty = !row.at[page->columns.at[0].index + run].length;
            if (row.at[index].length ? run_is_empty : has_na || !run_is_empty)
                input_fail(page->sheet.input, "a cell is empty near column %zu; has one been lost?",
                           index + 1);
        }
    }
}

static void read_function(struct comparison *page, struct sheet_row row, size_t first)
{
    struct input *input = page->sheet.input;
    bool has_modules = page->first_figure > page->name_column + 1;
    struct span module = has_modules ? field_at(row, page->name_column + 1) : NO_SPAN;
    /* A user may have added a row with the sums in a spreadsheet. */
    if (has_modules && !module.length && title_is(row.at[first], "total totals sum"))
        return;
    sheet_check_width(&page->sheet);
    struct span name = row.at[page->name_column];
    if (!name.length)
        input_fail(input, "the row has no function name");
    check_empty_fields(page, row);
    uint32_t symbol = NO_INDEX;
    for (size_t run = 0; run < page->reading->runs.count; run++) {
        struct values values;
        if (!metric_columns_read(&page->columns, &page->sheet, run, &values))
            continue;
        if (symbol == NO_INDEX)
            symbol = reading_symbol(page->reading, input, name, module, NO_SPAN);
        profile_add_row(page->reading->runs.at[run].repeats.at[0], symbol, &values);
    }
    if (symbol == NO_INDEX && !row.at[page->first_figure].length)
        input_fail(input, "the row has a name but no figures");
}

static void read_table_row(struct comparison *page, struct sheet_row row, size_t first)
{
    struct input *input = page->sheet.input;
    if (is_header(row, first))
        input_fail(input, "a second table starts here; give each as an input of its own");
    if (page->state == AFTER_TABLE) {
        struct span last = field_at(row, page->sheet.header.count - 1);
        if (field_at(row, page->name_column).length && last.length && span_last(last) != '%')
            input_fail(input, "a row of figures stands after the end of the table");
    } else if (ends_table(page, row, first)) {
        page->state = AFTER_TABLE;
    } else if (is_empty_from(row, first + 1) && (page->follows_gap || page->footnote_line)) {
        page->footnote_line = page->footnote_line ? page->footnote_line : input->line;
    } else if (page->footnote_line) {
        input->line = page->footnote_line;
        input_fail(input, "the row has a name but no figures");
    } else {
        read_function(page, row, first);
    }
}

static void read_row(struct comparison *page, const struct html_row *html)
{
    struct sheet_row row = page->sheet.row;
    size_t first = next_filled(row, 0);
    if (first == row.count) {
        page->follows_gap = true;
        return;
    }
    if (page->state == AT_RUN_NAMES)
        read_run_names(page, row, first);
    else if (page->state != BEFORE_TABLE)
        read_table_row(page, row, first);
    else if (is_header(row, first))
        read_metrics(page, row, first);
    else
        boxes_read_row(&page->boxes, html);
    page->follows_gap = false;
}

static struct comparison *comparison_new(struct reading *reading, struct input *input)
{
    struct comparison *page = POOL_NEW(input->pool, struct comparison);
    *page = (struct comparison){reading, .sheet.input = input, .boxes.sheet = &page->sheet};
    return page;
}

/* `index` is the report's index.html, or NULL. */
static void finish(struct comparison *page, struct input *index)
{
    struct reading *reading = page->reading;
    if (page->state == BEFORE_TABLE)
        boxes_add_runs(&page->boxes, reading);
    if (!reading->symbols->list.count && page->state != BEFORE_TABLE)
        input_fail(page->sheet.input, "the table has a header but no rows");
    if (!reading->symbols->list.count)
        INPUT_FAIL_FILE(page->sheet.input,
                        "this is a Compare Functions page, but it holds no table. If its sections "
                        "were collapsed, open \"Old Layout\" and copy again, or give the HTML page "
                        "(functions.html) instead");
    if (index)
        index_page_describe(reading, index);
    boxes_locate_functions(&page->boxes, reading);
    VEC_EACH (run, reading->runs)
        maqao_finish_profile(run->repeats.at[0], &page->sheet.style, "wall_time_in_index");
}

static void on_html_row(const struct html_row *row, void *context)
{
    struct comparison *page = context;
    page->sheet.row = row->fields;
    if (span_is(row->table, "compared_functions_table") ||
        (page->state == BEFORE_TABLE && span_in(row->table, "fct_cmp_table h3")))
        read_row(page, row);
}

void compare_page_read(struct reading *reading, struct input *input)
{
    struct comparison *page = comparison_new(reading, input);
    html_rows(input, on_html_row, page);
    finish(page, input_open_beside(input, "index.html"));
    struct input *loops = input_open_beside(input, "loops.html");
    if (loops)
        boxes_place_loops(&page->boxes, reading, loops);
}

/* Many tools have a Name column. MAQAO's comes first, and one of its metrics follows. */
static bool is_header_line(struct span line, char separator)
{
    struct span title = NO_SPAN;
    while (line.length && (!title.length || span_is(title, "\"\"")))
        title = span_trim(span_take(&line, separator));
    if (title_is(title, "asmfctid"))
        return true;
    while (line.length && title_is(title, "name"))
        if (column_metric(span_take(&line, separator)) != NO_METRIC)
            return true;
    return false;
}

/* Returns the separator of the first header of a box or of the by-name table, or 0. */
static char find_separator(struct span head)
{
    while (head.length) {
        struct span line = head_take_line(&head);
        char separator = line_separator(line);
        if (separator && is_header_line(line, separator))
            return separator;
    }
    return 0;
}

static bool recognises(struct span head)
{
    if (span_starts_like(span_trim(head), "<!") || span_starts_like(span_trim(head), "<html"))
        return false;
    return find_separator(head) || span_find(head, "OV - Compare Functions") ||
           (span_find(head, "Old Layout") && span_find(head, "Functions"));
}

static void read_lines(void *reader)
{
    struct comparison *page = reader;
    while (sheet_next_line(&page->sheet)) {
        sheet_split_line(&page->sheet);
        read_row(page, NULL);
    }
}

/* Once the rows of functions have begun, another thread can start to read at any line. */
static bool can_start_piece(const void *reader, struct span line)
{
    (void)line;
    const struct comparison *page = reader;
    return page->state == IN_ROWS && !page->footnote_line;
}

static void *copy_for_piece(const void *reader, struct reading *reading, struct input *input)
{
    const struct comparison *page = reader;
    struct comparison *piece = POOL_NEW(input->pool, struct comparison);
    *piece = *page;
    piece->reading = reading;
    piece->sheet = (struct sheet){.input = input,
                                  .header = page->sheet.header,
                                  .style = page->sheet.style,
                                  .separator = page->sheet.separator};
    piece->first_style = page->sheet.style;
    piece->follows_gap = false;
    VEC_EACH (run, page->reading->runs)
        reading_add_run(reading, span_of(run->label));
    reading->lists_symbols_once = true;
    return piece;
}

static bool join_piece(void *reader, void *copy)
{
    struct comparison *page = reader, *piece = copy;
    struct number_style *style = &page->sheet.style;
    if (!can_start_piece(page, NO_SPAN) || page->follows_gap ||
        style->mark != piece->first_style.mark ||
        style->assumed_point != piece->first_style.assumed_point)
        return false;
    struct symbols *symbols = page->reading->symbols;
    uint32_t first_symbol = (uint32_t)symbols->list.count;
    const uint32_t *modules =
        symbols_import_modules(symbols, piece->reading->symbols, page->sheet.input->pool);
    VEC_EACH (symbol, piece->reading->symbols->list)
        symbols_append(symbols, symbol_name(symbol), modules[symbol->module], NO_SPAN);
    for (size_t run = 0; run < page->reading->runs.count; run++)
        profile_append(page->reading->runs.at[run].repeats.at[0],
                       piece->reading->runs.at[run].repeats.at[0], first_symbol);
    if (style->places > piece->sheet.style.places)
        piece->sheet.style.places = style->places;
    *style = piece->sheet.style;
    page->state = piece->state;
    page->follows_gap = piece->follows_gap;
    if (piece->footnote_line)
        page->footnote_line = page->sheet.input->line + piece->footnote_line;
    return true;
}

static void read_text(struct reading *reading, struct input *input)
{
    static const struct piecewise format = {read_lines, can_start_piece, copy_for_piece,
                                            join_piece};
    struct comparison *page = comparison_new(reading, input);
    char separator = find_separator(input_head(input));
    page->sheet.separator = (char)(separator ? separator : '\t');
    pieces_read(reading, input, &format, page);
    finish(page, NULL);
}

const struct reader compare_text_reader = {
    .name = "maqao-text", .recognises = recognises, .read = read_text};
