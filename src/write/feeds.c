/*
 * Writes the formats that dashboards read: Bencher's, github-action-benchmark's and Prometheus's.
 * A dashboard follows a figure by its name, so names are unique and the same from night to night.
 */
#include "write/json_writer.h"

#include <inttypes.h>

/* Bencher allows 1024 characters in a name, which joins a run's name and a function's. */
enum {
    LONGEST_PART = 480,
    HEAD_KEPT = 43,
    TAIL_KEPT = 26
};

struct feed {
    struct output *out;
    const comparison *c;
    const struct evidence *e;
    string_list runs, functions; /* The functions are the rows of c->shown.tracked. */
    /* Only the Prometheus format uses the members below. A family is a metric name. */
    parameter_list parameters;
    const char *family;
    const char *help; /* The help line precedes a family's first gauge, and is NULL afterwards. */
};

/* ---- Names ---- */

static const char *with_hash(struct pool *pool, const char *name, const char *hashed)
{
    return pool_printf(pool, "%s #%08" PRIx32, name, (uint32_t)hash_span(span_of(hashed)));
}

static const char *unique(struct pool *pool, struct map *taken, const char *name)
{
    while (!map_add(pool, taken, key_string(name)))
        name = with_hash(pool, name, name);
    return name;
}

/* Shortens a long name to its two ends and a hash, which do not depend on any other name. */
static const char *shortened(struct pool *pool, const char *name)
{
    struct span safe = span_of(text_printable(pool, name));
    if (safe.length <= LONGEST_PART)
        return safe.at;
    const char *tail = span_end(safe) - TAIL_KEPT;
    while (utf8_is_continuation(*tail))
        tail++;
    struct span head = utf8_head(safe, HEAD_KEPT);
    return with_hash(pool, pool_printf(pool, "%.*s...%s", SPAN_ARGS(head), tail), name);
}

/* Returns a name that, unlike the row's label, survives a new overload or a renamed file. */
static const char *stable_name(struct pool *pool, enum grouping grouping, const struct row *row)
{
    const struct function *about = row->about;
    const char *module = about->module ? about->module->key : NULL;
    if (grouping_is_coarse(grouping))
        return grouping == GROUP_MODULE && module ? module : about->name;
    const char *name = function_signature(pool, row->is_hotspot ? row->within : about);
    if (row->is_hotspot)
        name = pool_printf(pool, "%s at %s", name, about->name);
    if (module && strcmp(module, PROGRAM_MODULE) != 0)
        name = pool_printf(pool, "%s (%s)", name, module);
    return name;
}

static struct feed feed_start(struct output *out, const comparison *c)
{
    struct pool *pool = out->pool;
    struct feed feed = {out, c, .e = c->diff.evidence};
    struct map runs = {0}, functions = {0};
    for (size_t run = 0; run < feed.e->plan.count; run++)
        VEC_PUSH(pool, feed.runs,
                 unique(pool, &runs, shortened(pool, feed.e->plan.runs[run].name)));
    VEC_EACH (row, c->shown.tracked) {
        const char *name = stable_name(pool, c->diff.table->grouping, *row);
        VEC_PUSH(pool, feed.functions, unique(pool, &functions, shortened(pool, name)));
    }
    return feed;
}

/* ---- Bencher and github-action-benchmark ---- */

/* A benchmark is a run's total or a function in a run, under a name such as "gcc/main". */
struct benchmark {
    size_t run;
    const char *name, *measure, *unit;
    struct spread repeats;
};

typedef VEC(struct benchmark) benchmark_list;

static const char *unit_of(const struct evidence *e, enum metric metric)
{
    if (metrics[metric].unit == UNIT_SECONDS)
        return "s";
    if (metrics[metric].unit == UNIT_PERCENT)
        return "%";
    return metric == e->basis.cost ? e->basis.unit : metrics[metric].title;
}

static benchmark_list list_benchmarks(struct output *out, const comparison *c)
{
    struct pool *pool = out->pool;
    struct feed feed = feed_start(out, c);
    const struct evidence *e = feed.e;
    /* The default metric ignores whether threads slept, which can vary from night to night. */
    enum metric metric = c->shown.metric_was_chosen ? c->shown.metric : additive_cost(&e->basis);
    benchmark_list list = {0};
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct total *total = &e->totals[run];
        /* Higher is better for GFLOP/s and worse for totals, so one file cannot hold both. */
        if (c->diff.ranking.outcomes[run].rank && metrics[metric].worse > 0) {
            const char *name = pool_printf(pool, "total %s", shortened(pool, e->basis.measure));
            struct spread repeats = {total->lowest, total->value, total->highest};
            VEC_PUSH(
                pool, list,
                (struct benchmark){run, name, figure_keys[e->basis.total], e->basis.unit, repeats});
        }
        for (size_t i = 0; !e->plan.entries[run].failed && i < feed.functions.count; i++) {
            struct spread repeats = cell_spread(cell_at(e, c->shown.tracked.at[i], run), metric);
            if (is_known(repeats.median))
                VEC_PUSH(pool, list,
                         (struct benchmark){run, feed.functions.at[i], metrics[metric].key,
                                            unit_of(e, metric), repeats});
        }
    }
    struct map taken = {0};
    VEC_EACH (one, list) {
        one->name =
            unique(pool, &taken, pool_printf(pool, "%s/%s", feed.runs.at[one->run], one->name));
        if (e->plan.runs[one->run].repeats.count == 1)
            one->repeats.lowest = one->repeats.highest = ABSENT;
    }
    return list;
}

