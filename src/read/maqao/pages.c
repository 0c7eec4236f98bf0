/* Tells MAQAO's HTML pages apart, and reads the page Functions and Loops of one experiment. */
#include "read/maqao/maqao.h"

/*
 * A loop is kept until the whole page is read, because a run's totals are estimated from its
 * functions' rows before their loops are split off.
 */
struct listed_loop {
    size_t row, line;
    struct loop code;
    struct values values;
};

/* The page of a scalability study has columns for several runs. */
struct page_run {
    struct metric_columns columns;
    struct profile *profile;
    VEC(struct listed_loop) loops;
};

struct single_page {
    struct reading *reading;
    struct sheet sheet;
    struct span table;
    uint32_t last_function;
    VEC(struct page_run) runs;
    struct map runs_by_name;
};

/* A title has a metric, a run's name and perhaps a unit: "Coverage run_0 (%)". */
static void read_title(struct single_page *page, struct span title, size_t index)
{
    struct pool *pool = page->sheet.input->pool;
    struct span unit = span_ends(title, ")") ? span_take_last_word(&title) : NO_SPAN;
    for (struct span rest = title; span_take_word(&rest).length && rest.length;) {
        struct span start = span_between(title.at, rest.at), run_name = span_trim(rest);
        enum metric metric = column_metric(
            span_of(pool_printf(pool, "%.*s%.*s", SPAN_BRIEF(start), SPAN_BRIEF(unit))));
        /*
         * In a title such as "Coverage Excluding Loops" or "Time w.r.t. Wall Time", the words after
         * the first are not the name of a run.
         */
        if (metric == NO_METRIC || span_starts_like(run_name, "Excluding") ||
            span_starts_like(run_name, "w.r.t."))
            continue;
        uint32_t run = *map_insert(pool, &page->runs_by_name, key_text(run_name), page->runs.count);
        if (run == page->runs.count)
            VEC_PUSH(pool, page->runs,
                     (struct page_run){.profile = reading_add_run(page->reading, run_name)});
        metric_columns_add(&page->runs.at[run].columns, metric, index);
        return;
    }
}

static void read_function(struct single_page *page, struct span name)
{
    page->last_function = reading_symbol(page->reading, page->sheet.input, name,
                                         sheet_text(&page->sheet, "module"), NO_SPAN);
    struct values values;
    VEC_EACH (run, page->runs)
        if (metric_columns_read(&run->columns, &page->sheet, 0, &values))
            profile_add_row(run->profile, page->last_function, &values);
}

/* A loop stands under its function, with a name such as "Loop 6 - driver.c:22-23 - MODULE". */
static void read_loop(struct single_page *page, struct span name)
{
    struct input *input = page->sheet.input;
    if (!span_is(span_take_word(&name), "Loop"))
        return;
    struct listed_loop loop = {.line = input->line,
                               .code = loop_parse(input, span_take_word(&name))};
    span_take_word(&name);
    struct span ranges = span_take_word(&name);
    if (span_find_char(ranges, ':'))
        loop.code.lines = symbols_source(page->reading->symbols, ranges);
    VEC_EACH (run, page->runs) {
        const id_list *rows = &run->profile->symbols;
        if (!rows->count || VEC_LAST(*rows) != page->last_function ||
            !metric_columns_read(&run->columns, &page->sheet, 0, &loop.values))
            continue;
        loop.row = rows->count - 1;
        VEC_PUSH(input->pool, run->loops, loop);
        loops_check_count(input, run->loops.count);
    }
}

static void on_row(const struct html_row *row, void *context)
{
    const size_t longest_title = 256;
    struct single_page *page = context;
    struct span name = row->fields.at[0];
    page->sheet.row = row->fields;
    if (!page->table.length && span_starts(row->table, "_tree") && title_is(name, "name")) {
        page->table = span_copy(page->sheet.input->pool, row->table);
        sheet_set_header(&page->sheet);
        for (size_t i = 1; i < row->fields.count; i++)
            read_title(page, span_head(row->fields.at[i], longest_title), i);
    } else if (page->table.length && span_equal(row->table, page->table)) {
        sheet_check_width(&page->sheet);
        if (!row->is_loop)
            read_function(page, name);
        else if (row->is_leaf)
            read_loop(page, name);
    }
}

