/* Writes the tidy table as CSV, on libcsv. */
#include "report/tidy.h"
#include "write/output.h"

#include <csv.h>

struct sheet_writer {
    struct output *out;
    struct text line;
};

static void put_text(struct text *line, const char *text)
{
    struct span field = text_escape(line->pool, span_of(text), ESCAPE_CONTROLS);
    /* A spreadsheet takes a leading apostrophe to mean that the rest is text, not a formula. */
    char first = span_first(span_trim(field));
    if (first && strchr("=+-@", first))
        field = span_of(pool_printf(line->pool, "'%.*s", SPAN_ARGS(field)));
    size_t room = 2 * field.length + 3;
    VEC_RESERVE(line->pool, line->bytes, line->bytes.count + room);
    line->bytes.count +=
        csv_write(line->bytes.at + line->bytes.count, room, field.at, field.length);
}

/* Programs guess a column's type from its first rows, so a measure always has its point. */
static void put_number(struct text *line, const struct field *field)
{
    char digits[NUMBER_TEXT_SIZE];
    struct span number = {digits, number_format(digits, field->number)};
    text_append(line, number);
    if (field->type == FIELD_MEASURE && field->number == floor(field->number) &&
        !span_find_char(number, 'e'))
        text_append(line, span_of(".0"));
}

static void put_record(const field_list *fields, void *context)
{
    struct sheet_writer *sheet = context;
    struct text *line = &sheet->line;
    line->bytes.count = 0;
    VEC_EACH (field, *fields) {
        if (field->type == FIELD_TRUTH)
            text_append(line, span_of(field->text));
        else if (field->text)
            put_text(line, field->text);
        else if (isfinite(field->number))
            put_number(line, field);
        VEC_PUSH(line->pool, line->bytes, field == &VEC_LAST(*fields) ? '\n' : ',');
    }
    output_write(sheet->out, text_span(line));
}

void write_csv(struct output *out, const comparison *c)
{
    output_printf(out, "%s\n", tidy_header(out->pool, c));
    tidy_visit(out->pool, c, put_record, &(struct sheet_writer){out, {.pool = out->pool}});
}
