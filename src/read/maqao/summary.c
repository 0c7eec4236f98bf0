#include "read/maqao/summary.h"

#include "base/text.h"
#include "io/paths.h"
#include "read/maqao/columns.h"
#include "read/maqao/html.h"

/* A row names a figure or a fact. Only times have a rounding. */
static const struct labelled {
    const char *labels;
    enum figure figure, rounding;
    enum fact fact;
} known_labels[] = {
    {"totaltimes time applicationtime", FIGURE_WALL_TIME, FIGURE_WALL_ROUNDING, FACT_COUNT},
    {"profiledtimes maxthreadactivetimes profiledtime", FIGURE_PROFILED_TIME,
     FIGURE_PROFILED_ROUNDING, FACT_COUNT},
    {"numberofthreadsobserved nbthreads", FIGURE_THREADS, FIGURE_COUNT, FACT_COUNT},
    {"numberofprocessesobserved numberprocesses nbprocesses", FIGURE_PROCESSES, FIGURE_COUNT,
     FACT_COUNT},
    {"activityratio", FIGURE_ACTIVITY, FIGURE_COUNT, FACT_COUNT},
    {"compilationoptionsscore compilationoptions", FIGURE_FLAGS_SCORE, FIGURE_COUNT, FACT_COUNT},
    {"arrayaccessefficiency", FIGURE_ARRAY_ACCESS, FIGURE_COUNT, FACT_COUNT},
    {"fullyvectorised speedupiffullyvectorised", FIGURE_SPEEDUP_IF_VECTORIZED, FIGURE_COUNT,
     FACT_COUNT},
    {"machine hostname", FIGURE_COUNT, FIGURE_COUNT, FACT_HOST},
    {"modelname cpuimodelname", FIGURE_COUNT, FIGURE_COUNT, FACT_PROCESSOR},
    {"compilationflags", FIGURE_COUNT, FIGURE_COUNT, FACT_FLAGS},
};

static const struct labelled *find_label(struct span label)
{
    for (size_t i = 0; i < COUNT_OF(known_labels); i++)
        if (title_is(label, known_labels[i].labels))
            return &known_labels[i];
    return NULL;
}

/* The text has a line such as "+ MODULE: COMPILER -flag" for each module, the hottest first. */
static void record_build(struct profile *profile, struct span text)
{
    const char *next = span_find(text, "\\n");
    text = next ? span_between(text.at, next) : span_take(&text, '\n');
    const char *colon = span_find(text, ": "), *flag = span_find(text, " -");
    if (colon && (!flag || colon < flag))
        text = span_between(colon + 1, span_end(text));
    if (!flag || span_starts(span_trim(text), "N/A"))
        return;
    struct span compiler = span_between(text.at, flag), flags = span_between(flag, span_end(text));
    /* flang quotes its command line. */
    if (span_find_char(compiler, '\'')) {
        compiler = span_take(&compiler, '\'');
        flags = span_take(&flags, '\'');
    }
    profile_set_fact(profile, FACT_COMPILER, compiler);
    profile_set_fact(profile, FACT_FLAGS, flags);
}

static void record_figure(struct profile *profile, const struct input *input,
                          const struct labelled *known, struct span value)
{
    struct number_style style = {0};
    double *figure = &profile->figures[known->figure];
    if (is_known(*figure))
        return;
    if (known->rounding != FIGURE_COUNT) {
        *figure = cell_number(input, &style, value, false);
        profile->figures[known->rounding] = number_style_rounding(&style);
    } else if (known->figure == FIGURE_THREADS || known->figure == FIGURE_PROCESSES) {
        *figure = cell_number(input, &style, value, true);
    } else {
        /* Where an analysis has no score, it has advice or "nan" in its place. */
        *figure = round_places(number_parse(value), 2);
    }
}

/* Records one labelled value, unless the label is of no interest or the value is known already. */
static void summary_record(struct profile *profile, const struct input *input, struct span label,
                           struct span value)
{
    const struct labelled *known = find_label(label);
    if (!known || cell_is_absent(value) || span_is_like(value, "Not Available"))
        return;
    if (known->fact == FACT_COUNT)
        record_figure(profile, input, known, value);
    else if (known->fact == FACT_FLAGS && !profile->facts[FACT_FLAGS])
        record_build(profile, value);
    else if (!profile->facts[known->fact])
        profile_set_fact(profile, known->fact, value);
}

