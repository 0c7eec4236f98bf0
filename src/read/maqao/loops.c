/* Reads MAQAO's analysis of loops, and gives each loop a row as a place within its function. */
#include "base/limits.h"
#include "read/maqao/maqao.h"

static const char *const feature_titles[LOOP_PROFILER_FEATURES] = {
    [LOOP_VECTORIZATION] = "packedratioall vectorizationratio vectratio",
    [LOOP_VECTOR_LENGTH] = "veceffratioall vectorlengthuse vectorizationefficiency",
    [LOOP_INSTRUCTIONS] = "nbinstructions",
    [LOOP_STACK_REFERENCES] = "nbstackreferences",
    [LOOP_OPERATIONS] = "nbtotalfpoperations",
    [LOOP_DIVISIONS] = "nbflopdiv",
    [LOOP_UNROLL_FACTOR] = "unrollfactor",
    [LOOP_SPEEDUP_IF_VECTORIZED] = "speedupiffullyvectorized",
};

struct loop loop_parse(const struct input *input, struct span id)
{
    const size_t most_digits = 15;
    struct span digits = span_starts_like(id, "Loop ") ? span_from(id, strlen("Loop ")) : id;
    if (!span_all(digits, is_digit) || digits.length > most_digits)
        input_fail(input, "expected a loop's id, but found '%.*s'", SPAN_BRIEF(id));
    struct loop loop = {.id = number_parse(digits)};
    for (enum loop_feature feature = 0; feature < LOOP_FEATURE_COUNT; feature++)
        loop.features[feature] = ABSENT;
    return loop;
}

/* A result of an analysis may be "nan", or a range such as "7.70 - 7.08" whose start is taken. */
static double analysis_result(struct sheet *sheet, const char *titles, size_t offset)
{
    struct span rest = field_at(sheet->row, sheet_column(sheet, titles) + offset);
    struct span result = span_take_until(&rest, " - ");
    return title_is(result, "nan inf notavailable") ? ABSENT : sheet_number(sheet, result, false);
}

void loop_read_features(struct sheet *sheet, size_t offset, struct loop *loop)
{
    for (enum loop_feature feature = 0; feature < LOOP_PROFILER_FEATURES; feature++) {
        double value = analysis_result(sheet, feature_titles[feature], offset);
        if (is_known(value))
            loop->features[feature] = value;
    }
    /* A vector length of 0% means that the loop was not analysed: even scalar code uses more. */
    if (loop->features[LOOP_VECTOR_LENGTH] == 0)
        loop->features[LOOP_VECTOR_LENGTH] = loop->features[LOOP_VECTORIZATION] = ABSENT;
}

bool loop_is_innermost(struct sheet *sheet)
{
    struct span level = sheet_text(sheet, "level");
    if (!title_is(level, "innermost single inbetween outermost"))
        input_fail(sheet->input, "expected a loop's level, such as Innermost, but found '%.*s'",
                   SPAN_BRIEF(level));
    return title_is(level, "innermost single");
}

void loops_check_count(const struct input *input, size_t count)
{
    if (count > LIMIT_LOOPS)
        input_fail(input, "a run has more loops than the limit of %d", LIMIT_LOOPS);
}

void loop_split_off(struct reading *reading, const struct input *input, struct profile *profile,
                    size_t row, const struct loop *loop, struct values values)
{
    uint32_t whole = symbols_whole(reading->symbols, profile->symbols.at[row]);
    double *time = &values.of[METRIC_TIME], *coverage = &values.of[METRIC_COVERAGE];
    double time_left = profile_value(profile, row, METRIC_TIME);
    double coverage_left = profile_value(profile, row, METRIC_COVERAGE);
    /* Rounding lets a function's loops add up to a little more than the function. */
    if (*coverage > 1.05 * coverage_left + 0.5 && (!is_known(*time) || *time > or_zero(time_left)))
        input_fail(input,
                   "the loops of %.80s take more time than the function; are the loops and the "
                   "functions from different runs?",
                   reading->symbols->list.at[whole].name);
    /*
     * A loop's time and coverage are capped at what earlier loops have left of its function's.
     * METRIC_MAX_TIME, the slowest thread's time, is not capped, since a different thread may be
     * the slowest in each loop.
     */
    *time = *time > time_left ? time_left : *time;
    *coverage = *coverage > coverage_left ? coverage_left : *coverage;
    struct place place = {.whole = whole, .loop = symbols_add_loop(reading->symbols, loop)};
    profile_split_row(profile, row, reading_place(reading, input, &place), &values);
}

