#include "read/maqao/totals.h"

#include "io/paths.h"
#include "read/maqao/summary.h"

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

/* A row of labels over a row of values. */
static void read_columns(struct totals *totals, struct input *input)
{
    struct sheet *sheet = sheet_open(input, ';', false);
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

/* A row per metric. */
static void read_rows(struct totals *totals, struct input *input)
{
    struct sheet *sheet = sheet_open(input, ';', true);
    size_t value = cells_find(sheet_header(sheet, "value"), "value");
    for (struct cells row; sheet_row(sheet, &row);)
        record(totals, input, cell_text(row, 0), cell_text(row, value));
}

/* Lines of Lua: some.name = "value" */
static void read_assignments(struct totals *totals, struct input *input)
{
    bool in_other_table = false; /* help and colors repeat the names of the metrics */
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