struct totals {
    struct pool *pool;
    struct profile *profile;
    struct run_setup setup;
};

static bool is_default_name(struct span name)
{
    return !name.length || (span_strip_prefix(&name, "run_") && span_all(name, is_digit));
}

static void record(struct totals *totals, const struct input *input, struct span label,
                   struct span value)
{
    if (span_is(label, "last_html_path"))
        totals->setup.is_repeat |= span_ends(value, "_stability_one_html");
    else if (span_is(label, "__name") && !is_default_name(value))
        totals->setup.name = pool_copy(totals->pool, value.at, value.length);
    else if (span_is(label, "universal_timestamp"))
        profile_set_date(totals->profile, number_parse(value));
    else
        summary_record(totals->profile, input, label, value);
}

/* The file has a row of labels over a row of values. */
static void read_columns(struct totals *totals, struct input *input)
{
    struct sheet *sheet = maqao_sheet(input, "time", false);
    struct cells row = sheet_header(sheet, "time");
    string_list labels = {0};
    for (size_t i = 0; i < row.count; i++)
        VEC_PUSH(input->pool, labels, pool_copy(input->pool, row.at[i].at, row.at[i].length));
    while (sheet_row(sheet, &row) && cells_next_filled(row, 0) == row.count)
        ;
    if (input->line < 2 || row.count + 1 < labels.count)
        input_fail(input, "the row of times is cut short");
    for (size_t i = 0; i < labels.count; i++)
        record(totals, input, span_of(labels.at[i]), cell_text(row, i));
}

/* The file has a row for each metric. */
static void read_rows(struct totals *totals, struct input *input)
{
    struct sheet *sheet = maqao_sheet(input, "metric", true);
    size_t value = cells_find(sheet_header(sheet, "value"), "value");
    for (struct cells row; sheet_row(sheet, &row);)
        record(totals, input, cell_text(row, 0), cell_text(row, value));
}

/* The file has lines of Lua, such as some.name = "value". */
static void read_assignments(struct totals *totals, struct input *input)
{
    bool in_other_table = false; /* The tables of help and colors repeat the names. */
    for (struct span line; input_line(input, &line);) {
        struct span label = span_trim(span_take(&line, '=')), value = span_trim(line);
        if (span_is(value, "{"))
            in_other_table = !span_ends(label, "metrics");
        span_strip_prefix(&label, "oneview.local_vars.");
        span_strip_suffix(&value, ",");
        if (span_strip_prefix(&value, "\""))
            span_strip_suffix(&value, "\"");
        if (!in_other_table)
            record(totals, input, label, value);
    }
}

struct run_setup totals_read(struct pool *pool, const char *run, const char *experiment,
                             struct profile *profile)
{
    /* The first to give a figure wins, so the most exact come first. */
    static const struct {
        const char *file;
        void (*read)(struct totals *, struct input *);
        bool is_in_run;
    } sources[] = {
        {"expert_run.csv", read_columns, true},
        {"time.lua", read_assignments, true},
        {"global_metrics.csv", read_rows, true},
        {"global_metrics.lua", read_assignments, true},
        {"local_vars.csv", read_rows, true},
        {"local_vars.txt", read_assignments, false},
        {"shared/global_metrics.lua", read_assignments, false},
    };
    struct totals totals = {.pool = pool, .profile = profile};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const char *path =
            path_find(pool, sources[i].is_in_run ? run : experiment, sources[i].file);
        if (path) {
            struct input *input = input_open(pool, path);
            sources[i].read(&totals, input);
            input_close(input);
        }
    }
    return totals.setup;
}

struct index_page {
    struct reading *reading;
    struct input *input;
    bool compares;
    size_t listed, first_label; /* Some versions count runs from r1. */
};

