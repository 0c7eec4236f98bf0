#include "read/maqao/name_table.h"

static bool is_header(struct cells row, size_t name_column)
{
    if (!title_is(cell_text(row, name_column), "name"))
        return false;
    for (size_t i = name_column + 1; i < row.count; i++)
        if (column_metric(row.at[i]) != NO_METRIC)
            return true;
    return false;
}

static void read_titles(struct name_table *table, struct cells row, size_t name_column)
{
    table->name_column = name_column;
    table->first_figure = name_column + 1 + title_is(cell_text(row, name_column + 1), "module");
    struct span previous = NO_SPAN;
    /* A spreadsheet may pad a title to the width of its runs, or repeat it over them. */
    for (size_t i = table->first_figure; (i = cells_next_filled(row, i)) < row.count; i++) {
        if (!span_equal(row.at[i], previous))
            VEC_PUSH(table->input->pool, table->titles, column_metric(row.at[i]));
        previous = row.at[i];
    }
    table->state = NAME_TABLE_WANTS_RUNS;
}

static void read_run_names(struct name_table *table, struct cells row)
{
    size_t first = cells_next_filled(row, 0), end = row.count;
    if (title_is(row.at[first], "name"))
        first = table->first_figure;
    while (end > first && !row.at[end - 1].length)
        end--;
    size_t count = end > first ? end - first : 0, runs = count / table->titles.count;
    bool repeats = runs && runs * table->titles.count == count;
    for (size_t i = 0; repeats && i < count; i++)
        repeats = row.at[first + i].length &&
                  row.at[first + i].length == row.at[first + i % runs].length &&
                  !strncasecmp(row.at[first + i].at, row.at[first + i % runs].at,
                               row.at[first + i].length);
    if (!repeats)
        input_fail(table->input,
                   "expected the same run names under each of the %zu metrics of the row above",
                   table->titles.count);
    for (size_t i = 0; i < table->titles.count; i++)
        metric_columns_add(&table->columns, table->titles.at[i], table->first_figure + i * runs);
    for (size_t run = 0; run < runs; run++)
        reading_add_run(table->reading, row.at[first + run]);
    table->reading->lists_symbols_once = true;
    table->run_count = runs;
    table->width = table->first_figure + count;
    table->state = NAME_TABLE_IN_ROWS;
}

static bool has_figures(const struct name_table *table, struct cells row)
{
    return cell_text(row, table->name_column).length && cell_text(row, table->width - 1).length &&
           span_last(row.at[table->width - 1]) != '%';
}

/* The page goes on with a table of modules, headed by the run names, and with loose headings. */
static bool starts_what_follows(const struct name_table *table, struct cells row, size_t first)
{
    struct span text = row.at[first];
    if (cells_next_filled(row, first + 1) < row.count || first > table->name_column)
        return span_is_like(text, table->reading->runs.at[0].label) &&
               cells_next_filled(row, first + table->run_count) == row.count &&
               span_is_like(cell_text(row, first + table->run_count - 1),
                            VEC_LAST(table->reading->runs).label);
    return span_starts(text, "▶") || span_starts(text, "▼") ||
           title_is(text, "uncheckallmodules checkallmodules reportconfiguration");
}

/* A row that lost a cell and was padded again is as wide as the others; its blank gives it away. */
static void check_blanks(const struct name_table *table, struct cells row)
{
    bool blank = false, spelled_out = false;
    for (size_t i = table->first_figure; i < table->width; i++)
        blank |= !row.at[i].length;
    for (size_t i = table->first_figure; blank && i < table->width; i++)
        spelled_out |= row.at[i].length && cell_is_absent(row.at[i]);
    for (size_t i = 0; blank && i < table->columns.count; i++) {
        for (size_t run = 0; run < table->run_count; run++) {
            size_t index = table->columns.at[i].index + run;
            bool run_is_blank = !row.at[table->columns.at[0].index + run].length;
            if (row.at[index].length ? run_is_blank : spelled_out || !run_is_blank)
                input_fail(table->input, "a cell is empty near column %zu; has one been lost?",
                           index + 1);
        }
    }
}

