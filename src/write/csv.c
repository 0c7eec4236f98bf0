/* Writes the tidy table as CSV, on libcsv. */
#include "report/tidy.h"
#include "write/output.h"

#include <csv.h>

/* Most texts are those of the record before, so each column keeps its last one, quoted. */
struct quoted {
    const char *text;
    struct text field;
};

struct sheet_writer {
    struct output *out;
    struct text line;
    VEC(struct quoted) columns;
};

static void quote(struct text *quoted, const char *text)
{
    struct span field = text_escape(quoted->pool, span_of(text), ESCAPE_CONTROLS);
    /* A spreadsheet takes a leading apostrophe to mean that the rest is text, not a formula. */
    char first = span_first(span_trim(field));
    if (first && strchr("=+-@", first))
        field = span_of(pool_printf(quoted->pool, "'%.*s", SPAN_ARGS(field)));
    size_t room = 2 * field.length + 3;
    VEC_RESERVE(quoted->pool, quoted->bytes, quoted->bytes.count + room);
    quoted->bytes.count +=
        csv_write(quoted->bytes.at + quoted->bytes.count, room, field.at, field.length);
}

static void put_text(struct text *line, struct quoted *last, const char *text)
{
    if (last->text != text) {
        last->text = text;
        last->field.pool = line->pool;
        last->field.bytes.count = 0;
        quote(&last->field, text);
    }
    text_append(line, text_span(&last->field));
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
    VEC_EXTEND(line->pool, sheet->columns, fields->count);
    VEC_EACH (field, *fields) {
        if (field->type == FIELD_TRUTH)
            text_append(line, span_of(field->text));
        else if (field->text)
            put_text(line, &sheet->columns.at[field - fields->at], field->text);
        else if (isfinite(field->number))
            put_number(line, field);
        VEC_PUSH(line->pool, line->bytes, ',');
    }
    VEC_LAST(line->bytes) = '\n';
    output_write(sheet->out, text_span(line));
}

void write_csv(struct output *out, const comparison *c)
{
    output_printf(out, "%s\n", tidy_header(out->pool, c));
    tidy_visit(out->pool, c, put_record,
               &(struct sheet_writer){.out = out, .line.pool = out->pool});
}