void write_bencher(struct output *out, const comparison *c)
{
    struct json *json = &(struct json){.out = out};
    benchmark_list list = list_benchmarks(out, c);
    json_open(json, NULL, '{');
    VEC_EACH (one, list) {
        json_new_line(json, 1);
        json_open(json, one->name, '{');
        json_open(json, one->measure, '{');
        json_number(json, "value", one->repeats.median);
        json_optional_number(json, "lower_value", one->repeats.lowest);
        json_optional_number(json, "upper_value", one->repeats.highest);
        json_close(json);
        json_close(json);
    }
    json_new_line(json, 0);
    json_close(json);
    output_text(out, "\n");
}

void write_github_benchmark(struct output *out, const comparison *c)
{
    struct json *json = &(struct json){.out = out};
    benchmark_list list = list_benchmarks(out, c);
    json_open(json, NULL, '[');
    VEC_EACH (one, list) {
        /* The action divides by the previous night's value, so a zero would raise a false alert. */
        if (or_zero(one->repeats.median) <= 0)
            continue;
        json_new_line(json, 1);
        json_open(json, NULL, '{');
        json_text(json, "name", one->name);
        json_text(json, "unit", one->unit);
        json_number(json, "value", one->repeats.median);
        if (is_known(one->repeats.lowest))
            json_text(
                json, "range",
                pool_printf(out->pool, "%g to %g", one->repeats.lowest, one->repeats.highest));
        json_close(json);
    }
    json_new_line(json, 0);
    json_close(json);
    output_text(out, "\n");
}

/* ---- Prometheus. The text is valid both in its format 0.0.4 and as OpenMetrics 1.0. ---- */

static void put_label(struct output *out, char before, const char *name, const char *value)
{
    static escape_table escapes = {['\\'] = "\\\\", ['"'] = "\\\""};
    if (!value)
        return;
    output_printf(out, "%c%s=\"", before, name);
    output_escaped(out, value, escapes);
    output_text(out, "\"");
}

/* Writes a gauge with the labels "run", `label`, "event" unless NULL, and the run's parameters. */
static void put_gauge(struct feed *feed, size_t run, struct parameter label, const char *event,
                      double value)
{
    struct output *out = feed->out;
    if (!isfinite(value))
        return;
    if (feed->help)
        output_printf(out, "# HELP %s %s\n# TYPE %s gauge\n", feed->family, feed->help,
                      feed->family);
    feed->help = NULL;
    output_text(out, feed->family);
    put_label(out, '{', "run", feed->runs.at[run]);
    put_label(out, ',', label.name, label.value);
    put_label(out, ',', "event", event);
    VEC_EACH (title, feed->parameters) {
        const char *text = parameters_get(&feed->e->plan.runs[run].parameters, title->name);
        put_label(out, ',', title->value, text ? shortened(out->pool, text) : NULL);
    }
    char digits[NUMBER_TEXT_SIZE];
    number_format(digits, value);
    output_printf(out, "} %s\n", digits);
}

static void put_run_gauges(struct feed *feed)
{
    const struct evidence *e = feed->e;
    const struct outcome *outcomes = feed->c->diff.ranking.outcomes;
    feed->family = metric_is_count(e->basis.cost) ? "ovdiff_run_events" : "ovdiff_run_seconds";
    feed->help = "The total of a run, by which it is ranked.";
    for (size_t run = 0; run < e->plan.count && is_ranked(e); run++)
        put_gauge(feed, run, (struct parameter){"measure", e->basis.measure}, NULL,
                  e->totals[run].value);

    feed->family = "ovdiff_run_change_percent";
    feed->help = "The change in total against the baseline.";
    for (size_t run = 0; run < e->plan.count; run++)
        put_gauge(feed, run, (struct parameter){"baseline", feed->runs.at[baseline_of(e, run)]},
                  NULL, round_places(outcomes[run].change.delta_pct, 4));

    feed->family = "ovdiff_run_verdict";
    feed->help = "1 for the verdict that a run has, and 0 for the others.";
    for (size_t run = 0; run < e->plan.count; run++) {
        enum verdict own = outcomes[run].change.verdict;
        for (enum verdict kind = VERDICT_FASTER; own >= VERDICT_FASTER && kind <= VERDICT_UNCLEAR;
             kind++)
            put_gauge(feed, run, (struct parameter){"verdict", verdict_names[kind]}, NULL,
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

static void put_function_gauges(struct feed *feed, enum metric metric)
{
    const struct evidence *e = feed->e;
    feed->family = function_family(feed->out->pool, metric);
    feed->help = pool_printf(feed->out->pool, "%s of a function.", metrics[metric].title);
    for (size_t run = 0; run < e->plan.count; run++) {
        const char *event =
            metric_is_count(metric) ? run_fact(&e->plan.runs[run], FACT_EVENT) : NULL;
        for (size_t i = 0; !e->plan.entries[run].failed && i < feed->functions.count; i++)
            put_gauge(feed, run, (struct parameter){"function", feed->functions.at[i]}, event,
                      cell_value(cell_at(e, feed->c->shown.tracked.at[i], run), metric));
    }
}

void write_prometheus(struct output *out, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct feed feed = feed_start(out, c);
    feed.parameters = parameter_titles(out->pool, &e->plan);
    put_run_gauges(&feed);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (e->basis.has_metric[metric])
            put_function_gauges(&feed, metric);
    output_text(out, "# EOF\n");
}
