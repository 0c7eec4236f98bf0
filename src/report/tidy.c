#include "report/tidy.h"

#include "compare/table.h"

/*
 * New fields go at the end, so that none ever changes its position. The second and third groups of
 * metrics, which later releases added, start at these.
 */
#define SECOND_METRICS METRIC_WALL_TIME
#define THIRD_METRICS (METRIC_WALL_TIME + 1)

static void add_metric_names(struct text *text, enum metric first, enum metric end)
{
    for (enum metric metric = first; metric < end; metric++)
        text_printf(text, ",%s,delta_%s", metrics[metric].key, metrics[metric].key);
}

parameter_columns tidy_parameters(struct pool *pool, const comparison *c)
{
    const struct plan *plan = &c->diff.evidence->plan;
    parameter_columns columns = {0};
    struct map names = {0}, titles = {0};
    for (size_t run = 0; run < plan->count; run++) {
        VEC_EACH (parameter, plan->runs[run].parameters) {
            if (!map_add(pool, &names, key_string(parameter->name)))
                continue;
            char *title = pool_printf(pool, "parameter_%s", parameter->name);
            for (char *letter = title; *letter; letter++)
                *letter = (char)(is_word(*letter) ? *letter : '_');
            VEC_PUSH(pool, columns,
                     (struct parameter_column){parameter->name,
                                               map_unique_name(pool, &titles, title, "_")});
        }
    }
    return columns;
}

const char *tidy_header(struct pool *pool, const comparison *c)
{
    const struct basis *basis = &c->diff.evidence->basis;
    struct text text = {.pool = pool};
    text_printf(&text, "run,function,module,category,source,status");
    add_metric_names(&text, 0, SECOND_METRICS);
    text_printf(&text,
                ",significant,baseline,basis,run_rank,run_verdict,run_total_%s,run_delta_pct",
                metric_is_count(basis->cost) ? metrics[basis->cost].key : "s");
    add_metric_names(&text, SECOND_METRICS, THIRD_METRICS);
    text_printf(&text, ",cost,delta_cost,counted_as,run_threads");
    add_metric_names(&text, THIRD_METRICS, METRIC_COUNT);
    parameter_columns parameters = tidy_parameters(pool, c);
    VEC_EACH (column, parameters)
        text_printf(&text, ",%s", column->title);
    return text_string(&text);
}

struct tidier {
    struct pool *pool;
    const comparison *c;
    record_visitor *visit;
    void *context;
    field_list fields;
    parameter_columns parameters;
    struct balance *balances; /* There is one for each run. */
    double *threads;          /* There is one for each run. */
};

/* One row, sum or bare total in one run. */
struct subject {
    size_t run;
    const struct row *row;
    struct cell own, base;
    const char *counted_as; /* The report's table counts it in the line of this name. */
    struct change cost;     /* This is its part of the run's total. */
};

static const struct change nothing = {PRESENT_IN_NEITHER, ABSENT, ABSENT, ABSENT, false};

static void add_text(struct tidier *tidier, const char *text)
{
    VEC_PUSH(tidier->pool, tidier->fields, (struct field){FIELD_TEXT, text, ABSENT});
}

static void add_number(struct tidier *tidier, double number, bool is_count)
{
    VEC_PUSH(tidier->pool, tidier->fields,
             (struct field){is_count ? FIELD_COUNT : FIELD_MEASURE, NULL, number});
}

static void add_change(struct tidier *tidier, struct change change, enum metric metric)
{
    add_number(tidier, change.value, metric_is_count(metric));
    add_number(tidier, change.delta, metric_is_count(metric));
}

static void add_metrics(struct tidier *tidier, const struct subject *subject, enum metric first,
                        enum metric end)
{
    const struct evidence *e = tidier->c->diff.evidence;
    for (enum metric metric = first; metric < end; metric++)
        add_change(tidier,
                   subject->own.count && e->basis.has_metric[metric]
                       ? cell_change(e, subject->row, subject->own, subject->base, metric)
                       : nothing,
                   metric);
}

static void add_identity(struct tidier *tidier, const struct subject *subject)
{
    const struct row *row = subject->row;
    if (!row) {
        add_text(tidier, subject->counted_as);
        for (size_t i = 0; i < 3; i++)
            add_text(tidier, NULL);
        return;
    }
    add_text(tidier, row->is_hotspot ? row->within->name : row->about->name);
    add_text(tidier, row_module(row));
    add_text(tidier, row->about->category);
    add_text(tidier, row->is_hotspot ? row->about->name : row->about->source);
}

