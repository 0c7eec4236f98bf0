#include "read/maqao/boxes.h"

static const char id_titles[] = "asmfctid asmloopid assemblyloopid";

static struct box_run *run_at(struct boxes *boxes, size_t index)
{
    VEC_EXTEND(boxes->sheet->input->pool, boxes->runs, index + 1);
    return &boxes->runs.at[index];
}

static void read_run_names(struct boxes *boxes, struct sheet_row row)
{
    boxes->named_runs = 0;
    for (size_t i = 0; (i = next_filled(row, i)) < row.count; i++) {
        struct box_run *run = run_at(boxes, boxes->named_runs++);
        struct span name = span_trim(span_from(row.at[i], strlen("Run ")));
        if (run->name && !span_is_like(name, run->name))
            input_fail(boxes->sheet->input, "this table has other runs than the first");
        run->name = run->name ? run->name : span_copy(boxes->sheet->input->pool, name).at;
        run->ranges = NO_SPAN;
    }
}

/* Turns lines such as "/path/a.c: 17-18" into "a.c:17-18,...". Directories differ between runs. */
static struct span ranges_of(struct pool *pool, struct span regions)
{
    struct text ranges = {.pool = pool};
    while (regions.length) {
        struct span region = span_base_name(span_trim(span_take(&regions, '\n')));
        const char *colon = span_find_last(region, ':');
        if (colon)
            text_printf(&ranges, "%s%.*s:%.*s", ranges.bytes.count ? "," : "",
                        SPAN_ARGS(span_between(region.at, colon)),
                        SPAN_ARGS(span_trim(span_between(colon + 1, span_end(region)))));
    }
    return text_span(&ranges);
}

static void read_titles(struct boxes *boxes, struct sheet_row row, size_t first)
{
    sheet_set_header(boxes->sheet);
    boxes->first_column = first;
    /* MAQAO's text export has the titles above the run names, and pads its rows. */
    boxes->is_compact = boxes->named_runs;
    boxes->titled_runs = 0;
    for (size_t start = first, end; field_at(row, start).length; start = end) {
        for (end = start + 1; field_at(row, end).length && !title_is(row.at[end], id_titles);)
            end++;
        struct box_run *run = run_at(boxes, boxes->titled_runs++);
        run->width = end - start;
        /*
         * loop_read_features looks up columns in the first run's titles and shifts them to the
         * loop's run, so all runs need the same titles.
         */
        if (boxes->lists_loops && run->width != boxes->runs.at[0].width)
            input_fail(boxes->sheet->input, "expected the same titles for each run");
        /* In the text export, a run that is absent from the box has only a column of ids. */
        if (run->width > 1)
            run->columns = metric_columns_find(row, start, end);
    }
}

static void read_entries(struct boxes *boxes, struct sheet_row row, const struct html_row *html)
{
    struct input *input = boxes->sheet->input;
    if (boxes->titled_runs != boxes->named_runs)
        input_fail(input, "this table has titles for %zu runs, but %zu run names",
                   boxes->titled_runs, boxes->named_runs);
    size_t at = boxes->first_column;
    for (struct box_run *run = boxes->runs.at; run < boxes->runs.at + boxes->named_runs; run++) {
        bool listed = field_at(row, at).length;
        size_t width = listed || !boxes->is_compact ? run->width : 1;
        /* A function must have all its fields or none, but a loop may lack its analysis. */
        for (size_t column = at; column < at + width; column++)
            if (boxes->lists_loops ? column >= row.count
                                   : listed != (field_at(row, column).length > 0))
                input_fail(input, "the row is cut short, or has lost a cell near column %zu",
                           column + 1);
        struct box_entry entry = {boxes->location, run->ranges, NO_SPAN, .line = input->line};
        if (listed && width > 1 &&
            metric_columns_read(&run->columns, boxes->sheet, at, &entry.values)) {
            if (html)
                entry.name = html->tooltips[at];
            if (boxes->lists_loops) {
                loops_check_count(input, run->entries.count + 1);
                entry.loop = POOL_NEW(input->pool, struct loop);
                *entry.loop = loop_parse(input, row.at[at]);
                loop_read_features(boxes->sheet, at, entry.loop);
            }
            VEC_PUSH(input->pool, run->entries, entry);
        }
        at += width;
    }
    if (!is_empty_from(row, at))
        input_fail(input, "the row has more cells than its titles");
}

