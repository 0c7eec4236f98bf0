/* Writes the comparison as one flat CSV table, with a record for each row in each run. */
#include "write/output.h"

#include <csv.h>

/*
 * A column never changes its position between releases, so new columns go at the end. The metrics'
 * columns therefore stand in three groups, with other columns between them. The macros name the
 * first metric of the second group and of the third.
 */
#define SECOND_METRICS METRIC_WALL_TIME
#define THIRD_METRICS (METRIC_WALL_TIME + 1)

/* Fields that all records of a run share are formatted once, which saves a fifth of the time. */
struct run_fields {
    struct text name, verdict, threads, parameters;
    /* The run's total, less the costs of its records so far, is kept here for its last record. */
    struct balance unwritten;
};

struct csv {
    struct output *out;
    const struct diff *d;
    const struct evidence *e;
    bool is_header;   /* In the header, the put_ functions write titles in place of values. */
    struct text line; /* The put_ functions append a field and its comma to this text. */
    parameter_list parameters;
    struct run_fields *runs;
    struct text identity, counted_as; /* All records of the current row share these fields. */
};

/* Ends the field whose value has just been added, or writes the title if the line is the header. */
static void end_field(struct csv *csv, const char *title)
{
    if (csv->is_header)
        text_append(&csv->line, span_of(title));
    VEC_PUSH(csv->line.pool, csv->line.bytes, ',');
}

static void put_text(struct csv *csv, const char *title, const char *text)
{
    struct text *line = &csv->line;
    if (text && !csv->is_header) {
        struct span field = text_escape(line->pool, span_of(text), ESCAPE_CONTROLS);
        /* A leading apostrophe keeps a spreadsheet from running the text as a formula. */
        char first = span_first(span_trim(field));
        if (first && strchr("=+-@", first))
            field = span_of(pool_printf(line->pool, "'%.*s", SPAN_ARGS(field)));
        size_t room = 2 * field.length + 2;
        VEC_RESERVE(line->pool, line->bytes, line->bytes.count + room);
        line->bytes.count +=
            csv_write(line->bytes.at + line->bytes.count, room, field.at, field.length);
    }
    end_field(csv, title);
}

/*
 * A whole number is written as 3.0 unless it is a count, since programs that guess a column's type
 * from its first rows would otherwise take the column for integers.
 */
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

/* Moves the fields that have been put so far out of the line, so that records can repeat them. */
static void set_aside(struct csv *csv, struct text *fields)
{
    fields->pool = csv->line.pool;
    fields->bytes.count = 0;
    text_append(fields, text_span(&csv->line));
    csv->line.bytes.count = 0;
}

static void start_run(struct csv *csv, size_t run)
{
    const struct evidence *e = csv->e;
    const struct outcome *outcome = &csv->d->ranking.outcomes[run];
    struct run_fields *fields = &csv->runs[run];
    bool is_count = metric_is_count(e->basis.cost);
    const char *total_title =
        pool_printf(csv->line.pool, "run_total_%s", is_count ? metrics[e->basis.cost].key : "s");
    put_text(csv, "run", e->plan.runs[run].name);
    set_aside(csv, &fields->name);
    put_text(csv, "baseline", e->plan.runs[baseline_of(e, run)].name);
    put_text(csv, "basis", basis_names[e->basis.kind]);
    put_number(csv, "run_rank", outcome->rank ? (double)outcome->rank : ABSENT, true);
    put_text(csv, "run_verdict", verdict_names[outcome->change.verdict]);
    put_number(csv, total_title, ranked_total(csv->d, run), is_count);
    put_number(csv, "run_delta_pct", round_places(outcome->change.delta_pct, 4), false);
    set_aside(csv, &fields->verdict);
    put_number(csv, "run_threads", run_figure(&e->plan.runs[run], FIGURE_THREADS), true);
    set_aside(csv, &fields->threads);
    VEC_EACH (column, csv->parameters)
        put_text(csv, column->value, parameters_get(&e->plan.runs[run].parameters, column->name));
    set_aside(csv, &fields->parameters);
    fields->unwritten = balance_open(e, run);
}

/*
 * `row` is NULL for a remainder. `counted_as` names the line of the text report that includes the
 * row's cost, such as "OpenMP runtime".
 */
