#include "read/maqao/pages.h"

#include "io/paths.h"
#include "read/maqao/compare_loops.h"
#include "read/maqao/compare_table.h"
#include "read/maqao/experiment.h"
#include "read/maqao/html.h"
#include "read/maqao/index_page.h"
#include "read/maqao/maqao.h"
#include "read/maqao/single_page.h"

/* Another page of the same report, or NULL. */
static struct input *open_beside(const struct input *page, const char *file)
{
    const char *path = path_find(page->pool, path_directory_of_file(page->pool, page->path), file);
    return path ? input_open(page->pool, path) : NULL;
}

/* The runs exist once the table is read, and their totals must be known before they finish. */
static void describe_from_index(struct reading *reading, const struct input *page)
{
    struct input *index = open_beside(page, "index.html");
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
    compare_loops_read(reading, &page.boxes, open_beside(input, "loops.html"));
}

static void read_single(struct reading *reading, struct input *input)
{
    struct single_page *page = single_page_read(reading, input);
    describe_from_index(reading, input);
    single_page_finish(page, open_beside(input, "loops_index.html"));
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
