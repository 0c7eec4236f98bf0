/*
 * Draws the charts of a history, a scaling study and a sweep. The lines are SVG that stretches to
 * any size. The labels are HTML laid over it, so that they do not stretch.
 */
#include "report/wording.h"
#include "write/html/html.h"
#include "write/json_writer.h"

enum {
    MOST_HISTORY_CHARTS = 40,
    MOST_DATE_TICKS = 4,
    TICK_LABEL_WIDTH = 20,
    MANY_POINTS = 100,
    MOST_SWEEP_CHARTS = 4,
    MOST_CURVES = 40,
    MOST_COLOURS = 7, /* assets/charts.css colours this many curves, and any others are grey. */
    /*
     * Labels of steps, and of x ticks, stay this many percent of the chart's width apart, so that
     * they do not overlap on a phone.
     */
    STEP_LABEL_PCT = 24,
    TICK_LABEL_PCT = 12
};

/* A history's y axis spans at least 7% each way, so that a steady series looks flat. */
static const double least_y_margin = 0.07;
/* A parameter's chart has a logarithmic axis where the values span this factor. */
static const double wide_span = 16;

struct point {
    double x, y;
    const char *text;    /* The text is shown when the reader picks the point. */
    const char *setting; /* A setting is a parameter's value, which labels the x axis. */
    struct interval interval;
};

typedef VEC(struct point) point_list;

struct chart_curve {
    const char *title; /* The title is empty if the chart has only one curve. */
    point_list points;
};

struct chart {
    struct pool *pool;
    const struct evidence *e;
    const char *title, *footnote, *parameter;
    bool is_speedup, is_categorical;
    VEC(struct chart_curve) curves;
    struct map curves_by_title;
    struct axis x, y;
    point_list points;
    struct text paths, labels, legend; /* `paths` is SVG, and `labels` and `legend` are HTML. */
};

typedef VEC(struct chart) chart_list;

static struct chart new_chart(struct pool *pool, const struct evidence *e, const char *title)
{
    return (struct chart){pool,
                          e,
                          title,
                          .x = {ABSENT, ABSENT, false},
                          .y = {ABSENT, ABSENT, false},
                          .paths.pool = pool,
                          .labels.pool = pool,
                          .legend.pool = pool};
}

/* Draws a line through points, or a dot at each. A circle would stretch, so a dot is a line cap. */
static void add_path(struct chart *chart, const char *style, const struct point *points,
                     size_t count, bool is_line)
{
    if (!count)
        return;
    text_printf(&chart->paths, "<path class=\"%s\" d=\"", style);
    for (size_t i = 0; i < count; i++)
        text_printf(&chart->paths, "%c%.2f %.1f%s", is_line && i ? 'L' : 'M',
                    axis_pct(chart->x, points[i].x), 100 - axis_pct(chart->y, points[i].y),
                    is_line ? "" : "h0");
    text_printf(&chart->paths, "\"/>\n");
}

static void add_line(struct chart *chart, const char *style, double x1, double y1, double x2,
                     double y2)
{
    add_path(chart, style, (struct point[]){{.x = x1, .y = y1}, {.x = x2, .y = y2}}, 2, true);
}

static void add_label(struct chart *chart, const char *style, double left_pct, double bottom_pct,
                      const char *text)
{
    text_printf(&chart->labels,
                "<span class=\"%s\" style=\"left:%.1f%%;bottom:%.1f%%\">%s</span>\n", style,
                left_pct, bottom_pct, html_text(chart->pool, text));
}

static void add_x_tick(struct chart *chart, double x, const char *text)
{
    text_printf(&chart->paths, "<path class=\"rule\" d=\"M%.2f 0V103\"/>\n", axis_pct(chart->x, x));
    add_label(chart, "x-tick", axis_pct(chart->x, x), 0, text);
}

static void add_y_ticks(struct chart *chart)
{
    tick_list ticks = axis_ticks(chart->pool, chart->y);
    VEC_EACH (tick, ticks) {
        double pct = axis_pct(chart->y, *tick);
        text_printf(&chart->paths, "<path class=\"rule\" d=\"M0 %.1fH100\"/>\n", 100 - pct);
        add_label(chart, "y-tick", 0, pct,
                  chart->is_speedup ? pool_printf(chart->pool, "%g×", *tick)
                                    : amount_text(chart->pool, chart->e, *tick, PLAIN));
    }
}

