#include "report/page/line_charts.h"
#include "report/wording.h"

enum {
    MOST_CHARTS = 4,
    MOST_COLOURS = 7, /* assets/charts.css has this many. Further curves are grey. */
    MOST_CURVES = 40,
    TICK_ROOM = 12 /* A label takes this percentage of the width on a phone. */
};

/* An axis is logarithmic if its values span this factor. */
static const double wide_span = 16;

/* This is one run in a chart. */
struct datum {
    double x, y;
    struct interval interval;
    const char *setting, *amount; /* These are x and y in words. */
};

struct series {
    const char *title; /* It is empty if there is only one. */
    VEC(struct datum) data;
};

/* A plot is a chart's figures, before they are placed. */
struct plot {
    struct pool *pool;
    const struct evidence *e;
    const char *parameter;
    VEC(struct series) series;
    struct map by_title;
    bool is_categorical, is_speedup;
    struct axis x, y;
};

static void add_datum(struct plot *plot, const char *title, struct datum datum)
{
    if (!is_known(datum.y))
        return;
    size_t at = *map_insert(plot->pool, &plot->by_title, key_string(title), plot->series.count);
    if (at >= MOST_CURVES)
        return;
    VEC_EXTEND(plot->pool, plot->series, at + 1);
    plot->series.at[at].title = title;
    VEC_PUSH(plot->pool, plot->series.at[at].data, datum);
}

static struct datum datum_of_total(const struct plot *plot, size_t run, double x,
                                   const char *setting)
{
    double total = plot->e->plan.entries[run].failed ? ABSENT : plot->e->totals[run].value;
    return (struct datum){x,
                          total,
                          {ABSENT, ABSENT},
                          setting,
                          is_known(total) ? amount_text(plot->pool, plot->e, total, PLAIN) : NULL};
}

static int leftmost_first(const void *a, const void *b)
{
    return ORDER(((const struct datum *)a)->x, ((const struct datum *)b)->x);
}

static void choose_axes(struct plot *plot)
{
    plot->x = plot->y = (struct axis){.low = ABSENT, .high = ABSENT};
    VEC_EACH (series, plot->series) {
        VEC_SORT(series->data, leftmost_first);
        VEC_EACH (datum, series->data) {
            axis_include(&plot->x, datum->x);
            axis_include(&plot->y, datum->y);
            axis_include(&plot->y, datum->interval.high);
        }
    }
    if (plot->is_categorical)
        plot->x = (struct axis){.low = plot->x.low - 0.5, .high = plot->x.high + 0.5};
    plot->x.is_logarithmic = plot->x.low > 0 && plot->x.high >= wide_span * plot->x.low;
    plot->y.is_logarithmic = plot->y.low > 0 && plot->y.high >= wide_span * plot->y.low;
    if (plot->is_speedup) {
        axis_include(&plot->y, plot->x.high / plot->x.low);
        plot->y.is_logarithmic = plot->y.low > 0 && plot->x.is_logarithmic;
    }
    if (!plot->y.is_logarithmic)
        plot->y = (struct axis){.low = 0, .high = 1.05 * plot->y.high};
}

static struct mark place(const struct plot *plot, double x, double y)
{
    return (struct mark){.x = axis_place(plot->x, x), .y = axis_place(plot->y, y)};
}

static void offer_x_tick(struct pool *pool, struct line_chart *chart, double x, const char *text)
{
    VEC_EACH (tick, chart->x_ticks)
        if (fabs(tick->x - x) < TICK_ROOM)
            return;
    VEC_PUSH(pool, chart->x_ticks, (struct mark){.x = x, .text = text});
}

static void draw_series(const struct plot *plot, size_t index, struct line_chart *chart)
{
    struct pool *pool = plot->pool;
    const struct series *series = &plot->series.at[index];
    const char *colour = index < MOST_COLOURS ? pool_printf(pool, "curve%zu", index) : "curve";
    mark_list marks = {0};
    VEC_EACH (datum, series->data) {
        struct mark mark = place(plot, datum->x, datum->y);
        mark.text = pool_printf(pool, "%s%s%s=%s: %s", series->title, *series->title ? ", " : "",
                                plot->parameter, datum->setting, datum->amount);
        VEC_PUSH(pool, marks, mark);
        VEC_PUSH(pool, chart->points, mark);
        offer_x_tick(pool, chart, mark.x, datum->setting);
        if (is_known(datum->interval.low + datum->interval.high))
            chart_segment(pool, chart, pool_printf(pool, "whisker %s", colour),
                          place(plot, datum->x, datum->interval.low),
                          place(plot, datum->x, datum->interval.high));
    }
    *chart_stroke(pool, chart, colour, true) = marks;
    *chart_stroke(pool, chart, pool_printf(pool, "points %s", colour), false) = marks;
    if (*series->title && index <= MOST_COLOURS)
        VEC_PUSH(pool, chart->legend,
                 (struct mark){.text = index < MOST_COLOURS ? series->title : "slower builds",
                               .style = colour});
}