static void read_figures(struct name_table *table, struct cells row)
{
    cells_check_width(table->input, row, table->width);
    struct span name = row.at[table->name_column];
    struct span module =
        table->first_figure > table->name_column + 1 ? row.at[table->name_column + 1] : NO_SPAN;
    if (!name.length)
        input_fail(table->input, "the row has no function name");
    check_blanks(table, row);
    uint32_t symbol = NO_INDEX;
    for (size_t run = 0; run < table->run_count; run++) {
        struct values values;
        if (!metric_columns_read(&table->columns, table->input, table->style, row, run, &values))
            continue;
        if (symbol == NO_INDEX)
            symbol = reading_symbol(table->reading, table->input, name, module, NO_SPAN);
        profile_add_row(table->reading->runs.at[run].repeats.at[0], symbol, &values);
    }
    if (symbol == NO_INDEX && !row.at[table->first_figure].length)
        input_fail(table->input, "the row has a name but no figures");
    table->rows++;
}

static void read_row(struct name_table *table, struct cells row, size_t first)
{
    bool lone = cells_next_filled(row, first + 1) == row.count;
    bool is_sum_row = table->first_figure > table->name_column + 1 &&
                      !cell_text(row, table->name_column + 1).length &&
                      title_is(row.at[first], "total totals sum");
    if (starts_what_follows(table, row, first)) {
        table->state = NAME_TABLE_ENDED;
    } else if (lone && (table->after_blank || table->footnote_line)) {
        table->footnote_line = table->footnote_line ? table->footnote_line : table->input->line;
    } else if (table->footnote_line) {
        struct input at_footnote = *table->input;
        at_footnote.line = table->footnote_line;
        input_fail(&at_footnote, "the row has a name but no figures");
    } else if (!is_sum_row) {
        read_figures(table, row);
    }
}

bool name_table_row(struct name_table *table, struct cells row)
{
    size_t first = cells_next_filled(row, 0);
    if (first == row.count) {
        table->after_blank = true;
        return true;
    }
    bool header = row.at[first].length <= strlen("[name]") && is_header(row, first);
    if (table->state == NAME_TABLE_NOT_SEEN) {
        if (!header)
            return false;
        read_titles(table, row, first);
    } else if (table->state == NAME_TABLE_WANTS_RUNS) {
        read_run_names(table, row);
    } else if (header) {
        input_fail(table->input, "a second table starts here; give each as an input of its own");
    } else if (table->state == NAME_TABLE_IN_ROWS) {
        read_row(table, row, first);
    } else if (has_figures(table, row)) {
        input_fail(table->input, "a row of figures stands after the end of the table");
    }
    table->after_blank = false;
    return true;
}

void name_table_finish(struct name_table *table)
{
    if (!table->rows)
        input_fail(table->input, "the table has a header but no rows");
}

bool name_table_is_steady(const struct name_table *table)
{
    return table->state == NAME_TABLE_IN_ROWS && !table->footnote_line;
}

void name_table_continue(struct name_table *next, const struct name_table *table)
{
    VEC_EACH (run, table->reading->runs)
        reading_add_run(next->reading, span_of(run->label));
    next->reading->lists_symbols_once = true;
    next->state = NAME_TABLE_IN_ROWS;
    next->name_column = table->name_column;
    next->first_figure = table->first_figure;
    next->width = table->width;
    next->run_count = table->run_count;
    next->columns = table->columns;
    next->inherited_style = *next->style = *table->style;
}

static void append_rows(struct pool *pool, struct reading *whole, const struct reading *next)
{
    uint32_t first_symbol = (uint32_t)whole->symbols->list.count;
    uint32_t *modules = symbols_import_modules(whole->symbols, next->symbols, pool);
    VEC_EACH (symbol, next->symbols->list)
        symbols_append(whole->symbols, symbol_name(symbol), modules[symbol->module], NO_SPAN);
    for (size_t run = 0; run < whole->runs.count; run++)
        profile_append(whole->runs.at[run].repeats.at[0], next->runs.at[run].repeats.at[0],
                       first_symbol);
}

bool name_table_join(struct name_table *table, const struct name_table *next)
{
    if (!name_table_is_steady(table) || table->after_blank ||
        table->style->mark != next->inherited_style.mark ||
        table->style->assumed_point != next->inherited_style.assumed_point)
        return false;
    append_rows(table->input->pool, table->reading, next->reading);
    int places = table->style->places;
    *table->style = *next->style;
    table->style->places = places > next->style->places ? places : next->style->places;
    table->state = next->state;
    table->rows += next->rows;
    table->after_blank = next->after_blank;
    table->footnote_line = next->footnote_line ? table->input->line + next->footnote_line : 0;
    return true;
}