static void add_to_legend(struct chart *chart, const char *style, const char *text)
{
    text_printf(&chart->legend,
                "<span><svg viewBox=\"0 0 24 8\"><path class=\"%s\" d=\"M0 4H24\"/></svg>%s</span>",
                style, html_text(chart->pool, text));
}

static const char *day_of(struct pool *pool, const struct history *history, size_t point)
{
    const char *date = history->dates.at[point];
    return date ? pool_printf(pool, "%.10s", date) : NULL;
}

/* Labels a few points with their dates if those differ, and otherwise with their names. */
static void add_date_ticks(struct chart *chart, const struct history *history)
{
    size_t count = at_most(history->points.count, MOST_DATE_TICKS), points[MOST_DATE_TICKS];
    const char *days[MOST_DATE_TICKS], *names[MOST_DATE_TICKS];
    bool has_dates = true;
    for (size_t i = 0; i < count; i++) {
        points[i] = (2 * i + 1) * history->points.count / (2 * count);
        names[i] = history->points.at[points[i]];
        days[i] = day_of(chart->pool, history, points[i]);
        has_dates &= days[i] && (!i || text_order(days[i], days[0]) != 0);
    }
    const char **labels =
        labels_fit(chart->pool, &(string_list){names, count, count}, TICK_LABEL_WIDTH).at;
    for (size_t i = 0; i < count; i++)
        add_x_tick(chart, (double)points[i], has_dates ? days[i] : labels[i]);
}

/* Draws levels and steps from the latest back, so that of two close steps the later has a label. */
static void add_levels_and_steps(struct chart *chart, const struct history_series *series)
{
    struct pool *pool = chart->pool;
    double end = chart->x.high, last_label = INFINITY;
    for (size_t i = series->steps.count; i--;) {
        const struct step *step = &series->steps.at[i];
        const char *direction = verdict_names[step_verdict(step)];
        double x = (double)step->point - 0.5, label = fmax(10, fmin(90, axis_pct(chart->x, x)));
        add_line(chart, "level", x, series->levels[i + 1], end, series->levels[i + 1]);
        add_line(chart, pool_printf(pool, "step %s", direction), x, chart->y.low, x, chart->y.high);
        end = x;
        if (last_label - label < STEP_LABEL_PCT)
            continue;
        add_label(chart, pool_printf(pool, "step-label %s", direction), label, 100,
                  signed_change_text(pool, step->diff.evidence, step_change(step)));
        last_label = label;
    }
    add_line(chart, "level", chart->x.low, series->levels[0], end, series->levels[0]);
}

static struct point history_point(const struct chart *chart, const struct history *history,
                                  size_t point, double total)
{
    struct pool *pool = chart->pool;
    const char *name = history->points.at[point], *day = day_of(pool, history, point);
    if (day && !strstr(name, day))
        name = pool_printf(pool, "%s (%s)", name, day);
    const char *amount =
        is_known(total) ? amount_text(pool, chart->e, total, PLAIN) : "missing or failed";
    return (struct point){(double)point, or_zero(total),
                          .text = pool_printf(pool, "%s: %s", name, amount)};
}

static void add_outliers(struct chart *chart, const id_list *outliers)
{
    string_list texts = {0};
    for (size_t i = outliers->count; i--;) {
        const struct point *point = &chart->points.at[outliers->at[i]];
        bool is_on_scale = point->y > chart->y.low && point->y < chart->y.high;
        add_path(chart, "outliers", point, 1, false);
        VEC_PUSH(
            chart->pool, texts,
            pool_printf(chart->pool, "%s%s", point->text, is_on_scale ? "" : " (off the scale)"));
    }
    if (texts.count)
        chart->footnote = outliers_caption(chart->pool, &texts);
}