static void add_chart(struct plot *plot, const char *measure, struct line_charts *charts)
{
    struct pool *pool = plot->pool;
    if (!plot->series.count)
        return;
    choose_axes(plot);
    struct line_chart chart = {.title = pool_printf(pool, "%s by %s", measure, plot->parameter)};
    tick_list ticks = axis_ticks(pool, plot->y);
    VEC_EACH (tick, ticks)
        VEC_PUSH(pool, chart.y_ticks,
                 (struct mark){.y = axis_place(plot->y, *tick),
                               .text = plot->is_speedup
                                           ? pool_printf(pool, "%g×", *tick)
                                           : amount_text(pool, plot->e, *tick, PLAIN)});
    for (size_t i = 0; i < plot->series.count; i++)
        draw_series(plot, i, &chart);
    if (plot->is_speedup) {
        chart_segment(pool, &chart, "ideal", place(plot, plot->x.low, 1),
                      place(plot, plot->x.high, plot->x.high / plot->x.low));
        VEC_PUSH(pool, chart.legend, (struct mark){.text = "perfect scaling", .style = "ideal"});
    }
    if (plot->y.is_logarithmic)
        chart.footnote = "The scale is logarithmic.";
    VEC_PUSH(pool, charts->list, chart);
}

static struct line_charts scaling_charts(struct pool *pool, const struct diff *d)
{
    struct plot totals = {.pool = pool, .e = d->evidence, .parameter = d->evidence->plan.scale};
    struct plot speedups = totals;
    speedups.is_speedup = true;
    VEC_EACH (curve, d->scaling.curves) {
        const char *title = curve->title && d->scaling.curves.count > 1 ? curve->title : "";
        VEC_EACH (point, curve->points) {
            const char *setting = pool_printf(pool, "%.15g", point->value);
            add_datum(&totals, title, datum_of_total(&totals, point->run, point->value, setting));
            add_datum(&speedups, title,
                      (struct datum){point->value, point->speedup, point->speedup_interval, setting,
                                     pool_printf(pool, "speed-up %.2f, efficiency %.0f%%",
                                                 point->speedup, point->efficiency_pct)});
        }
    }
    struct line_charts charts = {0};
    add_chart(&speedups, "Speed-up", &charts);
    add_chart(&totals, measure_title(pool, d->evidence), &charts);
    return charts;
}

/* Returns the parameters that every run has, with more than one value among them. */
static string_list charted_parameters(struct pool *pool, const struct plan *plan)
{
    string_list names = {0};
    VEC_EACH (parameter, plan->runs[0].parameters) {
        bool is_in_all = true, varies = false;
        for (size_t run = 1; run < plan->count; run++) {
            const char *value = parameters_get(&plan->runs[run].parameters, parameter->name);
            is_in_all &= value != NULL;
            varies |= text_order(value, parameter->value) != 0;
        }
        if (is_in_all && varies)
            VEC_PUSH(pool, names, parameter->name);
    }
    return names;
}

/* Returns the run's values of the other parameters, which its curve holds fixed. */
static const char *context_of(const struct plot *plot, const struct run *run,
                              const string_list *names)
{
    struct text text = {.pool = plot->pool};
    VEC_EACH (name, *names)
        if (*name != plot->parameter)
            SAY(&text, "%s=%s", *name, parameters_get(&run->parameters, *name));
    return text_string(&text);
}

static void plot_sweep(struct plot *plot, const struct diff *d, const string_list *names)
{
    const struct plan *plan = &plot->e->plan;
    struct map positions = {0};
    for (size_t run = 0; run < plan->count; run++) {
        const char *value = parameters_get(&plan->runs[run].parameters, plot->parameter);
        plot->is_categorical |= !is_known(number_parse(span_of(value)));
        map_insert(plot->pool, &positions, key_string(value), positions.count);
    }
    VEC_EACH (run, d->ranking.order) {
        const char *value = parameters_get(&plan->runs[*run].parameters, plot->parameter);
        double x = plot->is_categorical ? map_get(&positions, key_string(value))
                                        : number_parse(span_of(value));
        if (!is_reference(plot->e, *run))
            add_datum(plot, context_of(plot, &plan->runs[*run], names),
                      datum_of_total(plot, *run, x, value));
    }
}

struct line_charts parameter_charts(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    if (c->diff.scaling.curves.count)
        return scaling_charts(pool, &c->diff);
    struct line_charts charts = {0};
    string_list names = is_ranked(e) ? charted_parameters(pool, &e->plan) : (string_list){0};
    for (size_t i = 0; i < at_most(names.count, MOST_CHARTS); i++) {
        struct plot plot = {.pool = pool, .e = e, .parameter = names.at[i]};
        plot_sweep(&plot, &c->diff, &names);
        /* One curve over a few names, or curves of one point, would only repeat the ranking. */
        if (plot.series.count < e->plan.count && (plot.series.count > 1 || !plot.is_categorical))
            add_chart(&plot, measure_title(pool, e), &charts);
    }
    return charts;
}