static void start_row(struct csv *csv, const struct row *row, const char *counted_as)
{
    struct function about = row ? *row->about : (struct function){.name = counted_as};
    bool is_hotspot = row && row->is_hotspot;
    put_text(csv, "function", is_hotspot ? row->within->name : about.name);
    put_text(csv, "module", row ? row_module(row) : NULL);
    put_text(csv, "category", about.category);
    put_text(csv, "source", is_hotspot ? about.name : about.source);
    set_aside(csv, &csv->identity);
    put_text(csv, "counted_as", counted_as);
    set_aside(csv, &csv->counted_as);
}

/* A record is one line of the file. A remainder's record has only a run and a cost. */
struct record {
    size_t run;
    struct change cost;
    const struct row *row;
    struct cell own, base;
};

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

static void put_record(struct csv *csv, const struct record *record)
{
    struct run_fields *run = &csv->runs[record->run];
    struct text *line = &csv->line;
    text_append(line, text_span(&run->name));
    text_append(line, text_span(&csv->identity));
    put_text(csv, "status", presence_names[record->cost.presence]);
    put_metrics(csv, record, 0, SECOND_METRICS);
    if (record->row && record->row->tests && is_known(record->row->tests[record->run].p_value))
        text_append(line, span_of(record->cost.significant ? "true" : "false"));
    end_field(csv, "significant");
    text_append(line, text_span(&run->verdict));
    put_metrics(csv, record, SECOND_METRICS, THIRD_METRICS);
    put_change(csv, "cost", record->cost, csv->e->basis.cost);
    text_append(line, text_span(&csv->counted_as));
    text_append(line, text_span(&run->threads));
    put_metrics(csv, record, THIRD_METRICS, METRIC_COUNT);
    text_append(line, text_span(&run->parameters));
    VEC_LAST(line->bytes) = '\n';
    output_write(csv->out, text_span(line));
    line->bytes.count = 0;
    balance_take(&run->unwritten, record->cost);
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
    /*
     * Where costs are the slowest thread's times, the other threads' waiting overlaps them. A
     * waiting function therefore gets no cost, so that a run's records add up to its total.
     */
    if (row->fold == FOLD_WAITING)
        cost.value = cost.delta = ABSENT;
    if (own.count || (cost.presence == PRESENT_GONE && is_compared(e, run)))
        put_record(csv, &(struct record){run, cost, row, own, base});
}

/*
 * If a baseline has the row, all runs are visited, since a run that lacks the row gets a "gone"
 * record. Otherwise it is enough to visit the runs that have the row.
 */
static void put_row(struct csv *csv, const struct row *row)
{
    const struct evidence *e = csv->e;
    start_row(csv, row, counted_as(csv->d->table, row));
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
    start_row(csv, NULL, name);
    if (or_zero(cost.value) != 0 || or_zero(cost.delta) != 0)
        put_record(csv, &(struct record){.run = run, .cost = cost});
}

void write_csv(struct output *out, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct csv csv = {.out = out,
                      .d = &c->diff,
                      .e = e,
                      .is_header = true,
                      .line.pool = out->pool,
                      .parameters = parameter_titles(out->pool, &e->plan),
                      .runs = POOL_ARRAY(out->pool, struct run_fields, e->plan.count)};
    start_run(&csv, 0);
    start_row(&csv, NULL, NULL);
    put_record(&csv, &(struct record){0});
    csv.is_header = false;
    for (size_t run = 0; run < e->plan.count; run++)
        start_run(&csv, run);
    VEC_EACH (row, c->shown.chosen)
        put_row(&csv, *row);
    const struct remainder *first = &c->diff.table->remainders.at[0];
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct balance *unwritten = &csv.runs[run].unwritten;
        /* A run that has a total and no rows, as from a QaaS CSV, still gets one record. */
        if (!e->plan.runs[run].repeats.at[0]->symbols.count) {
            start_row(&csv, NULL, NULL);
            put_record(&csv, &(struct record){.run = run, .cost = balance_left(unwritten)});
        } else if (c->shown.has_all_rows) {
            if (first->kind == REMAINDER_OUTSIDE)
                put_remainder(&csv, run, first->name,
                              term_change(e, (struct term){.sum = first}, run, e->basis.cost));
            put_remainder(&csv, run, rest_name(&c->diff), balance_left(unwritten));
        }
    }
}