static void add_history_chart(struct pool *pool, const struct diff *d,
                              const struct history_series *series, chart_list *charts)
{
    size_t count = d->history->points.count;
    struct chart chart = new_chart(pool, d->evidence, series->name);
    bool *is_outlier = POOL_ARRAY(pool, bool, count);
    VEC_EACH (point, series->outliers)
        is_outlier[*point] = true;
    /* Outliers do not widen the axis, since a single one would flatten all the other points. */
    point_list typical = {0};
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH(pool, chart.points, history_point(&chart, d->history, i, series->totals[i]));
        if (is_outlier[i] || !is_known(series->totals[i]))
            continue;
        VEC_PUSH(pool, typical, chart.points.at[i]);
        axis_include(&chart.y, series->totals[i]);
    }
    if (!typical.count)
        return;
    double middle = (chart.y.low + chart.y.high) / 2;
    axis_include(&chart.y, middle * (1 - least_y_margin));
    axis_include(&chart.y, middle * (1 + least_y_margin));
    /* The margin keeps the typical points clear of an outlier that is drawn at the edge. */
    double margin = (chart.y.high - chart.y.low) / 12;
    chart.y = (struct axis){.low = fmax(0, chart.y.low - margin), .high = chart.y.high + margin};
    chart.x = (struct axis){.low = -0.5, .high = (double)count - 0.5};
    add_y_ticks(&chart);
    add_date_ticks(&chart, d->history);
    add_levels_and_steps(&chart, series);
    add_path(&chart, count > MANY_POINTS ? "points many" : "points", typical.at, typical.count,
             false);
    add_outliers(&chart, &series->outliers);
    if (is_known(series->totals[count - 1])) {
        const char *verdict = verdict_names[d->ranking.outcomes[series->newest].change.verdict];
        add_path(&chart, pool_printf(pool, "newest %s", verdict ? verdict : ""),
                 &VEC_LAST(chart.points), 1, false);
    }
    VEC_PUSH(pool, *charts, chart);
}

static bool has_changed(const struct diff *d, const struct history_series *series)
{
    return series->steps.count || series->drift ||
           (series->newest != NO_INDEX &&
            d->ranking.outcomes[series->newest].change.verdict != VERDICT_TIE);
}

/* Adds a chart for each series, with those that changed first, and returns their caption. */
static const char *add_history_charts(struct pool *pool, const comparison *c, chart_list *charts)
{
    size_t left_out = 0;
    for (int changed = 1; changed >= 0; changed--) {
        VEC_EACH (series, c->diff.history->series) {
            if (has_changed(&c->diff, series) != changed)
                continue;
            if (charts->count < MOST_HISTORY_CHARTS || c->shown.shows_all)
                add_history_chart(pool, &c->diff, series, charts);
            else
                left_out++;
        }
    }
    return charts->count ? history_caption(pool, c->diff.evidence, left_out) : NULL;
}

static struct chart parameter_chart(struct pool *pool, const struct evidence *e,
                                    const char *measure, const char *parameter)
{
    struct chart chart = new_chart(pool, e, pool_printf(pool, "%s by %s", measure, parameter));
    chart.parameter = parameter;
    return chart;
}

/* Adds a point to the curve called `title`, and prefixes its text, as in "gcc, n=4: 1.2 s". */
static void add_point(struct chart *chart, const char *title, struct point point)
{
    struct pool *pool = chart->pool;
    if (!is_known(point.y))
        return;
    size_t at = *map_insert(pool, &chart->curves_by_title, key_string(title), chart->curves.count);
    if (at >= MOST_CURVES)
        return;
    point.text = pool_printf(pool, "%s%s%s=%s: %s", title, *title ? ", " : "", chart->parameter,
                             point.setting, point.text);
    VEC_EXTEND(pool, chart->curves, at + 1);
    chart->curves.at[at].title = title;
    VEC_PUSH(pool, chart->curves.at[at].points, point);
    axis_include(&chart->x, point.x);
    axis_include(&chart->y, point.y);
    axis_include(&chart->y, point.interval.high);
}

static void add_total(struct chart *chart, const char *title, size_t run, double x,
                      const char *setting)
{
    double total = chart->e->totals[run].value;
    if (!chart->e->plan.entries[run].failed && is_known(total))
        add_point(chart, title,
                  (struct point){x, total, amount_text(chart->pool, chart->e, total, PLAIN),
                                 setting, .interval = {ABSENT, ABSENT}});
}

