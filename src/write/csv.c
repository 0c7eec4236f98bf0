/* Writes the comparison as one flat CSV table, with a record for each row in each run. */
#include "write/output.h"

#include <csv.h>

/*
 * New columns go at the end, so that no column ever changes its position. The metrics that later
 * releases added therefore stand in a second and a third group, which start at these metrics.
 */
#define SECOND_METRICS METRIC_WALL_TIME
#define THIRD_METRICS (METRIC_WALL_TIME + 1)

/* A column often repeats its text, and quoting the text anew makes CSV a fifth slower to write. */
struct quoted_text {
    const char *text;
    struct text quoted;
};

struct csv {
    struct output *out;
    const struct diff *d;
    const struct evidence *e;
    bool is_header; /* In the header, the put_ functions write titles in place of values. */
    struct text line;
    VEC(struct quoted_text) last_texts; /* Every column of texts keeps its latest text, quoted. */
    size_t text_column;
    const char *total_title;
    parameter_list parameters;
    struct balance *balances; /* A run's balance is the part of its total not yet written. */
    double *threads;          /* The runs' numbers of threads are looked up only once. */
};

/* A record is about a row in one run. A remainder or a run's bare total has a NULL row. */
struct record {
    size_t run;
    const struct row *row;
    struct cell own, base;
    const char *counted_as; /* The text report has this cost in the line of this name. */
    struct change cost;
};

/* Ends the field whose value has just been added. In the header, the title is the value. */
static void end_field(struct csv *csv, const char *title)
{
    if (csv->is_header)
        text_append(&csv->line, span_of(title));
    VEC_PUSH(csv->line.pool, csv->line.bytes, ',');
}

static void quote(struct text *quoted, const char *text)
{
    struct span field = text_escape(quoted->pool, span_of(text), ESCAPE_CONTROLS);
    /* A leading apostrophe keeps a spreadsheet from running the text as a formula. */
    char first = span_first(span_trim(field));
    if (first && strchr("=+-@", first))
        field = span_of(pool_printf(quoted->pool, "'%.*s", SPAN_ARGS(field)));
    size_t room = 2 * field.length + 3;
    VEC_RESERVE(quoted->pool, quoted->bytes, room);
    quoted->bytes.count = csv_write(quoted->bytes.at, room, field.at, field.length);
}

static void put_text(struct csv *csv, const char *title, const char *text)
{
    VEC_EXTEND(csv->line.pool, csv->last_texts, csv->text_column + 1);
    struct quoted_text *last = &csv->last_texts.at[csv->text_column++];
    if (text && !csv->is_header) {
        last->quoted.pool = csv->line.pool;
        if (last->text != text)
            quote(&last->quoted, text);
        last->text = text;
        text_append(&csv->line, text_span(&last->quoted));
    }
    end_field(csv, title);
}

/* Programs guess a column's type from its first rows, so only a count may lack a decimal point. */
static void put_number(struct csv *csv, const char *title, double number, bool is_count)
{
    if (isfinite(number) && !csv->is_header) {
        char digits[NUMBER_TEXT_SIZE];
        struct span text = {digits, number_format(digits, number)};
        text_append(&csv->line, text);
        if (!is_count && number == floor(number) && !span_find_char(text, 'e'))
            text_append(&csv->line, span_of(".0"));
    }
    end_field(csv, title);
}

static void put_change(struct csv *csv, const char *title, struct change change, enum metric metric)
{
    put_number(csv, title, change.value, metric_is_count(metric));
    if (csv->is_header)
        text_append(&csv->line, span_of("delta_"));
    put_number(csv, title, change.delta, metric_is_count(metric));
}

static void put_metrics(struct csv *csv, const struct record *record, enum metric first,
                        enum metric end)
{
    for (enum metric metric = first; metric < end; metric++) {
        struct change change = {.value = ABSENT, .delta = ABSENT};
        if (record->own.count && csv->e->basis.has_metric[metric])
            change = cell_change(csv->e, record->row, record->own, record->base, metric);
        put_change(csv, metrics[metric].key, change, metric);
    }
}

static void put_identity(struct csv *csv, const struct record *record)
{
    const struct row *row = record->row;
    struct function about = row ? *row->about : (struct function){.name = record->counted_as};
    bool is_hotspot = row && row->is_hotspot;
    put_text(csv, "function", is_hotspot ? row->within->name : about.name);
    put_text(csv, "module", row ? row_module(row) : NULL);
    put_text(csv, "category", about.category);
    put_text(csv, "source", is_hotspot ? about.name : about.source);
}

