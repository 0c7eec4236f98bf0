/*
 * Writes Prometheus's text format. The output is valid both as version 0.0.4 and as OpenMetrics
 * 1.0.
 */
#include "write/dashboards.h"
#include "write/output.h"

struct writer {
    struct output *out;
    const comparison *c;
    const struct evidence *e;
    struct dashboard_names names;
    parameter_list parameters;
    const char *family; /* A family is Prometheus's term for all gauges with one metric name. */
    const char *help;   /* The family's help text is set to NULL once it has been written. */
};

static void put_label(struct output *out, char before, const char *name, const char *value)
{
    static escape_table escapes = {['\\'] = "\\\\", ['"'] = "\\\""};
    if (!value)
        return;
    output_printf(out, "%c%s=\"", before, name);
    output_escaped(out, value, escapes);
    output_text(out, "\"");
}

/*
 * Writes one value of the current family. Its labels are the run, `label`, the event unless that is
 * NULL, and the run's parameters.
 */
static void put_gauge(struct writer *w, size_t run, struct parameter label, const char *event,
                      double value)
{
    struct output *out = w->out;
    if (!isfinite(value))
        return;
    if (w->help)
        output_printf(out, "# HELP %s %s\n# TYPE %s gauge\n", w->family, w->help, w->family);
    w->help = NULL;
    output_text(out, w->family);
    put_label(out, '{', "run", w->names.runs.at[run]);
    put_label(out, ',', label.name, label.value);
    put_label(out, ',', "event", event);
    VEC_EACH (title, w->parameters) {
        const char *text = parameters_get(&w->e->plan.runs[run].parameters, title->name);
        put_label(out, ',', title->value, text ? dashboard_short_name(out->pool, text) : NULL);
    }
    char digits[NUMBER_TEXT_SIZE];
    number_format(digits, value);
    output_printf(out, "} %s\n", digits);
}

static void put_run_gauges(struct writer *w)
{
    const struct evidence *e = w->e;
    const struct outcome *outcomes = w->c->diff.ranking.outcomes;
    w->family = metric_is_count(e->basis.cost) ? "ovdiff_run_events" : "ovdiff_run_seconds";
    w->help = "The total of a run, by which it is ranked.";
    for (size_t run = 0; run < e->plan.count && is_ranked(e); run++)
        put_gauge(w, run, (struct parameter){"measure", e->basis.measure}, NULL,
                  e->totals[run].value);

    w->family = "ovdiff_run_change_percent";
    w->help = "The change in total against the baseline.";
    for (size_t run = 0; run < e->plan.count; run++)
        put_gauge(w, run, (struct parameter){"baseline", w->names.runs.at[baseline_of(e, run)]},
                  NULL, round_places(outcomes[run].change.delta_pct, 4));

    w->family = "ovdiff_run_verdict";
    w->help = "1 for the verdict that a run has, and 0 for the others.";
    for (size_t run = 0; run < e->plan.count; run++) {
        enum verdict own = outcomes[run].change.verdict;
        for (enum verdict kind = VERDICT_FASTER; own >= VERDICT_FASTER && kind <= VERDICT_UNCLEAR;
             kind++)
            put_gauge(w, run, (struct parameter){"verdict", verdict_names[kind]}, NULL,
                      own == kind);
    }
}

/* Prometheus wants units spelt out, so the key max_time_s ends in "max_time_seconds". */
static const char *function_family(struct pool *pool, enum metric metric)
{
    struct span key = span_of(metrics[metric].key);
    const char *unit = "";
    if (metric == METRIC_TIME)
        return "ovdiff_function_seconds";
    if (span_strip_suffix(&key, "_s"))
        unit = "_seconds";
    else if (span_strip_suffix(&key, "_pct"))
        unit = "_percent";
    return pool_printf(pool, "ovdiff_function_%.*s%s", SPAN_ARGS(key), unit);
}

static void put_function_gauges(struct writer *w, enum metric metric)
{
    const struct evidence *e = w->e;
    w->family = function_family(w->out->pool, metric);
    w->help = pool_printf(w->out->pool, "%s of a function.", metrics[metric].title);
    for (size_t run = 0; run < e->plan.count; run++) {
        const char *event =
            metric_is_count(metric) ? run_fact(&e->plan.runs[run], FACT_EVENT) : NULL;
        for (size_t i = 0; !e->plan.entries[run].failed && i < w->names.functions.count; i++)
            put_gauge(w, run, (struct parameter){"function", w->names.functions.at[i]}, event,
                      cell_value(cell_at(e, w->c->shown.dashboard_rows.at[i], run), metric));
    }
}

void write_prometheus(struct output *out, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct writer w = {out, c, e, dashboard_names(out->pool, c),
                       .parameters = parameter_titles(out->pool, &e->plan)};
    put_run_gauges(&w);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (e->basis.has_metric[metric])
            put_function_gauges(&w, metric);
    output_text(out, "# EOF\n");
}