/* The index lists each run as "r0: NAME". */
static void check_listed_run(struct index_page *page, struct span item)
{
    struct span name = item, label = span_take(&name, ':');
    if (!span_strip_prefix(&label, "r") || !span_all(label, is_digit))
        return;
    if (!page->listed)
        page->first_label = span_is(label, "1");
    const run_list *runs = &page->reading->runs;
    if (page->listed >= runs->count || !span_is(span_trim(name), runs->at[page->listed].label))
        input_fail(page->input,
                   "it lists '%.*s', which is not that run in the functions page beside it; the "
                   "two are from different reports",
                   SPAN_BRIEF(item));
    page->listed++;
}

static struct span value_of_run(const struct index_page *page, struct cells row, size_t run)
{
    struct span value = row.at[1 + run];
    if (!span_strip_prefix(&value, "same as r"))
        return value;
    double other = number_parse(value) - (double)page->first_label;
    return other >= 0 && other < (double)run ? value_of_run(page, row, (size_t)other) : NO_SPAN;
}

static struct span label_of(const char *table, struct span label)
{
    /* The same label in the table of metrics stands for a score. */
    bool is_build = title_is(label, "compilationoptions") && !strcmp(table, "_OV_exp_summary");
    return is_build ? span_of("compilation_flags") : label;
}

static void read_comparing_row(struct index_page *page, struct span label, struct cells row)
{
    const run_list *runs = &page->reading->runs;
    if (span_is(cell_text(row, 1), "r1")) {
        page->first_label = 1;
    } else if (find_label(label)) {
        if (row.count != 1 + runs->count)
            input_fail(page->input, "it has %zu runs, but the functions page beside it has %zu",
                       row.count - 1, runs->count);
        for (size_t run = 0; run < runs->count; run++)
            summary_record(runs->at[run].repeats.at[0], page->input, label,
                           value_of_run(page, row, run));
    }
}

static void on_row(const struct html_row *row, void *context)
{
    struct index_page *page = context;
    if (page->compares && !strcmp(row->table, "li"))
        check_listed_run(page, row->cells.at[0]);
    if (!span_in(span_of(row->table), "_tab_global_metrics _OV_exp_summary"))
        return;
    struct cells cells = row->cells;
    struct span label = label_of(row->table, cells.at[0]);
    /* These labels take two cells. */
    if (title_is(cell_text(cells, 1), "potentialspeedup"))
        cells = (struct cells){cells.at + 1, cells.count - 1};
    if (page->compares) {
        read_comparing_row(page, label, cells);
        return;
    }
    for (size_t i = 0; i + 1 < cells.count; i += 2)
        summary_record(page->reading->runs.at[0].repeats.at[0], page->input,
                       i ? label_of(row->table, cells.at[i]) : label, cells.at[i + 1]);
}

void index_page_describe(struct reading *reading, struct input *input)
{
    struct span title = html_title(html_load(input));
    struct index_page page = {reading, input, span_is(title, "OV - Compare Index"), 0, 0};
    if (page.compares || (reading->runs.count == 1 && span_ends(title, " - Global")))
        html_rows(input, on_row, &page);
}

void index_page_read_repeats(struct reading *reading, struct input *input)
{
    struct span rest = html_load(input);
    static const char *const landmarks[] = {"id=\"total_time_panel\"", "var data = ["};
    for (size_t i = 0; i < COUNT_OF(landmarks); i++) {
        const char *found = span_find(rest, landmarks[i]);
        rest = found ? span_between(found, span_end(rest)) : NO_SPAN;
    }
    rest = span_take(&rest, ']');
    for (const char *found; (found = span_find(rest, "value:"));) {
        rest = span_between(found + strlen("value:"), span_end(rest));
        struct profile *profile = reading->runs.count
                                      ? reading_add_repeat(reading, &VEC_LAST(reading->runs))
                                      : reading_add_run(reading, NO_SPAN);
        summary_record(profile, input, span_of("time"), span_take(&rest, ','));
        profile->traits[TRAIT_TRUNCATED] = true;
    }
    if (!reading->runs.count)
        input_fail(input, "this stability report has no times; give its experiment directory");
}
