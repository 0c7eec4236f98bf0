#include "report/feed.h"

#include "base/text.h"
#include "report/tidy.h"

#include <inttypes.h>

/* Bencher takes 1024 characters, and a name is a run's and a function's joined. */
enum {
    LONGEST_PART = 480,
    HEAD_KEPT = 43,
    TAIL_KEPT = 26
};

struct feed {
    const char **runs;      /* There is one for each run. */
    const char **functions; /* Each row of c->shown.tracked has a name. */
};

static const char *with_hash(struct pool *pool, const char *name, uint64_t hash)
{
    return pool_printf(pool, "%s #%08" PRIx32, name, (uint32_t)hash);
}

static const char *unique(struct pool *pool, struct map *taken, const char *name)
{
    while (!map_add(pool, taken, key_string(name)))
        name = with_hash(pool, name, hash_span(span_of(name)));
    return name;
}

/* A label depends on the other names of its table, so a series keeps fixed ends and a hash. */
static const char *fitted(struct pool *pool, const char *name)
{
    struct span safe = span_of(text_printable(pool, name));
    if (safe.length <= LONGEST_PART)
        return safe.at;
    const char *tail = span_end(safe) - TAIL_KEPT;
    while (utf8_is_continuation(*tail))
        tail++;
    struct span head = utf8_head(safe, HEAD_KEPT);
    return with_hash(pool, pool_printf(pool, "%.*s...%s", SPAN_ARGS(head), tail),
                     hash_span(span_of(name)));
}

/* A row's label changes when an overload turns up or a file is renamed, but this name does not. */
static const char *lasting_name(struct pool *pool, const comparison *c, const struct row *row)
{
    const struct function *about = row->about;
    const char *module = about->module ? about->module->key : NULL;
    if (grouping_is_coarse(c->diff.table->grouping))
        return c->diff.table->grouping == GROUP_MODULE && module ? module : about->name;
    const char *name =
        row->is_hotspot
            ? pool_printf(pool, "%s at %s", function_signature(pool, row->within), about->name)
            : function_signature(pool, about);
    return module && strcmp(module, PROGRAM_MODULE) != 0
               ? pool_printf(pool, "%s (%s)", name, module)
               : name;
}

static struct feed feed_names(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct feed feed = {POOL_ARRAY(pool, const char *, e->plan.count),
                        POOL_ARRAY(pool, const char *, c->shown.tracked.count)};
    struct map runs = {0}, functions = {0};
    for (size_t run = 0; run < e->plan.count; run++)
        feed.runs[run] = unique(pool, &runs, fitted(pool, e->plan.runs[run].name));
    for (size_t i = 0; i < c->shown.tracked.count; i++)
        feed.functions[i] =
            unique(pool, &functions, fitted(pool, lasting_name(pool, c, c->shown.tracked.at[i])));
    return feed;
}

static const char *unit_of(const struct evidence *e, enum metric metric)
{
    if (metrics[metric].unit == UNIT_SECONDS)
        return "s";
    if (metrics[metric].unit == UNIT_PERCENT)
        return "%";
    return metric == e->basis.cost ? e->basis.unit : metrics[metric].title;
}

struct series_builder {
    struct pool *pool;
    series_list list;
    struct map taken;
};

static void add_series(struct series_builder *builder, const struct run *run, struct series series)
{
    series.name = unique(builder->pool, &builder->taken, series.name);
    if (run->repeats.count == 1)
        series.lowest = series.highest = ABSENT;
    VEC_PUSH(builder->pool, builder->list, series);
}

series_list feed_series(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct feed feed = feed_names(pool, c);
    /* Whether threads slept can change from night to night, and the metric must not. */
    enum metric metric = c->shown.metric_was_chosen ? c->shown.metric : additive_cost(&e->basis);
    struct series_builder builder = {.pool = pool};
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct outcome *outcome = &c->diff.ranking.outcomes[run];
        const struct total *total = outcome->total;
        /* A file holds figures that are better in one direction only. */
        if (outcome->rank && metrics[metric].worse > 0)
            add_series(&builder, outcome->run,
                       (struct series){pool_printf(pool, "%s/total %s", feed.runs[run],
                                                   fitted(pool, e->basis.measure)),
                                       figure_keys[e->basis.total], e->basis.unit, total->value,
                                       total->lowest, total->highest});
        for (size_t i = 0; !outcome->failed && i < c->shown.tracked.count; i++) {
            struct spread spread = cell_spread(cell_at(e, c->shown.tracked.at[i], run), metric);
            if (is_known(spread.median))
                add_series(
                    &builder, outcome->run,
                    (struct series){pool_printf(pool, "%s/%s", feed.runs[run], feed.functions[i]),
                                    metrics[metric].key, unit_of(e, metric), spread.median,
                                    spread.lowest, spread.highest});
        }
    }
    return builder.list;
}