struct analysed_loop *loop_analysis_get(struct loop_analysis *analysis, struct span module,
                                        struct loop loop)
{
    uint32_t at = *map_insert(analysis->pool, &analysis->by_module_and_id,
                              key_numbered(module, (uint64_t)loop.id), analysis->loops.count);
    if (at == analysis->loops.count)
        VEC_PUSH(analysis->pool, analysis->loops, (struct analysed_loop){.code = loop});
    return &analysis->loops.at[at];
}

struct analysis_table {
    struct loop_analysis *analysis;
    struct sheet sheet;
    size_t rows;
};

static void read_analysis_row(struct analysis_table *table)
{
    struct sheet *sheet = &table->sheet;
    sheet_check_width(sheet);
    loops_check_count(sheet->input, ++table->rows);
    /* The page has no column of modules, but its locations read "MODULE - file:8-12". */
    struct span location = sheet_text(sheet, "sourcelocation");
    struct span module =
        sheet_has(sheet, "module") ? sheet_text(sheet, "module") : span_take_until(&location, " -");
    struct analysed_loop *loop = loop_analysis_get(
        table->analysis, module, loop_parse(sheet->input, sheet_text(sheet, "id loopid")));
    loop->is_outer = sheet_has(sheet, "level") && !loop_is_innermost(sheet);
    loop_read_features(sheet, 0, &loop->code);
}

void loop_analysis_read_csv(struct loop_analysis *analysis, struct input *input)
{
    struct analysis_table table = {analysis, sheet_open(input, "sourcefunction"), 0};
    while (sheet_next_row(&table.sheet))
        read_analysis_row(&table);
}

static void on_page_row(const struct html_row *row, void *context)
{
    struct analysis_table *table = context;
    if (!span_starts(row->table, "_fixed_table"))
        return;
    table->sheet.row = row->fields;
    if (title_is(row->fields.at[0], "loopid"))
        sheet_set_header(&table->sheet);
    else if (table->sheet.header.count)
        read_analysis_row(table);
}

void loop_analysis_read_page(struct loop_analysis *analysis, struct input *input)
{
    html_rows(input, on_page_row, &(struct analysis_table){analysis, {.input = input}, 0});
}

/* A CQA file has a row for each path through the loop and then their average, unless CQA failed. */
static void read_cqa_file(struct sheet *sheet, struct loop *loop)
{
    /* Up to MAQAO 2.15, the header ends in a separator and the rows do not. */
    if (is_empty_from(sheet->header, sheet->header.count - 1))
        sheet->header.count--;
    do {
        if (!sheet_next_row(sheet))
            input_fail(sheet->input, "the file is cut short: it has no row for the path AVG");
        if (span_is(sheet_text(sheet, "pathid"), "NA"))
            return;
    } while (!span_is(sheet_text(sheet, "pathid"), "AVG"));
    sheet_check_width(sheet);
    loop_read_features(sheet, 0, loop);
    double cycles = analysis_result(sheet, "cyclesl1", 0);
    double vectorized_cycles = analysis_result(sheet, "cyclesl1iffullyvectorized", 0);
    if (vectorized_cycles > 0 && !is_known(loop->features[LOOP_SPEEDUP_IF_VECTORIZED]))
        loop->features[LOOP_SPEEDUP_IF_VECTORIZED] = round_places(cycles / vectorized_cycles, 2);
}

void loop_analysis_read_cqa(struct loop_analysis *analysis, struct span module,
                            struct analysed_loop *loop)
{
    if (loop->looked_for_cqa_file || span_find_char(module, '/'))
        return;
    loop->looked_for_cqa_file = true;
    const char *name =
        pool_printf(analysis->pool, "%.*s_%.0f_cqa.csv", SPAN_ARGS(module), loop->code.id);
    struct input *input = input_open_in(analysis->pool, analysis->cqa_directory, name);
    if (!input)
        return;
    /* Most of a CQA file is its header, so the first file stays open and its header is reused. */
    struct sheet sheet = sheet_open_with_header_of(input, "pathid", &analysis->first_cqa_file);
    read_cqa_file(&sheet, &loop->code);
    if (analysis->first_cqa_file.input)
        input_close(input);
    else
        analysis->first_cqa_file = sheet;
}
