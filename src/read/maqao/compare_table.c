#include "read/maqao/compare_table.h"

#include "read/common/pieces.h"
#include "read/maqao/maqao.h"

void compare_table_start(struct compare_table *table, struct reading *reading,
                         const struct input *input)
{
    *table = (struct compare_table){
        .by_name = {.reading = reading, .input = input, .style = &table->style},
        .by_source = source_tables_new(reading, input, &table->style),
    };
}

void compare_table_row(struct compare_table *table, struct cells row)
{
    if (!name_table_row(&table->by_name, row))
        source_tables_row(table->by_source, row);
}

void compare_table_finish(struct compare_table *table)
{
    struct reading *reading = table->by_name.reading;
    if (table->by_name.state != NAME_TABLE_NOT_SEEN)
        name_table_finish(&table->by_name);
    source_tables_finish(table->by_source, reading);
    if (!reading->runs.count)
        pool_fail(reading->scratch, OVDIFF_ERROR_INPUT,
                  "%s: this is a Compare Functions page, but it holds no table. If its sections "
                  "were collapsed, open \"Old Layout\" and copy again, or give the HTML page "
                  "(functions.html) instead",
                  table->by_name.input->path);
    VEC_EACH (run, reading->runs)
        maqao_finish_profile(run->repeats.at[0], &table->style);
}

/* The rest reads the page as text: exported, copied from a browser, or saved by a spreadsheet. */

/* Many tools have a Name column. MAQAO's comes first, and one of its metrics follows. */
static bool has_titles(struct span line, char separator)
{
    while (line.length && (line.at[0] == separator || line.at[0] == '"' || line.at[0] == ' '))
        line = span_from(line, 1);
    if (!title_is(span_take(&line, separator), "name"))
        return false;
    while (line.length)
        if (column_metric(span_take(&line, separator)) != NO_METRIC)
            return true;
    return false;
}

static char find_separator(struct span head)
{
    char separator = sheet_separator_after(head, "asm fct id");
    while (!separator && head.length) {
        struct span line = head_take_line(&head);
        separator = sheet_separator_after(line, "name");
        if (separator && !has_titles(line, separator))
            separator = 0;
    }
    return separator;
}

static bool recognises(struct span head)
{
    if (span_starts_like(span_trim(head), "<!") || span_starts_like(span_trim(head), "<html"))
        return false;
    return find_separator(head) || span_find(head, "OV - Compare Functions") ||
           (span_find(head, "Old Layout") && span_find(head, "Functions"));
}

struct text_table {
    struct input *input;
    char separator;
    struct sheet *sheet;
    struct compare_table table;
};

static struct text_table *text_table_new(struct reading *reading, struct input *input,
                                         char separator)
{
    struct text_table *text = POOL_NEW(input->pool, struct text_table);
    text->input = input;
    text->separator = separator;
    text->sheet = sheet_open(input, separator, false);
    compare_table_start(&text->table, reading, input);
    return text;
}

static void read_rows(void *reader)
{
    struct text_table *text = reader;
    for (struct cells row; sheet_row(text->sheet, &row);)
        compare_table_row(&text->table, row);
}

static bool starts_record(const void *reader, struct span line)
{
    (void)line;
    return name_table_is_steady(&((const struct text_table *)reader)->table.by_name);
}

static void *copy_table(const void *reader, struct reading *reading, struct input *input)
{
    const struct text_table *text = reader;
    struct text_table *copy = text_table_new(reading, input, text->separator);
    name_table_continue(&copy->table.by_name, &text->table.by_name);
    return copy;
}

static bool join_table(void *reader, void *copy)
{
    return name_table_join(&((struct text_table *)reader)->table.by_name,
                           &((struct text_table *)copy)->table.by_name);
}

static void read_text(struct reading *reading, struct input *input)
{
    static const struct piecewise format = {read_rows, starts_record, copy_table, join_table};
    char separator = find_separator(input_head(input));
    struct text_table *text = text_table_new(reading, input, (char)(separator ? separator : '\t'));
    pieces_read(reading, input, &format, text);
    compare_table_finish(&text->table);
}

const struct reader compare_text_reader = {
    .name = "maqao-text", .recognises = recognises, .read = read_text};
