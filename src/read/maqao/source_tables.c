#include "read/maqao/source_tables.h"

struct block {
    size_t width;
    struct metric_columns columns;
};

struct source_tables {
    struct reading located; /* Its symbols are named by their location. */
    const struct input *input;
    struct number_style *style;
    struct map runs_by_name;
    /* The rest describe the table that is being read. */
    const char *location;
    VEC(struct block) blocks;
    id_list runs;
    size_t first_column;
    bool compact; /* As in a browser, a run with nothing in a row takes one cell. */
};

static const char unknown[] = "[unknown]";

struct source_tables *source_tables_new(const struct reading *reading, const struct input *input,
                                        struct number_style *style)
{
    struct source_tables *tables = POOL_NEW(input->pool, struct source_tables);
    tables->located = (struct reading){
        .kept = reading->scratch, .symbols = symbols_new(reading->scratch), .path = reading->path};
    tables->input = input;
    tables->style = style;
    return tables;
}

static bool is_figure_text(char c)
{
    return is_digit(c) || c == '.' || c == ',' || c == ' ';
}

static bool is_not_ascii(char c)
{
    return (unsigned char)c > 127 || c == '?';
}

/* A heading reads "▶cg.cpp: 105 - 267.76 %". */
static bool read_heading(struct source_tables *tables, struct span text)
{
    if (!span_strip_suffix(&text, "%") || !span_strip_trailing(&text, is_figure_text) ||
        !span_strip_suffix(&text, " -"))
        return false;
    struct span file = text;
    struct span line = span_from(text, text.length - span_strip_trailing(&file, is_digit));
    if (!line.length || !span_strip_suffix(&file, ": "))
        return false;
    if (!span_strip_prefix(&file, "▶") && !span_strip_prefix(&file, "▼"))
        span_strip_leading(&file, is_not_ascii);
    file = span_trim(file);
    tables->location =
        span_is_like(file, "<unknown>") || !file.length
            ? unknown
            : pool_printf(tables->input->pool, "%.*s:%.*s", SPAN_ARGS(file), SPAN_ARGS(line));
    tables->blocks.count = tables->runs.count = 0;
    return true;
}

static void read_titles(struct source_tables *tables, struct cells row, size_t first)
{
    tables->blocks.count = 0;
    tables->first_column = first;
    tables->compact = tables->runs.count;
    for (size_t start = first, end; start < row.count && row.at[start].length; start = end) {
        for (end = start + 1; cell_text(row, end).length && !title_is(row.at[end], "asmfctid");)
            end++;
        VEC_PUSH(tables->input->pool, tables->blocks,
                 (struct block){end - start, metric_columns_find(row, start, end)});
    }
}

static void read_run_names(struct source_tables *tables, struct cells row)
{
    struct pool *pool = tables->input->pool;
    struct map occurrences = {0};
    tables->runs.count = 0;
    for (size_t i = 0; (i = cells_next_filled(row, i)) < row.count; i++) {
        struct span name = span_trim(span_from(row.at[i], strlen("Run ")));
        struct key key = key_numbered(name, ++*map_insert(pool, &occurrences, key_text(name), 0));
        uint32_t run = *map_insert(pool, &tables->runs_by_name, key, tables->located.runs.count);
        if (run == tables->located.runs.count)
            reading_add_run(&tables->located, name);
        VEC_PUSH(pool, tables->runs, run);
    }
    map_clear(pool, &occurrences);
}

static bool is_function_id(struct span cell)
{
    span_strip_prefix(&cell, "-");
    return is_known(number_parse(cell));
}

static void read_figures(struct source_tables *tables, struct cells row)
{
    if (tables->blocks.count != tables->runs.count)
        input_fail(tables->input, "this table has titles for %zu runs, but %zu run names",
                   tables->blocks.count, tables->runs.count);
    size_t at = tables->first_column;
    for (size_t i = 0; i < tables->blocks.count; i++) {
        const struct block *block = &tables->blocks.at[i];
        bool listed = cell_text(row, at).length;
        size_t width = listed || !tables->compact ? block->width : 1;
        for (size_t column = at; column < at + width; column++)
            if (listed != (cell_text(row, column).length > 0))
                input_fail(tables->input,
                           "the row is cut short, or has lost a cell near column %zu", column + 1);
        struct values values;
        if (listed &&
            metric_columns_read(&block->columns, tables->input, tables->style, row, at, &values))
            profile_add_row(tables->located.runs.at[tables->runs.at[i]].repeats.at[0],
                            reading_symbol(&tables->located, tables->input,
                                           span_of(tables->location), NO_SPAN, NO_SPAN),
                            &values);
        at += width;
    }
    if (cells_next_filled(row, at) < row.count)
        input_fail(tables->input, "the row has more cells than its titles");
}

