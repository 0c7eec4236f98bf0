#include "read/maqao/lprof.h"

#include "read/maqao/columns.h"

static bool is_header_file(struct span file)
{
    const char *dot = span_find_last(file, '.');
    return !dot || span_in(span_between(dot + 1, span_end(file)), "h hh hpp hxx tcc inc");
}

/* "stdlib.h:483-483,mg.cpp:850-861": the first range outside a header, which was inlined. */
static struct span first_location(struct span ranges)
{
    struct span first = NO_SPAN;
    while (ranges.length) {
        struct span range = span_take(&ranges, ',');
        const char *colon = span_find_last(range, ':');
        if (!colon)
            continue;
        struct span after_line = span_between(colon + 1, span_end(range));
        span_strip_leading(&after_line, is_digit);
        struct span location = span_between(range.at, after_line.at);
        if (!is_header_file(span_between(range.at, colon)))
            return location;
        first = first.length ? first : location;
    }
    return first;
}

void lprof_read(struct reading *reading, struct input *input, struct profile *profile)
{
    char separator = sheet_separator_after(input_head(input), "function_name");
    struct sheet *sheet = sheet_open(input, (char)(separator ? separator : ';'), false);
    struct cells row = sheet_header(sheet, "functionname");
    size_t name = cells_find(row, "functionname"), width = row.count;
    size_t module = cells_find(row, "module"), source = cells_find(row, "sourceinfo");
    struct metric_columns columns = metric_columns_find(row, 0, row.count);
    struct number_style style = {0};
    while (sheet_row(sheet, &row)) {
        if (cells_next_filled(row, 0) == row.count)
            continue;
        cells_check_width(input, row, width);
        struct values values;
        if (!metric_columns_read(&columns, input, &style, row, 0, &values))
            input_fail(input, "the row has no figures");
        profile_add_row(profile,
                        reading_symbol(reading, input, row.at[name], cell_text(row, module),
                                       first_location(cell_text(row, source))),
                        &values);
    }
    if (!profile->symbols.count)
        input_fail(input, "the table has a header but no rows");
    maqao_finish_profile(profile, &style);
}
