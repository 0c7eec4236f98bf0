#include "read/maqao/loop_analysis.h"

#include "io/paths.h"
#include "read/maqao/columns.h"
#include "read/maqao/html.h"
#include "read/maqao/loops.h"

/* A CQA file has hundreds of columns, so its titles must match but for case, which is quicker. */
static const struct {
    const char *in_cqa_file, *in_tables;
} feature_titles[LOOP_PROFILER_FEATURES] = {
    [LOOP_VECTORIZATION] = {"packed ratio all", "vectorizationratio vectratio"},
    [LOOP_VECTOR_LENGTH] = {"vec eff ratio all", "vectorlengthuse vectorizationefficiency"},
    [LOOP_INSTRUCTIONS] = {"nb instructions", ""},
    [LOOP_STACK_REFERENCES] = {"nb stack references", ""},
    [LOOP_OPERATIONS] = {"nb total FP operations", ""},
    [LOOP_DIVISIONS] = {"Nb_FLOP_div", ""},
    [LOOP_UNROLL_FACTOR] = {"unroll factor", ""},
    [LOOP_SPEEDUP_IF_VECTORIZED] = {"", "speedupiffullyvectorized"},
};

struct feature_columns feature_columns_find(struct cells titles)
{
    struct feature_columns columns;
    for (enum loop_feature feature = 0; feature < LOOP_PROFILER_FEATURES; feature++)
        columns.of[feature] = cells_find(titles, feature_titles[feature].in_tables);
    return columns;
}

void feature_columns_read(const struct feature_columns *columns, const struct input *input,
                          struct number_style *style, struct cells row, struct loop *loop)
{
    for (enum loop_feature feature = 0; feature < LOOP_PROFILER_FEATURES; feature++) {
        double value = maqao_number(input, style, cell_text(row, columns->of[feature]));
        if (is_known(value))
            loop->features[feature] = value;
    }
    /* Even a scalar uses a part of the register, so 0 stands for a loop that was not analysed. */
    if (loop->features[LOOP_VECTOR_LENGTH] == 0)
        loop->features[LOOP_VECTOR_LENGTH] = loop->features[LOOP_VECTORIZATION] = ABSENT;
}

double loop_id(const struct input *input, struct span cell)
{
    const size_t most_digits = 15;
    struct span digits = span_starts_like(cell, "Loop ") ? span_from(cell, strlen("Loop ")) : cell;
    if (!span_all(digits, is_digit) || digits.length > most_digits)
        input_fail(input, "expected a loop's id, but found '%.*s'", SPAN_BRIEF(cell));
    return number_parse(digits);
}

struct analysed_loop *loop_analysis_get(struct loop_analysis *analysis, struct span module,
                                        double id)
{
    uint32_t at = *map_insert(analysis->pool, &analysis->by_module_and_id,
                              key_numbered(module, (uint64_t)id), analysis->loops.count);
    if (at == analysis->loops.count)
        VEC_PUSH(analysis->pool, analysis->loops, (struct analysed_loop){.code = loop_new(id)});
    return &analysis->loops.at[at];
}

/* This reads a table that has a row for each loop. */
struct analysis_table {
    struct loop_analysis *analysis;
    const struct input *input;
    struct number_style style;
    size_t width, rows, id, module, location, level;
    struct feature_columns features;
};

static void read_titles(struct analysis_table *table, struct cells titles)
{
    table->width = titles.count;
    table->id = cells_find(titles, "id loopid");
    table->module = cells_find(titles, "module");
    table->location = cells_find(titles, "sourcelocation");
    table->level = cells_find(titles, "level");
    table->features = feature_columns_find(titles);
}

static void read_loop(struct analysis_table *table, struct cells row)
{
    cells_check_width(table->input, row, table->width);
    loops_check_count(table->input, ++table->rows);
    struct span module = cell_text(row, table->module);
    if (table->module == table->width) {
        /* The location reads "MODULE - file:8-12". */
        module = cell_text(row, table->location);
        const char *dash = span_find(module, " -");
        module = dash ? span_between(module.at, dash) : module;
    }
    struct analysed_loop *loop = loop_analysis_get(
        table->analysis, module, loop_id(table->input, cell_text(row, table->id)));
    loop->is_outer =
        table->level < table->width && !level_is_innermost(table->input, row.at[table->level]);
    feature_columns_read(&table->features, table->input, &table->style, row, &loop->code);
}

void loop_analysis_read_csv(struct loop_analysis *analysis, struct input *input)
{
    struct analysis_table table = {.analysis = analysis, .input = input};
    struct sheet *sheet = maqao_sheet(input, "module", false);
    read_titles(&table, sheet_header(sheet, "sourcefunction"));
    for (struct cells row; sheet_row(sheet, &row);)
        if (cells_next_filled(row, 0) < row.count)
            read_loop(&table, row);
}