static void finish_run(struct single_page *page, struct page_run *run,
                       struct loop_analysis *analysis)
{
    struct profile *profile = run->profile;
    maqao_finish_profile(profile, &page->sheet.style, "wall_time_in_index");
    /* The page leaves out functions under a threshold. */
    profile->traits[TRAIT_TRUNCATED] = reading_check_shares(
        page->reading, profile_sum(profile, METRIC_COVERAGE),
        profile->figures[FIGURE_ROW_ROUNDING] * (double)profile->symbols.count);
    /* A study's page counts threads only by function, so a run gets the largest of those counts. */
    double *threads = &profile->figures[FIGURE_THREADS];
    for (size_t row = 0; page->runs.count > 1 && row < profile->symbols.count; row++)
        *threads = larger(*threads, profile_value(profile, row, METRIC_THREADS));
    const struct symbols *symbols = page->reading->symbols;
    VEC_EACH (loop, run->loops) {
        uint32_t module = symbols->list.at[profile->symbols.at[loop->row]].module;
        struct analysed_loop *analysed =
            loop_analysis_get(analysis, span_of(symbols->modules.at[module]), loop->code);
        analysed->code.lines = loop->code.lines;
        page->sheet.input->line = loop->line;
        /* The page shows an outer loop as a leaf too, if its inner loops had no samples. */
        if (!analysed->is_outer)
            loop_split_off(page->reading, page->sheet.input, profile, loop->row, &analysed->code,
                           loop->values);
    }
}

static void read_single(struct reading *reading, struct input *input)
{
    struct single_page page = {.reading = reading, .sheet.input = input};
    html_rows(input, on_row, &page);
    size_t rows = 0;
    VEC_EACH (run, page.runs)
        rows += run->profile->symbols.count;
    if (!rows)
        input_fail(input, "the page has no table of functions");
    struct input *index = input_open_beside(input, "index.html");
    if (index)
        index_page_describe(reading, index);
    struct input *loops = input_open_beside(input, "loops_index.html");
    struct loop_analysis analysis = {.pool = input->pool};
    if (loops)
        loop_analysis_read_page(&analysis, loops);
    VEC_EACH (run, page.runs)
        finish_run(&page, run, &analysis);
    maqao_set_scaling_parameters(reading, 0, NULL);
}

/* A stability report lies in EXPERIMENT/RESULTS/REPORT, and only the experiment has its rows. */
static void read_stability(struct reading *reading, struct input *input)
{
    struct pool *pool = input->pool;
    const char *directory = path_directory_of_file(pool, input->path);
    const char *experiment = directory ? path_parent(pool, path_parent(pool, directory)) : NULL;
    if (experiment && experiment_exists(pool, experiment))
        experiment_read(reading, experiment);
    else
        index_page_read_repeats(reading, input);
}

static const struct {
    const char *file, *title_end;
    void (*read)(struct reading *reading, struct input *input);
} kinds[] = {
    {COMPARISON_PAGE, "OV - Compare Functions", compare_page_read},
    {"fcts_and_loops.html", " - Functions and Loops", read_single},
    {"index.html", "OV - Stability Index", read_stability},
};

const char *page_find(struct pool *pool, const char *directory)
{
    const char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(kinds); i++) {
        struct input *input = input_open_in(pool, directory, kinds[i].file);
        if (!input)
            continue;
        if (span_ends(html_title(input_peek(input, INPUT_HEAD)), kinds[i].title_end))
            found = input->path;
        input_close(input);
    }
    return found;
}

static bool recognises(struct span head)
{
    return span_starts(span_trim(head), "<") && span_starts(html_title(head), "OV - ");
}

/* Reads a page. For a page with no functions, the report's page of functions is read instead. */
static void read_page(struct reading *reading, struct input *input)
{
    struct span title = html_title(input_peek(input, INPUT_HEAD));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (span_ends(title, kinds[i].title_end)) {
            kinds[i].read(reading, input);
            return;
        }
    }
    const char *directory = path_directory_of_file(input->pool, input->path);
    const char *beside = span_starts(title, "OV - ") ? page_find(input->pool, directory) : NULL;
    if (!beside)
        input_fail(input,
                   "this page ('%.*s') lists no functions; expected MAQAO's functions.html or "
                   "fcts_and_loops.html, or an index.html with one of those beside it",
                   SPAN_BRIEF(title));
    read_page(reading, input_open(input->pool, beside));
}

const struct reader maqao_page_reader = {.name = "maqao-html",
                                         .recognises = recognises,
                                         .read = read_page,
                                         .read_directory = maqao_read_directory};