struct gauge_builder {
    struct pool *pool;
    gauge_list list;
    parameter_list *labels; /* Each run has a list. */
};

static parameter_list *parameter_labels(struct pool *pool, const comparison *c)
{
    const struct plan *plan = &c->diff.evidence->plan;
    parameter_columns columns = tidy_parameters(pool, c);
    parameter_list *labels = POOL_ARRAY(pool, parameter_list, plan->count);
    for (size_t run = 0; run < plan->count; run++) {
        VEC_EACH (column, columns) {
            const char *value = parameters_get(&plan->runs[run].parameters, column->name);
            if (value)
                VEC_PUSH(pool, labels[run], (struct parameter){column->title, fitted(pool, value)});
        }
    }
    return labels;
}

static void add_gauge(struct gauge_builder *gauges, size_t run, struct gauge gauge)
{
    gauge.parameters = &gauges->labels[run];
    if (isfinite(gauge.value))
        VEC_PUSH(gauges->pool, gauges->list, gauge);
}

static void add_run_gauges(struct gauge_builder *gauges, const comparison *c, const char **names)
{
    static const char total_help[] = "The total of a run, by which it is ranked.";
    static const struct gauge_family events = {"ovdiff_run_events", total_help},
                                     seconds = {"ovdiff_run_seconds", total_help},
                                     changes = {"ovdiff_run_change_percent",
                                                "The change in total against the baseline."},
                                     verdicts = {
                                         "ovdiff_run_verdict",
                                         "1 for the verdict that a run has, and 0 for the others."};
    const struct evidence *e = c->diff.evidence;
    const struct outcome *outcomes = c->diff.ranking.outcomes;
    for (size_t run = 0; run < e->plan.count && is_ranked(e); run++)
        add_gauge(gauges, run,
                  (struct gauge){metric_is_count(e->basis.cost) ? &events : &seconds,
                                 e->totals[run].value,
                                 .labels = {{"run", names[run]}, {"measure", e->basis.measure}}});
    for (size_t run = 0; run < e->plan.count; run++)
        add_gauge(gauges, run,
                  (struct gauge){
                      &changes, round_places(outcomes[run].change.delta_pct, 4),
                      .labels = {{"run", names[run]}, {"baseline", names[baseline_of(e, run)]}}});
    for (size_t run = 0; run < e->plan.count; run++) {
        enum verdict own = outcomes[run].change.verdict;
        for (enum verdict kind = VERDICT_FASTER; own >= VERDICT_FASTER && kind <= VERDICT_UNCLEAR;
             kind++)
            add_gauge(
                gauges, run,
                (struct gauge){&verdicts, own == kind,
                               .labels = {{"run", names[run]}, {"verdict", verdict_names[kind]}}});
    }
}

/* Prometheus wants units spelt out. */
static const struct gauge_family *function_family(struct pool *pool, enum metric metric)
{
    struct span key = span_of(metrics[metric].key);
    const char *unit = "";
    if (span_strip_suffix(&key, "_s"))
        unit = "_seconds";
    else if (span_strip_suffix(&key, "_pct"))
        unit = "_percent";
    struct gauge_family *family = POOL_NEW(pool, struct gauge_family);
    family->name = metric == METRIC_TIME
                       ? "ovdiff_function_seconds"
                       : pool_printf(pool, "ovdiff_function_%.*s%s", SPAN_ARGS(key), unit);
    family->help = pool_printf(pool, "%s of a function.", metrics[metric].title);
    return family;
}

gauge_list feed_gauges(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct feed feed = feed_names(pool, c);
    struct gauge_builder gauges = {.pool = pool, .labels = parameter_labels(pool, c)};
    add_run_gauges(&gauges, c, feed.runs);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        const struct gauge_family *family = function_family(pool, metric);
        for (size_t run = 0; e->basis.has_metric[metric] && run < e->plan.count; run++) {
            const char *event =
                metric_is_count(metric) ? run_fact(&e->plan.runs[run], FACT_EVENT) : NULL;
            for (size_t i = 0; !e->plan.entries[run].failed && i < c->shown.tracked.count; i++)
                add_gauge(&gauges, run,
                          (struct gauge){
                              family, cell_value(cell_at(e, c->shown.tracked.at[i], run), metric),
                              .labels = {{"run", feed.runs[run]},
                                         {"function", feed.functions[i]},
                                         {"event", event}}});
        }
    }
    return gauges.list;
}