static int leftmost_first(const void *a, const void *b)
{
    return ORDER(((const struct point *)a)->x, ((const struct point *)b)->x);
}

static void add_parameter_axes(struct chart *chart)
{
    struct axis *x = &chart->x, *y = &chart->y;
    if (chart->is_categorical)
        *x = (struct axis){.low = x->low - 0.5, .high = x->high + 0.5};
    x->is_logarithmic = x->low > 0 && x->high >= wide_span * x->low;
    y->is_logarithmic = y->low > 0 && y->high >= wide_span * y->low;
    if (chart->is_speedup) {
        axis_include(y, x->high / x->low);
        y->is_logarithmic = y->low > 0 && x->is_logarithmic;
    }
    if (y->is_logarithmic)
        chart->footnote = "The scale is logarithmic.";
    else
        *y = (struct axis){.low = 0, .high = 1.05 * y->high};
    add_y_ticks(chart);
    tick_list taken = {0};
    VEC_EACH (point, chart->points) {
        bool has_room = true;
        VEC_EACH (pct, taken)
            has_room &= fabs(*pct - axis_pct(*x, point->x)) >= TICK_LABEL_PCT;
        if (!has_room)
            continue;
        add_x_tick(chart, point->x, point->setting);
        VEC_PUSH(chart->pool, taken, axis_pct(*x, point->x));
    }
}

static void add_parameter_chart(struct chart *chart, chart_list *charts)
{
    struct pool *pool = chart->pool;
    if (!chart->curves.at)
        return;
    VEC_EACH (curve, chart->curves) {
        VEC_SORT(curve->points, leftmost_first);
        VEC_APPEND(pool, chart->points, curve->points);
    }
    add_parameter_axes(chart);
    for (size_t i = 0; i < chart->curves.count; i++) {
        const struct chart_curve *curve = &chart->curves.at[i];
        const char *colour = i < MOST_COLOURS ? pool_printf(pool, "curve%zu", i) : "curve";
        VEC_EACH (point, curve->points)
            if (is_known(point->interval.low + point->interval.high))
                add_line(chart, pool_printf(pool, "whisker %s", colour), point->x,
                         point->interval.low, point->x, point->interval.high);
        add_path(chart, colour, curve->points.at, curve->points.count, true);
        add_path(chart, pool_printf(pool, "points %s", colour), curve->points.at,
                 curve->points.count, false);
        if (*curve->title && i <= MOST_COLOURS)
            add_to_legend(chart, colour, i < MOST_COLOURS ? curve->title : "slower builds");
    }
    if (chart->is_speedup) {
        add_line(chart, "ideal", chart->x.low, 1, chart->x.high, chart->x.high / chart->x.low);
        add_to_legend(chart, "ideal", "perfect scaling");
    }
    VEC_PUSH(pool, *charts, *chart);
}

static void add_scaling_charts(struct pool *pool, const struct diff *d, chart_list *charts)
{
    const struct evidence *e = d->evidence;
    if (!d->scaling.curves.count)
        return;
    struct chart speedups = parameter_chart(pool, e, "Speed-up", e->plan.scale),
                 totals = parameter_chart(pool, e, measure_title(pool, e), e->plan.scale);
    speedups.is_speedup = true;
    VEC_EACH (curve, d->scaling.curves) {
        const char *title = curve->title && d->scaling.curves.count > 1 ? curve->title : "";
        VEC_EACH (point, curve->points) {
            const char *setting = pool_printf(pool, "%.15g", point->value),
                       *text = pool_printf(pool, "speed-up %.2f, efficiency %.0f%%", point->speedup,
                                           point->efficiency_pct);
            add_total(&totals, title, point->run, point->value, setting);
            add_point(&speedups, title,
                      (struct point){point->value, point->speedup, text, setting,
                                     point->speedup_interval});
        }
    }
    add_parameter_chart(&speedups, charts);
    add_parameter_chart(&totals, charts);
}

