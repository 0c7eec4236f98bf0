/* Reads the labelled values that describe a whole run, from an experiment's files or index.html. */
#include "read/maqao/maqao.h"

static const char *const figure_labels[FIGURE_COUNT] = {
    [FIGURE_WALL_TIME] = "totaltimes time applicationtime",
    [FIGURE_PROFILED_TIME] = "profiledtimes maxthreadactivetimes profiledtime",
    [FIGURE_THREADS] = "numberofthreadsobserved nbthreads",
    [FIGURE_PROCESSES] = "numberofprocessesobserved numberprocesses nbprocesses",
    [FIGURE_ACTIVITY] = "activityratio",
    [FIGURE_FLAGS_SCORE] = "compilationoptionsscore compilationoptions",
    [FIGURE_ARRAY_ACCESS] = "arrayaccessefficiency",
    [FIGURE_SPEEDUP_IF_VECTORIZED] = "fullyvectorised speedupiffullyvectorised",
};

static const char *const fact_labels[FACT_COUNT] = {
    [FACT_HOST] = "machine hostname",
    [FACT_PROCESSOR] = "modelname cpuimodelname",
    [FACT_FLAGS] = "compilationflags",
};

/*
 * Records the compiler and flags of the hottest module. The text has a line such as "+ MODULE:
 * COMPILER -flag" for each module, the hottest first.
 */
static void record_build(struct profile *profile, struct span lines)
{
    struct span text =
        span_find(lines, "\\n") ? span_take_until(&lines, "\\n") : span_take(&lines, '\n');
    const char *colon = span_find(text, ": "), *flag = span_find(text, " -");
    if (!flag)
        return;
    struct span compiler = span_between(colon && colon < flag ? colon + 1 : text.at, flag);
    struct span flags = span_between(flag, span_end(text));
    if (span_starts(span_trim(compiler), "N/A"))
        return;
    /* flang quotes its command line. */
    if (span_find_char(compiler, '\'')) {
        compiler = span_take(&compiler, '\'');
        flags = span_take(&flags, '\'');
    }
    profile_set_fact(profile, FACT_COMPILER, compiler);
    profile_set_fact(profile, FACT_FLAGS, flags);
}

static void record_figure(struct profile *profile, const struct input *input, size_t figure,
                          struct span value)
{
    struct number_style style = {0};
    double *figures = profile->figures;
    if (figure == FIGURE_WALL_TIME || figure == FIGURE_PROFILED_TIME) {
        figures[figure] = field_number(input, &style, value, false);
        figures[figure == FIGURE_WALL_TIME ? FIGURE_WALL_ROUNDING : FIGURE_PROFILED_ROUNDING] =
            number_style_rounding(&style);
    } else if (figure == FIGURE_THREADS || figure == FIGURE_PROCESSES) {
        figures[figure] = field_number(input, &style, value, true);
    } else {
        /* MAQAO writes advice or "nan" for a score that it lacks, so text is no error here. */
        figures[figure] = round_places(number_parse(value), 2);
    }
}

/* Records one value, unless its label is of no interest or the profile has that value already. */
static void record_value(struct profile *profile, const struct input *input, struct span label,
                         struct span value)
{
    if (field_is_absent(value) || span_is_like(value, "Not Available"))
        return;
    size_t figure = title_index(label, figure_labels, FIGURE_COUNT);
    enum fact fact = (enum fact)title_index(label, fact_labels, FACT_COUNT);
    if (figure < FIGURE_COUNT && !is_known(profile->figures[figure]))
        record_figure(profile, input, figure, value);
    else if (fact == FACT_FLAGS && !profile->facts[fact])
        record_build(profile, value);
    else if (fact < FACT_COUNT && !profile->facts[fact])
        profile_set_fact(profile, fact, value);
}

struct summary {
    struct pool *pool;
    struct input *input;
    struct profile *profile;
    struct run_setup setup;
};

static bool is_default_name(struct span name)
{
    return !name.length || (span_strip_prefix(&name, "run_") && span_all(name, is_digit));
}

static void record(struct summary *summary, struct span label, struct span value)
{
    if (span_is(label, "last_html_path"))
        summary->setup.is_repeat |= span_ends(value, "_stability_one_html");
    else if (span_is(label, "__name") && !is_default_name(value))
        summary->setup.name = span_copy(summary->pool, value).at;
    else if (span_is(label, "universal_timestamp"))
        profile_set_date(summary->profile, number_parse(value));
    else
        record_value(summary->profile, summary->input, label, value);
}

/* Reads a file that has a row of labels over a row of values. */
static void read_columns(struct summary *summary)
{
    struct sheet sheet = sheet_open(summary->input, "time");
    if (!sheet_next_row(&sheet) || sheet.row.count + 1 < sheet.header.count)
        input_fail(summary->input, "the row of times is cut short");
    for (size_t i = 0; i < sheet.header.count; i++)
        record(summary, sheet.header.at[i], field_at(sheet.row, i));
}

/* Reads a file that has a row for each label. */
static void read_rows(struct summary *summary)
{
    struct sheet sheet = sheet_open(summary->input, "value");
    sheet.is_multiline = true;
    while (sheet_next_row(&sheet))
        record(summary, sheet.row.at[0], sheet_text(&sheet, "value"));
}

/* Reads a file that has lines of Lua, such as some.name = "value". */
static void read_assignments(struct summary *summary)
{
    /* Lua tables of help texts and of colours reuse the metrics' labels, so they are skipped. */
    bool in_other_table = false;
    for (struct span line; input_line(summary->input, &line);) {
        struct span label = span_trim(span_take(&line, '=')), value = span_trim(line);
        if (span_is(value, "{"))
            in_other_table = !span_ends(label, "metrics");
        span_strip_prefix(&label, "oneview.local_vars.");
        span_strip_suffix(&value, ",");
        if (span_strip_prefix(&value, "\""))
            span_strip_suffix(&value, "\"");
        if (!in_other_table)
            record(summary, label, value);
    }
}

