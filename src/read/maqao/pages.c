/* Tells MAQAO's HTML pages apart, and reads the functions on each kind. */

#include "io/paths.h"
#include "read/maqao/columns.h"
#include "read/maqao/compare_loops.h"
#include "read/maqao/compare_table.h"
#include "read/maqao/html.h"
#include "read/maqao/loop_analysis.h"
#include "read/maqao/loops.h"
#include "read/maqao/maqao.h"
#include "read/maqao/summary.h"
#include "read/reading.h"

struct page_run {
    struct metric_columns columns;
    struct profile *profile;
    size_t loop_count;
};

/* A loop is carved at the page's end, since the totals follow from the functions' whole rows. */
struct listed_loop {
    struct profile *profile;
    size_t row, line;
    struct sampled_loop loop;
};

struct single_page {
    struct reading *reading;
    struct input *input;
    struct number_style style;
    const char *table;
    size_t width, module_column, rows;
    uint32_t function; /* This is the symbol of the last function. */
    VEC(struct listed_loop) loops;
    VEC(struct page_run) runs;
    struct map runs_by_name;
};

/* A title holds the run's name, before its unit if it has one: "Coverage run_0 (%)". */
static void read_title(struct single_page *page, struct span title, size_t index)
{
    struct pool *pool = page->input->pool;
    struct span unit = span_ends(title, ")") ? span_take_last_word(&title) : NO_SPAN;
    for (struct span name = title; span_take_word(&name).length && name.length;) {
        struct span start = span_between(title.at, name.at), run_name = span_trim(name);
        enum metric metric = column_metric(
            span_of(pool_printf(pool, "%.*s%.*s", SPAN_BRIEF(start), SPAN_BRIEF(unit))));
        /* The first title is short, but may be followed by more words that are no run name. */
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

static void read_function(struct single_page *page, struct cells row)
{
    page->function = reading_symbol(page->reading, page->input, row.at[0],
                                    cell_text(row, page->module_column), NO_SPAN);
    VEC_EACH (run, page->runs) {
        struct values values;
        if (metric_columns_read(&run->columns, page->input, &page->style, row, 0, &values)) {
            profile_add_row(run->profile, page->function, &values);
            page->rows++;
        }
    }
}

/* A loop's name reads "Loop 6 - driver.c:22-23 - MODULE". */
static void read_loop(struct single_page *page, struct cells row)
{
    struct span name = row.at[0];
    if (!span_is(span_take_word(&name), "Loop"))
        return;
    struct sampled_loop loop = {.code = loop_new(loop_id(page->input, span_take_word(&name)))};
    span_take_word(&name);
    struct span ranges = span_take_word(&name);
    loop.ranges = span_find_char(ranges, ':')
                      ? span_of(pool_copy(page->input->pool, ranges.at, ranges.length))
                      : NO_SPAN;
    VEC_EACH (run, page->runs) {
        const id_list *rows = &run->profile->symbols;
        if (!rows->count || VEC_LAST(*rows) != page->function ||
            !metric_columns_read(&run->columns, page->input, &page->style, row, 0, &loop.values))
            continue;
        loops_check_count(page->input, ++run->loop_count);
        VEC_PUSH(page->input->pool, page->loops,
                 (struct listed_loop){run->profile, rows->count - 1, page->input->line, loop});
    }
}

static void on_row(const struct html_row *row, void *context)
{
    struct single_page *page = context;
    if (page->table) {
        if (strcmp(row->table, page->table) != 0)
            return;
        cells_check_width(page->input, row->cells, page->width);
        if (!row->is_loop)
            read_function(page, row->cells);
        else if (row->is_leaf)
            read_loop(page, row->cells);
    } else if (span_starts(span_of(row->table), "_tree") && title_is(row->cells.at[0], "name")) {
        page->table = pool_printf(page->input->pool, "%s", row->table);
        page->width = row->cells.count;
        page->module_column = cells_find(row->cells, "module");
        for (size_t i = 1; i < row->cells.count; i++)
            read_title(page, span_head(row->cells.at[i], 256), i);
    }
}

/* Reads the Functions and Loops page of one experiment, and leaves its runs unfinished. */
static struct single_page *single_page_read(struct reading *reading, struct input *input)
{
    struct single_page *page = POOL_NEW(input->pool, struct single_page);
    *page = (struct single_page){.reading = reading, .input = input};
    html_rows(input, on_row, page);
    if (!page->rows)
        input_fail(input, "the page has no table of functions");
    return page;
}

/* The page of a scalability study counts threads only by function, so the most stand for a run. */
static void count_threads(struct profile *profile)
{
    double *threads = &profile->figures[FIGURE_THREADS];
    for (size_t row = 0; row < profile->symbols.count; row++)
        *threads = larger(*threads, profile_value(profile, row, METRIC_THREADS));
}

/* This comes after the runs have their totals. `loops_page` is loops_index.html, or NULL. */
static void single_page_finish(struct single_page *page, struct input *loops_page)
{
    VEC_EACH (run, page->runs) {
        maqao_finish_profile(run->profile, &page->style);
        /* The page leaves out functions under a threshold. */
        run->profile->traits[TRAIT_TRUNCATED] = reading_check_shares(
            page->reading, profile_sum(run->profile, METRIC_COVERAGE),
            number_style_rounding(&page->style) * (double)run->profile->symbols.count);
        if (page->runs.count > 1)
            count_threads(run->profile);
    }
    maqao_mark_study(page->reading, page->reading->runs.count - page->runs.count, NULL);
    struct loop_analysis analysis = {.pool = page->input->pool};
    if (loops_page)
        loop_analysis_read_page(&analysis, loops_page);
    const struct symbols *symbols = page->reading->symbols;
    VEC_EACH (listed, page->loops) {
        uint32_t module = symbols->list.at[listed->profile->symbols.at[listed->row]].module;
        const struct analysed_loop *analysed = loop_analysis_get(
            &analysis, span_of(symbols->modules.at[module]), listed->loop.code.id);
        listed->loop.code = analysed->code;
        page->input->line = listed->line;
        /* An outer loop is a leaf too, if the loops in it had no samples. */
        if (!analysed->is_outer)
            loop_carve(page->reading, page->input, listed->profile, listed->row, listed->loop);
    }
}

/* Opens another page of the same report, or returns NULL. */
static struct input *open_sibling(const struct input *page, const char *file)
{
    const char *path = path_find(page->pool, path_directory_of_file(page->pool, page->path), file);
    return path ? input_open(page->pool, path) : NULL;
}

/* The runs exist once the table is read, and their totals must be known before they finish. */
static void describe_from_index(struct reading *reading, const struct input *page)
{
    struct input *index = open_sibling(page, "index.html");
    if (index && reading->runs.count)
        index_page_describe(reading, index);
}

struct comparison_page {
    struct compare_table table;
    struct boxes boxes;
};

static void on_compare_row(const struct html_row *row, void *context)
{
    struct comparison_page *page = context;
    bool by_name = page->table.by_name.state != NAME_TABLE_NOT_SEEN;
    if (span_in(span_of(row->table),
                by_name ? "compared_functions_table" : "compared_functions_table fct_cmp_table h3"))
        compare_table_row(&page->table, row->cells);
    if (!strcmp(row->table, "fct_cmp_table"))
        boxes_row(&page->boxes, row);
}

static void read_comparison(struct reading *reading, struct input *input)
{
    struct comparison_page page = {.boxes.input = input};
    compare_table_start(&page.table, reading, input);
    html_rows(input, on_compare_row, &page);
    describe_from_index(reading, input);
    compare_table_finish(&page.table);
    compare_loops_read(reading, &page.boxes, open_sibling(input, "loops.html"));
}

static void read_single(struct reading *reading, struct input *input)
{
    struct single_page *page = single_page_read(reading, input);
    describe_from_index(reading, input);
    single_page_finish(page, open_sibling(input, "loops_index.html"));
}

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

static const struct page_kind {
    const char *file, *title_end;
    void (*read)(struct reading *reading, struct input *input);
} kinds[] = {
    {"functions.html", "OV - Compare Functions", read_comparison},
    {"fcts_and_loops.html", " - Functions and Loops", read_single},
    {"index.html", "OV - Stability Index", read_stability},
};

static bool is_kind(struct input *input, const struct page_kind *kind)
{
    return span_ends(html_title(input_peek(input, INPUT_HEAD)), kind->title_end);
}

const char *page_find(struct pool *pool, const char *directory)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *path = path_find(pool, directory, kinds[i].file);
        if (!path)
            continue;
        struct input *input = input_open(pool, path);
        bool found = is_kind(input, &kinds[i]);
        input_close(input);
        if (found)
            return path;
    }
    return NULL;
}

bool page_compares(struct pool *pool, const char *directory)
{
    return span_starts(span_base_name(span_of(page_find(pool, directory))), kinds[0].file);
}

static bool recognises(struct span head)
{
    return span_starts(span_trim(head), "<") && span_starts(html_title(head), "OV - ");
}

static void read_page(struct reading *reading, struct input *input)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (is_kind(input, &kinds[i])) {
            kinds[i].read(reading, input);
            return;
        }
    }
    struct span title = html_title(input_peek(input, INPUT_HEAD));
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