static void put_record(struct csv *csv, const struct record *record)
{
    const struct evidence *e = csv->e;
    size_t run = record->run;
    const struct outcome *outcome = &csv->d->ranking.outcomes[run];
    csv->line.bytes.count = csv->text_column = 0;
    put_text(csv, "run", e->plan.runs[run].name);
    put_identity(csv, record);
    put_text(csv, "status", presence_names[record->cost.presence]);
    put_metrics(csv, record, 0, SECOND_METRICS);
    if (record->row && record->row->tests && is_known(record->row->tests[run].p_value))
        text_append(&csv->line, span_of(record->cost.significant ? "true" : "false"));
    end_field(csv, "significant");
    put_text(csv, "baseline", e->plan.runs[baseline_of(e, run)].name);
    put_text(csv, "basis", basis_names[e->basis.kind]);
    put_number(csv, "run_rank", outcome->rank ? (double)outcome->rank : ABSENT, true);
    put_text(csv, "run_verdict", verdict_names[outcome->change.verdict]);
    put_number(csv, csv->total_title, ranked_total(csv->d, run), metric_is_count(e->basis.cost));
    put_number(csv, "run_delta_pct", round_places(outcome->change.delta_pct, 4), false);
    put_metrics(csv, record, SECOND_METRICS, THIRD_METRICS);
    put_change(csv, "cost", record->cost, e->basis.cost);
    put_text(csv, "counted_as", record->counted_as);
    put_number(csv, "run_threads", csv->threads[run], true);
    put_metrics(csv, record, THIRD_METRICS, METRIC_COUNT);
    VEC_EACH (column, csv->parameters)
        put_text(csv, column->value, parameters_get(&e->plan.runs[run].parameters, column->name));
    VEC_LAST(csv->line.bytes) = '\n';
    output_write(csv->out, text_span(&csv->line));
    balance_take(&csv->balances[run], record->cost);
}

static const char *counted_as(const struct table *table, const struct row *row)
{
    if (row->fold == FOLD_WAITING)
        return VEC_LAST(table->remainders).name;
    if (row->fold != FOLD_NONE)
        return runtime_name(row->fold);
    return table->kernel && row_is_kernel(row) ? table->kernel->name : row->label;
}

static void put_cell(struct csv *csv, const struct row *row, size_t run)
{
    const struct evidence *e = csv->e;
    struct cell own = cell_at(e, row, run), base = cell_at(e, row, baseline_of(e, run));
    struct change cost = cell_change(e, row, own, base, e->basis.cost);
    /* One thread's waiting overlaps another's work, so its cost is left to the remainder. */
    if (row->fold == FOLD_WAITING)
        cost.value = cost.delta = ABSENT;
    if (own.count || (cost.presence == PRESENT_GONE && is_compared(e, run)))
        put_record(csv,
                   &(struct record){run, row, own, base, counted_as(csv->d->table, row), cost});
}

/* A run that lacks the row gets a "gone" record, which is possible only if a baseline has it. */
static void put_row(struct csv *csv, const struct row *row)
{
    const struct evidence *e = csv->e;
    bool is_in_baseline = false;
    for (struct cell cell = {0}; cell_next(e, row, &cell);)
        is_in_baseline |= e->plan.entries[cell_run(e, cell)].is_baseline;
    for (size_t run = 0; is_in_baseline && run < e->plan.count; run++)
        put_cell(csv, row, run);
    for (struct cell cell = {0}; !is_in_baseline && cell_next(e, row, &cell);)
        put_cell(csv, row, cell_run(e, cell));
}

static void put_remainder(struct csv *csv, size_t run, const char *name, struct change cost)
{
    if (!is_compared(csv->e, run))
        cost.delta = ABSENT;
    if (or_zero(cost.value) != 0 || or_zero(cost.delta) != 0)
        put_record(csv, &(struct record){.run = run, .counted_as = name, .cost = cost});
}

void write_csv(struct output *out, const comparison *c)
{
    struct pool *pool = out->pool;
    const struct evidence *e = c->diff.evidence;
    enum metric cost = e->basis.cost;
    struct csv csv = {.out = out,
                      .d = &c->diff,
                      .e = e,
                      .is_header = true,
                      .line.pool = pool,
                      .total_title = pool_printf(pool, "run_total_%s",
                                                 metric_is_count(cost) ? metrics[cost].key : "s"),
                      .parameters = parameter_titles(pool, &e->plan),
                      .balances = POOL_ARRAY(pool, struct balance, e->plan.count),
                      .threads = POOL_ARRAY(pool, double, e->plan.count)};
    put_record(&csv, &(struct record){0});
    csv.is_header = false;
    for (size_t run = 0; run < e->plan.count; run++) {
        csv.balances[run] = balance_open(e, run);
        csv.threads[run] = run_figure(&e->plan.runs[run], FIGURE_THREADS);
    }
    VEC_EACH (row, c->shown.chosen)
        put_row(&csv, *row);
    const struct remainder *first = &c->diff.table->remainders.at[0];
    for (size_t run = 0; run < e->plan.count; run++) {
        /* A run that has a total and no rows, as from a QaaS CSV, still gets one record. */
        if (!e->plan.runs[run].repeats.at[0]->symbols.count) {
            put_record(&csv,
                       &(struct record){.run = run, .cost = balance_left(&csv.balances[run])});
        } else if (c->shown.has_all_rows) {
            if (first->kind == REMAINDER_OUTSIDE)
                put_remainder(&csv, run, first->name,
                              term_change(e, (struct term){.sum = first}, run, cost));
            put_remainder(&csv, run, rest_name(&c->diff), balance_left(&csv.balances[run]));
        }
    }
}
