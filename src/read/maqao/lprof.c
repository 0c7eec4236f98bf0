#include "read/maqao/lprof.h"

#include "read/maqao/columns.h"
#include "read/maqao/loops.h"

/* A CQA file costs as much to read as a small profile, so only the hot loops' are opened. */
static const double hot_loop_pct = 0.25;
enum {
    HOTTEST_LOOPS = 5
};

/* This holds the state of reading lprof_functions.csv or lprof_loops.csv. */
struct lprof_table {
    struct input *input;
    struct sheet *sheet;
    struct cells row;
    size_t width, name, module, function_id, source;
    struct metric_columns columns;
    struct number_style style;
};

bool lprof_recognises(struct span head)
{
    return (sheet_separator_after(head, "function_name") &&
            (span_find(head, "time_p") || span_find(head, "TIME_P") ||
             sheet_separator_after(head, "source_info"))) ||
           (sheet_separator_after(head, "source function") &&
            sheet_separator_after(head, "cqa cycles"));
}

/* Opens a table, and leaves its titles in `row`. */
static struct lprof_table open_table(struct input *input)
{
    struct sheet *sheet = maqao_sheet(input, "function_name", false);
    struct cells titles = sheet_header(sheet, "functionname sourcefunction");
    return (struct lprof_table){.input = input,
                                .sheet = sheet,
                                .row = titles,
                                .width = titles.count,
                                .name = cells_find(titles, "functionname"),
                                .module = cells_find(titles, "module"),
                                .function_id = cells_find(titles, "functionid"),
                                .source = cells_find(titles, "sourceinfo")};
}

static bool next_row(struct lprof_table *table, struct values *values)
{
    do {
        if (!sheet_row(table->sheet, &table->row))
            return false;
    } while (cells_next_filled(table->row, 0) == table->row.count);
    cells_check_width(table->input, table->row, table->width);
    if (!metric_columns_read(&table->columns, table->input, &table->style, table->row, 0, values))
        input_fail(table->input, "the row has no figures");
    return true;
}

/* The first version's loops name their function, but lack its id. */
static struct key function_key(const struct lprof_table *table, size_t column)
{
    return (struct key){cell_text(table->row, table->module), cell_text(table->row, column),
                        column == table->name};
}

void lprof_read_functions(struct lprof *lprof, struct input *input)
{
    struct profile *profile = lprof->profile;
    struct lprof_table table = open_table(input);
    if (cells_find(table.row, "loopid level") < table.width || table.name == table.width)
        input_fail(input, "this file lists loops alone; give the experiment directory or its "
                          "lprof_functions.csv, and the loops are read with it");
    table.columns = metric_columns_find(table.row, 0, table.width);
    for (struct values values; next_row(&table, &values);) {
        if (lprof->has_loops) {
            struct pool *pool = input->pool;
            size_t row = profile->symbols.count;
            map_insert(pool, &lprof->rows, function_key(&table, table.function_id), row);
            map_insert(pool, &lprof->rows, function_key(&table, table.name), row);
        }
        uint32_t symbol = function_with_ranges(
            lprof->reading, input, table.row.at[table.name], cell_text(table.row, table.module),
            cell_text(table.row, table.source), values.of[METRIC_COVERAGE]);
        profile_add_row(profile, symbol, &values);
    }
    if (!profile->symbols.count)
        input_fail(input, "the table has a header but no rows");
    if (!is_known(profile->figures[FIGURE_WALL_TIME]))
        ADD_REMARK(profile, "wall_time_in_experiment", NO_VALUES);
    maqao_finish_profile(profile, &table.style);
}

/* A serial loop in a parallel program has little coverage, however long it takes. */
static bool is_hot_loop(const struct profile *profile, const struct values *values)
{
    return values->of[METRIC_COVERAGE] >= hot_loop_pct ||
           (profile->traits[TRAIT_THREADS_SLEPT] &&
            percent(values->of[METRIC_MAX_TIME], profile->figures[FIGURE_PROFILED_TIME]) >=
                hot_loop_pct);
}

void lprof_read_loops(struct lprof *lprof, struct input *input, struct loop_analysis *analysis)
{
    struct lprof_table table = open_table(input);
    size_t id_column = cells_find(table.row, "loopid"), level = cells_find(table.row, "level");
    if (id_column == table.width || level == table.width)
        input_fail(input, "the header has no loop_id or no level column");
    size_t function = table.function_id < table.width ? table.function_id : table.name;
    /* An innermost loop's inclusive time is its exclusive time too. */
    table.columns = metric_columns_find(table.row, 0, table.width);
    struct sampled_loop loop;
    for (size_t count = 1; next_row(&table, &loop.values); count++) {
        loops_check_count(input, count);
        struct span module = cell_text(table.row, table.module);
        double id = loop_id(input, table.row.at[id_column]);
        bool is_hot = is_hot_loop(lprof->profile, &loop.values);
        uint32_t row = map_get(&lprof->rows, function_key(&table, function));
        if (row == NO_INDEX && is_hot)
            input_fail(input, "the loop's function, %.*s in %.*s, is not in the table of functions",
                       SPAN_BRIEF(cell_text(table.row, table.name)), SPAN_BRIEF(module));
        if (!level_is_innermost(input, table.row.at[level]) || row == NO_INDEX)
            continue;
        if (is_hot || count <= HOTTEST_LOOPS)
            loop_analysis_deepen(analysis, module, id);
        loop.ranges = cell_text(table.row, table.source);
        loop.code = loop_analysis_get(analysis, module, id)->code;
        loop_carve(lprof->reading, input, lprof->profile, row, loop);
    }
}