static bool is_id(struct span field)
{
    span_strip_prefix(&field, "-");
    return is_known(number_parse(field));
}

static void read_box_row(struct boxes *boxes, const struct html_row *html)
{
    struct sheet_row row = boxes->sheet->row;
    size_t first = next_filled(row, 0);
    struct span text = field_at(row, first);
    if (title_is(text, id_titles))
        read_titles(boxes, row, first);
    else if (span_starts_like(text, "Run "))
        read_run_names(boxes, row);
    else if (html && span_ends(text, "Source Regions"))
        for (size_t i = 1; i < row.count; i += 2)
            run_at(boxes, i / 2)->ranges = ranges_of(boxes->sheet->input->pool, row.at[i]);
    else if (boxes->titled_runs && (html || is_id(text) || is_id(field_at(row, first + 1))))
        read_entries(boxes, row, html);
}

static bool is_number_character(char c)
{
    return is_digit(c) || c == '.' || c == ',' || c == ' ';
}

static bool is_not_ascii(char c)
{
    return (unsigned char)c > 127 || c == '?';
}

/* Returns the "cg.cpp:105" in a heading such as "▶cg.cpp: 105 - 267.76 %", or else NULL. */
static const char *location_in(struct pool *pool, struct span text)
{
    if (!span_strip_suffix(&text, "%") || !span_strip_trailing(&text, is_number_character) ||
        !span_strip_suffix(&text, " -"))
        return NULL;
    struct span file = text;
    struct span line = span_from(text, text.length - span_strip_trailing(&file, is_digit));
    if (!line.length || !span_strip_suffix(&file, ": "))
        return NULL;
    /* Saving the text in another encoding turns the arrow into other bytes, or into a '?'. */
    if (!span_strip_prefix(&file, "▶") && !span_strip_prefix(&file, "▼"))
        span_strip_leading(&file, is_not_ascii);
    file = span_trim(file);
    if (span_is_like(file, "<unknown>") || !file.length)
        return UNKNOWN_LOCATION;
    return pool_printf(pool, "%.*s:%.*s", SPAN_ARGS(file), SPAN_ARGS(line));
}

void boxes_read_row(struct boxes *boxes, const struct html_row *html)
{
    struct sheet_row row = boxes->sheet->row;
    size_t first = next_filled(row, 0);
    struct span text = field_at(row, first);
    const char *location = location_in(boxes->sheet->input->pool, text);
    if (html && !location && span_is(html->table, "h3"))
        location = UNKNOWN_LOCATION;
    /*
     * A row with one field is a heading that ends the box, unless that field is an id, a source
     * position, a run's name or a button.
     */
    bool ends_box = first == boxes->first_column && is_empty_from(row, first + 1) && !is_id(text) &&
                    !span_find_char(text, ':') && !title_is(text, id_titles) &&
                    !title_is(span_take(&text, ' '), "run show hide");
    if (location || ends_box) {
        boxes->location = location;
        boxes->named_runs = boxes->titled_runs = 0;
    } else if (boxes->location) {
        read_box_row(boxes, html);
    }
}

void boxes_add_runs(const struct boxes *boxes, struct reading *reading)
{
    VEC_EACH (run, boxes->runs) {
        struct profile *profile = reading_add_run(reading, span_of(run->name));
        VEC_EACH (entry, run->entries) {
            struct span name = span_of(entry->location);
            profile_add_row(profile,
                            reading_symbol(reading, boxes->sheet->input, name, NO_SPAN,
                                           span_is(name, UNKNOWN_LOCATION) ? NO_SPAN : name),
                            &entry->values);
        }
    }
}

static void on_loop_row(const struct html_row *row, void *context)
{
    struct boxes *boxes = context;
    if (!span_is(row->table, "loop_cmp_table"))
        return;
    boxes->sheet->row = row->fields;
    /* Below its loops, a box has counts of the problems that MAQAO found in them. */
    if (is_empty_from(row->fields, 0) || title_is(row->fields.at[0], "analysis"))
        boxes->titled_runs = 0;
    else
        read_box_row(boxes, row);
}

box_run_list boxes_read_loops(struct input *page)
{
    struct boxes loops = {.sheet = &(struct sheet){.input = page}, .lists_loops = true};
    if (span_is(html_title(html_load(page)), "OV - Compare Loops"))
        html_rows(page, on_loop_row, &loops);
    return loops.runs;
}