void source_tables_row(struct source_tables *tables, struct cells row)
{
    size_t first = cells_next_filled(row, 0);
    struct span text = cell_text(row, first);
    bool lone = cells_next_filled(row, first + 1) == row.count;
    if (read_heading(tables, text) || !tables->location)
        return;
    if (title_is(text, "asmfctid"))
        read_titles(tables, row, first);
    else if (span_starts_like(text, "Run "))
        read_run_names(tables, row);
    else if (lone && first == tables->first_column && !is_function_id(text) &&
             !span_find_char(text, ':') && !span_starts_like(text, "Show ") &&
             !span_starts_like(text, "Hide "))
        tables->location = NULL;
    else if (tables->blocks.count &&
             (is_function_id(text) || is_function_id(cell_text(row, first + 1))))
        read_figures(tables, row);
}

/* This part of the page has no names, so only a row's figures can link it to the by-name part. */
static struct values fingerprint(const struct profile *profile, size_t row,
                                 const struct profile *other)
{
    struct values figures = {0};
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (profile_has(other, metric))
            figures.of[metric] = or_zero(profile_value(profile, row, metric));
    return figures;
}

struct candidate {
    uint32_t location; /* It is NO_INDEX if these figures stand under several. */
    size_t located_rows, named_rows;
};

static void join(struct source_tables *tables, const struct profile *located,
                 struct reading *reading, struct profile *named)
{
    struct pool *pool = pool_child(reading->scratch);
    struct map by_figures = {0};
    struct candidate *candidates = POOL_ARRAY(pool, struct candidate, located->symbols.count);
    for (size_t row = 0; row < located->symbols.count; row++) {
        struct values figures = fingerprint(located, row, named);
        struct candidate *candidate =
            &candidates[*map_insert(pool, &by_figures, KEY_BYTES(figures), row)];
        uint32_t location = located->symbols.at[row];
        candidate->location =
            !candidate->located_rows++ || candidate->location == location ? location : NO_INDEX;
    }
    uint32_t *matches = POOL_ARRAY(pool, uint32_t, named->symbols.count);
    for (size_t row = 0; row < named->symbols.count; row++) {
        struct values figures = fingerprint(named, row, located);
        if ((matches[row] = map_get(&by_figures, KEY_BYTES(figures))) != NO_INDEX)
            candidates[matches[row]].named_rows++;
    }
    for (size_t row = 0; row < named->symbols.count; row++) {
        const struct candidate *match = matches[row] == NO_INDEX ? NULL : &candidates[matches[row]];
        if (!match || match->location == NO_INDEX || match->named_rows != match->located_rows)
            continue;
        struct span location = symbol_name(&tables->located.symbols->list.at[match->location]);
        struct symbol symbol = reading->symbols->list.at[named->symbols.at[row]];
        if (!span_is(location, unknown))
            named->symbols.at[row] =
                symbols_add(reading->symbols, symbol_name(&symbol), symbol.module, location);
    }
    pool_free(pool);
}

static void name_by_location(struct source_tables *tables, struct reading *reading)
{
    VEC_EACH (run, tables->located.runs) {
        const struct profile *located = run->repeats.at[0];
        struct profile *profile = reading_add_run(reading, span_of(run->label));
        for (size_t row = 0; row < located->symbols.count; row++) {
            struct span name =
                symbol_name(&tables->located.symbols->list.at[located->symbols.at[row]]);
            struct values values = profile_row(located, row);
            profile_add_row(profile,
                            reading_symbol(reading, tables->input, name, NO_SPAN,
                                           span_is(name, unknown) ? NO_SPAN : name),
                            &values);
        }
    }
}

void source_tables_finish(struct source_tables *tables, struct reading *reading)
{
    if (!reading->runs.count) {
        if (tables->located.symbols->list.count)
            name_by_location(tables, reading);
        return;
    }
    struct map occurrences = {0};
    VEC_EACH (run, reading->runs) {
        struct span name = span_of(run->label);
        uint32_t occurrence = ++*map_insert(reading->scratch, &occurrences, key_text(name), 0);
        uint32_t located = map_get(&tables->runs_by_name, key_numbered(name, occurrence));
        if (located != NO_INDEX)
            join(tables, tables->located.runs.at[located].repeats.at[0], reading,
                 run->repeats.at[0]);
    }
}