static void visit_subject(struct tidier *tidier, const struct subject *subject)
{
    const struct evidence *e = tidier->c->diff.evidence;
    const struct outcome *outcome = &tidier->c->diff.ranking.outcomes[subject->run];
    const struct row *row = subject->row;
    tidier->fields.count = 0;
    add_text(tidier, outcome->name);
    add_identity(tidier, subject);
    add_text(tidier, presence_names[subject->cost.presence]);
    add_metrics(tidier, subject, 0, SECOND_METRICS);
    add_text(tidier, NULL);
    if (row && row->tests && is_known(row->tests[subject->run].p_value))
        VEC_LAST(tidier->fields) =
            (struct field){FIELD_TRUTH, subject->cost.significant ? "true" : "false", ABSENT};
    add_text(tidier, e->plan.runs[baseline_of(e, subject->run)].name);
    add_text(tidier, basis_names[e->basis.kind]);
    add_number(tidier, outcome->rank ? (double)outcome->rank : ABSENT, true);
    add_text(tidier, verdict_names[outcome->change.verdict]);
    add_number(tidier, ranked_total(&tidier->c->diff, subject->run),
               metric_is_count(e->basis.cost));
    add_number(tidier, round_places(outcome->change.delta_pct, 4), false);
    add_metrics(tidier, subject, SECOND_METRICS, THIRD_METRICS);
    add_change(tidier, subject->cost, e->basis.cost);
    add_text(tidier, subject->counted_as);
    add_number(tidier, tidier->threads[subject->run], true);
    add_metrics(tidier, subject, THIRD_METRICS, METRIC_COUNT);
    VEC_EACH (column, tidier->parameters)
        add_text(tidier, parameters_get(&outcome->run->parameters, column->name));
    balance_take(&tidier->balances[subject->run], subject->cost);
    tidier->visit(&tidier->fields, tidier->context);
}

static const char *line_name(const struct diff *d, const struct row *row)
{
    if (row->fold == FOLD_WAITING)
        return VEC_LAST(d->table->remainders).name;
    if (row->fold != FOLD_NONE)
        return runtime_name(row->fold);
    return d->table->kernel && row_is_kernel(row) ? d->table->kernel->name : row->label;
}

static void visit_cell(struct tidier *tidier, const struct row *row, size_t run)
{
    const struct evidence *e = tidier->c->diff.evidence;
    struct subject subject = {run,
                              row,
                              cell_at(e, row, run),
                              cell_at(e, row, baseline_of(e, run)),
                              line_name(&tidier->c->diff, row),
                              nothing};
    subject.cost = cell_change(e, row, subject.own, subject.base, e->basis.cost);
    /* The slowest threads' waiting overlaps their work, so the remainder holds it. */
    if (row->fold == FOLD_WAITING)
        subject.cost.value = subject.cost.delta = ABSENT;
    if (subject.own.count || (subject.cost.presence == PRESENT_GONE && is_compared(e, run)))
        visit_subject(tidier, &subject);
}

/* Only a row that a baseline has can be gone, so the others skip the runs that lack them. */
static void visit_row(struct tidier *tidier, const struct row *row)
{
    const struct evidence *e = tidier->c->diff.evidence;
    bool is_in_baseline = false;
    for (struct cell cell = {0}; cell_next(e, row, &cell);)
        is_in_baseline |= e->plan.entries[cell_run(e, cell)].is_baseline;
    for (size_t run = 0; is_in_baseline && run < e->plan.count; run++)
        visit_cell(tidier, row, run);
    for (struct cell cell = {0}; !is_in_baseline && cell_next(e, row, &cell);)
        visit_cell(tidier, row, cell_run(e, cell));
}

static void visit_sum(struct tidier *tidier, size_t run, const char *name, struct change cost)
{
    cost.delta = is_compared(tidier->c->diff.evidence, run) ? cost.delta : ABSENT;
    if (or_zero(cost.value) != 0 || or_zero(cost.delta) != 0)
        visit_subject(tidier, &(struct subject){.run = run, .counted_as = name, .cost = cost});
}

static void visit_remainders(struct tidier *tidier, size_t run)
{
    const struct diff *d = &tidier->c->diff;
    const struct remainder *first = &d->table->remainders.at[0];
    if (first->kind == REMAINDER_OUTSIDE)
        visit_sum(
            tidier, run, first->name,
            term_change(d->evidence, (struct term){.sum = first}, run, d->evidence->basis.cost));
    visit_sum(tidier, run, rest_name(d), balance_left(&tidier->balances[run]));
}

void tidy_visit(struct pool *pool, const comparison *c, record_visitor *visit, void *context)
{
    const struct evidence *e = c->diff.evidence;
    struct tidier tidier = {.pool = pool,
                            .c = c,
                            .visit = visit,
                            .context = context,
                            .parameters = tidy_parameters(pool, c),
                            .balances = POOL_ARRAY(pool, struct balance, e->plan.count),
                            .threads = POOL_ARRAY(pool, double, e->plan.count)};
    for (size_t run = 0; run < e->plan.count; run++) {
        tidier.balances[run] = balance_open(e, run);
        tidier.threads[run] = run_figure(&e->plan.runs[run], FIGURE_THREADS);
    }
    VEC_EACH (row, c->shown.chosen)
        visit_row(&tidier, *row);
    for (size_t run = 0; run < e->plan.count; run++) {
        /* A run with a total alone, as from a QaaS CSV, still has its record. */
        if (!e->plan.runs[run].repeats.at[0]->symbols.count)
            visit_subject(&tidier, &(struct subject){.run = run,
                                                     .cost = balance_left(&tidier.balances[run])});
        else if (c->shown.chosen.count == c->diff.table->rows.count)
            visit_remainders(&tidier, run);
    }
}