struct run_setup summary_read(struct pool *pool, const char *run, const char *experiment,
                              struct profile *profile)
{
    /* The first file that gives a figure wins, so the files with the most digits come first. */
    const struct {
        const char *directory, *name;
        void (*read)(struct summary *summary);
    } files[] = {
        {run, "expert_run.csv", read_columns},
        {run, "time.lua", read_assignments},
        {run, "global_metrics.csv", read_rows},
        {run, "global_metrics.lua", read_assignments},
        {run, "local_vars.csv", read_rows},
        {experiment, "local_vars.txt", read_assignments},
        {experiment, "shared/global_metrics.lua", read_assignments},
    };
    struct summary summary = {.pool = pool, .profile = profile};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if ((summary.input = input_open_in(pool, files[i].directory, files[i].name))) {
            files[i].read(&summary);
            input_close(summary.input);
        }
    }
    return summary.setup;
}

struct index_page {
    const run_list *runs;
    struct input *input;
    bool compares;
    size_t listed_runs;
    bool counts_from_one; /* The page calls its runs r0, r1 and so on, but in 2.15 starts at r1. */
};

/* The index of a comparison lists each run as "r0: NAME". */
static void check_listed_run(struct index_page *page, struct span item)
{
    struct span name = item, label = span_take(&name, ':');
    if (!span_strip_prefix(&label, "r") || !span_all(label, is_digit))
        return;
    size_t run = page->listed_runs++;
    page->counts_from_one |= !run && span_is(label, "1");
    if (run >= page->runs->count || !span_is(span_trim(name), page->runs->at[run].label))
        input_fail(page->input,
                   "it lists '%.*s', which is not that run in the functions page beside it; the "
                   "two are from different reports",
                   SPAN_BRIEF(item));
}

/* A value that an earlier run has too reads "same as r0". */
static struct span value_of_run(const struct index_page *page, struct sheet_row row, size_t run)
{
    struct span value = row.at[1 + run];
    if (!span_strip_prefix(&value, "same as r"))
        return value;
    double other = number_parse(value) - page->counts_from_one;
    return other >= 0 && other < (double)run ? value_of_run(page, row, (size_t)other) : NO_SPAN;
}

/*
 * In index.html, "Compilation Options" labels the compiler's flags in the experiment's summary, but
 * a score in the table of global metrics.
 */
static struct span label_of(const struct html_row *row, struct span label)
{
    bool is_flags = title_is(label, "compilationoptions") && span_is(row->table, "_OV_exp_summary");
    return is_flags ? span_of("compilation_flags") : label;
}

static void read_comparing_row(struct index_page *page, struct span label, struct sheet_row row)
{
    page->counts_from_one |= span_is(field_at(row, 1), "r1");
    if (title_index(label, figure_labels, FIGURE_COUNT) < FIGURE_COUNT ||
        title_index(label, fact_labels, FACT_COUNT) < FACT_COUNT) {
        if (row.count != 1 + page->runs->count)
            input_fail(page->input, "it has %zu runs, but the functions page beside it has %zu",
                       row.count - 1, page->runs->count);
        for (size_t run = 0; run < page->runs->count; run++)
            record_value(page->runs->at[run].repeats.at[0], page->input, label,
                         value_of_run(page, row, run));
    }
}

static void on_row(const struct html_row *row, void *context)
{
    struct index_page *page = context;
    struct sheet_row fields = row->fields;
    if (page->compares && span_is(row->table, "li"))
        check_listed_run(page, fields.at[0]);
    if (!span_in(row->table, "_tab_global_metrics _OV_exp_summary"))
        return;
    struct span label = label_of(row, fields.at[0]);
    /* Some rows have the words "Potential Speedup" in a field between label and values. */
    if (title_is(field_at(fields, 1), "potentialspeedup"))
        fields = (struct sheet_row){fields.at + 1, fields.count - 1};
    if (page->compares) {
        read_comparing_row(page, label, fields);
        return;
    }
    /* The index of a single run may have several pairs of a label and a value in one row. */
    for (size_t i = 0; i + 1 < fields.count; i += 2)
        record_value(page->runs->at[0].repeats.at[0], page->input,
                     i ? label_of(row, fields.at[i]) : label, fields.at[i + 1]);
}

void index_page_describe(struct reading *reading, struct input *input)
{
    struct span title = html_title(html_load(input));
    struct index_page page = {&reading->runs, input,
                              .compares = span_is(title, "OV - Compare Index")};
    if (page.compares || (reading->runs.count == 1 && span_ends(title, " - Global")))
        html_rows(input, on_row, &page);
}

/* The times are only in the script of a chart: var data = [{value:10.38,offset:0},...]. */
void index_page_read_repeats(struct reading *reading, struct input *input)
{
    struct span rest = span_after(html_load(input), "id=\"total_time_panel\"");
    rest = span_after(rest, "var data = [");
    for (rest = span_take(&rest, ']'); (rest = span_after(rest, "value:")).length;) {
        struct profile *profile = reading->runs.count
                                      ? reading_add_repeat(reading, &VEC_LAST(reading->runs))
                                      : reading_add_run(reading, NO_SPAN);
        record_value(profile, input, span_of("time"), span_take(&rest, ','));
        profile->traits[TRAIT_TRUNCATED] = true;
    }
    if (!reading->runs.count)
        input_fail(input, "this stability report has no times; give its experiment directory");
}