/* Returns the parameters that vary between the runs, and that no run lacks. */
static string_list swept_parameters(struct pool *pool, const struct plan *plan)
{
    string_list varying = varying_parameters(pool, plan->runs, plan->count), swept = {0};
    VEC_EACH (name, varying) {
        bool is_in_all = true;
        for (size_t run = 0; run < plan->count; run++)
            is_in_all &= parameters_get(&plan->runs[run].parameters, *name) != NULL;
        if (is_in_all)
            VEC_PUSH(pool, swept, *name);
    }
    return swept;
}

/* Charts the totals along one of the parameters, with a curve for each setting of the others. */
static void add_sweep_chart(struct pool *pool, const struct diff *d, const string_list *parameters,
                            const char *parameter, chart_list *charts)
{
    const struct evidence *e = d->evidence;
    struct chart chart = parameter_chart(pool, e, measure_title(pool, e), parameter);
    struct map positions = {0};
    for (size_t run = 0; run < e->plan.count; run++) {
        const char *value = parameters_get(&e->plan.runs[run].parameters, parameter);
        chart.is_categorical |= !is_known(number_parse(span_of(value)));
        map_insert(pool, &positions, key_string(value), positions.count);
    }
    VEC_EACH (run, d->ranking.order) {
        const parameter_list *settings = &e->plan.runs[*run].parameters;
        const char *value = parameters_get(settings, parameter);
        double x = chart.is_categorical ? map_get(&positions, key_string(value))
                                        : number_parse(span_of(value));
        struct text others = {.pool = pool};
        VEC_EACH (name, *parameters)
            if (*name != parameter)
                SAY(&others, "%s=%s", *name, parameters_get(settings, *name));
        if (!is_reference(e, *run))
            add_total(&chart, text_string(&others), *run, x, value);
    }
    /*
     * A chart is left out if it would only repeat the ranking: if every curve has one point, or if
     * there is one curve and its x values are not numbers.
     */
    if (chart.curves.count < e->plan.count && (chart.curves.count > 1 || !chart.is_categorical))
        add_parameter_chart(&chart, charts);
}

static void write_chart(struct output *out, const struct chart *chart, const char *label)
{
    output_printf(
        out,
        "<figure class=\"series\">\n<figcaption>%s</figcaption>\n<div class=\"drawing\">"
        "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\" aria-hidden=\"true\">\n"
        "%s</svg>\n%s</div>\n<p class=\"legend\">%s</p>\n",
        label, text_string(&chart->paths), text_string(&chart->labels),
        text_string(&chart->legend));
    write_caption(out, chart->footnote);
    /* assets/charts.js reads each point as [x, y, text]. */
    struct json *json = &(struct json){.out = out, .in_script = true};
    output_text(out, "<script type=\"application/json\">");
    json_open(json, NULL, '[');
    VEC_EACH (point, chart->points) {
        json_open(json, NULL, '[');
        json_number(json, NULL, round_places(axis_pct(chart->x, point->x), 2));
        json_number(json, NULL, round_places(axis_pct(chart->y, point->y), 1));
        json_text(json, NULL, text_printable(out->pool, point->text));
        json_close(json);
    }
    json_close(json);
    output_text(out, "</script>\n</figure>\n");
}

void write_line_charts(struct output *out, const comparison *c)
{
    struct pool *pool = out->pool;
    chart_list charts = {0};
    const char *caption = add_history_charts(pool, c, &charts);
    add_scaling_charts(pool, &c->diff, &charts);
    if (!charts.count && is_ranked(c->diff.evidence)) {
        string_list names = swept_parameters(pool, &c->diff.evidence->plan);
        for (size_t i = 0; i < at_most(names.count, MOST_SWEEP_CHARTS); i++)
            add_sweep_chart(pool, &c->diff, &names, names.at[i], &charts);
    }
    if (!charts.count)
        return;
    string_list titles = {0};
    VEC_EACH (chart, charts)
        VEC_PUSH(pool, titles, chart->title);
    const char **labels = html_labels(pool, &titles);
    open_section(out, (struct section_title){"charts", "Charts", c->overview.words.charts_heading});
    write_caption(out, caption);
    output_text(out, "<div class=\"multiples\">\n");
    for (size_t i = 0; i < charts.count; i++)
        write_chart(out, &charts.at[i], labels[i]);
    output_text(out, "</div>\n</section>\n");
}
