/* Gauges that are both Prometheus text 0.0.4 and OpenMetrics 1.0. */
#include "report/feed.h"
#include "write/output.h"

/* A metric's header is written with its first sample, so that no empty one is. */
struct family {
    struct output *out;
    const char *name, *help;
    bool started;
};

/* `labels` holds pairs of a name and a value, and ends with NULL. */
static void put_sample(struct family *family, double value, const char *const *labels)
{
    static escape_table escapes = {['\\'] = "\\\\", ['"'] = "\\\""};
    struct output *out = family->out;
    if (!isfinite(value))
        return;
    if (!family->started)
        output_printf(out, "# HELP %s %s\n# TYPE %s gauge\n", family->name, family->help,
                      family->name);
    family->started = true;
    output_text(out, family->name);
    for (const char *const *label = labels; label[0] && label[1]; label += 2) {
        output_printf(out, "%c%s=\"", label == labels ? '{' : ',', label[0]);
        output_escaped(out, label[1], escapes);
        output_text(out, "\"");
    }
    output_text(out, "} ");
    output_number(out, value);
    output_text(out, "\n");
}

static void write_runs(struct output *out, const comparison *c, const struct feed *feed)
{
    const struct evidence *e = c->diff.evidence;
    bool counts = metric_is_count(e->basis.cost);
    struct family total = {out, counts ? "ovdiff_run_events" : "ovdiff_run_seconds",
                           "The total of a run, by which it is ranked.", false};
    struct family change = {out, "ovdiff_run_change_percent",
                            "The change in total against the baseline.", false};
    struct family verdict = {out, "ovdiff_run_verdict",
                             "1 for the verdict that a run has, and 0 for the others.", false};
    for (size_t run = 0; run < e->plan.count; run++)
        put_sample(&total, ovdiff_run_total(c, run),
                   (const char *[]){"run", feed->runs[run], "measure", e->basis.measure, NULL});
    for (size_t run = 0; run < e->plan.count; run++)
        put_sample(&change, round_places(c->diff.ranking.outcomes[run].change.delta_pct, 4),
                   (const char *[]){"run", feed->runs[run], "baseline",
                                    feed->runs[baseline_of(e, run)], NULL});
    for (size_t run = 0; run < e->plan.count; run++)
        for (enum verdict kind = VERDICT_FASTER;
             c->diff.ranking.outcomes[run].change.verdict >= VERDICT_FASTER &&
             kind <= VERDICT_UNCLEAR;
             kind++)
            put_sample(
                &verdict, c->diff.ranking.outcomes[run].change.verdict == kind,
                (const char *[]){"run", feed->runs[run], "verdict", verdict_names[kind], NULL});
}

/* Prometheus wants units spelled out. */
static const char *family_name(struct pool *pool, enum metric metric)
{
    static const struct {
        const char *brief, *whole;
    } suffixes[] = {[UNIT_SECONDS] = {"_s", "_seconds"},
                    [UNIT_PERCENT] = {"_pct", "_percent"},
                    [UNIT_COUNT] = {"", ""},
                    [UNIT_RATE] = {"", ""}};
    struct span key = span_of(metrics[metric].key);
    span_strip_suffix(&key, suffixes[metrics[metric].unit].brief);
    const char *unit = suffixes[metrics[metric].unit].whole;
    return metric == METRIC_TIME
               ? "ovdiff_function_seconds"
               : pool_printf(pool, "ovdiff_function_%.*s%s", SPAN_ARGS(key), unit);
}

void write_prometheus(struct output *out, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct feed feed = feed_names(out->pool, c);
    write_runs(out, c, &feed);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        struct family family = {out, family_name(out->pool, metric),
                                pool_printf(out->pool, "%s of a function.", metrics[metric].title),
                                false};
        for (size_t run = 0; e->basis.has_metric[metric] && run < e->plan.count; run++) {
            const char *event =
                metric_is_count(metric) ? run_fact(&e->plan.runs[run], FACT_EVENT) : NULL;
            for (size_t i = 0; !c->diff.ranking.outcomes[run].failed && i < c->shown.tracked.count;
                 i++)
                put_sample(&family, cell_value(cell_at(e, c->shown.tracked.at[i], run), metric),
                           (const char *[]){"run", feed.runs[run], "function", feed.functions[i],
                                            "event", event, NULL});
        }
    }
    output_text(out, "# EOF\n");
}