static void on_page_row(const struct html_row *row, void *context)
{
    struct analysis_table *table = context;
    if (!span_starts(span_of(row->table), "_fixed_table"))
        return;
    if (title_is(row->cells.at[0], "loopid"))
        read_titles(table, row->cells);
    else if (table->width)
        read_loop(table, row->cells);
}

void loop_analysis_read_page(struct loop_analysis *analysis, struct input *input)
{
    html_rows(input, on_page_row, &(struct analysis_table){.analysis = analysis, .input = input});
}

static size_t cqa_column(struct cells titles, const char *title)
{
    size_t length = strlen(title);
    for (size_t i = 0; length && i < titles.count; i++)
        if (titles.at[i].length == length && span_is_like(titles.at[i], title))
            return i;
    return SIZE_MAX;
}

static bool is_padding(char c)
{
    return is_blank(c) || is_separator(c);
}

/* Splitting the rows of single paths into cells would add a tenth to a whole comparison. */
static void skip_to_last_line(struct input *input)
{
    struct span rest = input_peek(input, INPUT_HEAD), line;
    span_strip_trailing(&rest, is_padding);
    const char *last = input->ended ? span_find_last(rest, '\n') : NULL;
    while (last && input_peek(input, 0).at < last && input_line(input, &line))
        ;
}

struct cqa_header {
    const char *line;
    struct feature_columns features;
    size_t path, cycles, best_cycles, width;
};

/* The header is most of a file and the same in all of an experiment's, so it is split once. */
static const struct cqa_header *read_cqa_header(struct loop_analysis *analysis, struct input *input,
                                                struct sheet *sheet)
{
    struct span head = input_peek(input, INPUT_HEAD), line = head_take_line(&head);
    if (analysis->cqa_header && span_is(line, analysis->cqa_header->line) &&
        input_line(input, &line))
        return analysis->cqa_header;
    struct cqa_header *header = analysis->cqa_header = POOL_NEW(analysis->pool, struct cqa_header);
    header->line = pool_copy(analysis->pool, line.at, line.length);
    struct cells titles = sheet_header(sheet, "pathid");
    for (enum loop_feature feature = 0; feature < LOOP_PROFILER_FEATURES; feature++)
        header->features.of[feature] = cqa_column(titles, feature_titles[feature].in_cqa_file);
    header->path = cqa_column(titles, "path ID");
    header->cycles = cqa_column(titles, "cycles L1");
    header->best_cycles = cqa_column(titles, "cycles L1 if fully vectorized");
    header->width = titles.count - !titles.at[titles.count - 1].length;
    /* Under a title or an empty line, the first line says nothing about the columns. */
    if (input->line > 1)
        analysis->cqa_header = NULL;
    return header;
}

/* The file has a row for each path through the loop and then their average, unless CQA failed. */
static void read_cqa_file(struct loop_analysis *analysis, struct input *input, struct loop *loop)
{
    struct sheet *sheet = maqao_sheet(input, "path id", false);
    const struct cqa_header *header = read_cqa_header(analysis, input, sheet);
    struct number_style style = {0};
    struct cells row;
    skip_to_last_line(input);
    while (sheet_row(sheet, &row)) {
        if (span_is(cell_text(row, header->path), "NA"))
            return;
        if (!span_is(cell_text(row, header->path), "AVG"))
            continue;
        cells_check_width(input, row, header->width);
        feature_columns_read(&header->features, input, &style, row, loop);
        double now = maqao_number(input, &style, cell_text(row, header->cycles));
        double best = maqao_number(input, &style, cell_text(row, header->best_cycles));
        if (best > 0 && !is_known(loop->features[LOOP_SPEEDUP_IF_VECTORIZED]))
            loop->features[LOOP_SPEEDUP_IF_VECTORIZED] = round_places(now / best, 2);
        return;
    }
    input_fail(input, "the file is cut short: it has no row for the path AVG");
}

void loop_analysis_deepen(struct loop_analysis *analysis, struct span module, double id)
{
    struct analysed_loop *loop = loop_analysis_get(analysis, module, id);
    if (loop->sought || !analysis->cqa_directory || span_find_char(module, '/'))
        return;
    loop->sought = true;
    const char *name = pool_printf(analysis->pool, "%.*s_%.0f_cqa.csv", SPAN_ARGS(module), id);
    const char *path = path_find(analysis->pool, analysis->cqa_directory, name);
    if (path) {
        struct input *input = input_open(analysis->pool, path);
        read_cqa_file(analysis, input, &loop->code);
        input_close(input);
    }
}
