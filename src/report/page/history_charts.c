#include "report/page/line_charts.h"
#include "report/wording.h"

enum {
    MOST_CHARTS = 40,
    MOST_X_TICKS = 4,
    TICK_LABEL_WIDTH = 20,
    MOST_OUTLIERS_NAMED = 4,
    MANY_POINTS = 100,
    STEP_LABEL_ROOM = 24 /* A label takes this percentage of the width on a phone. */
};

/* An axis spans at least this fraction to each side, so that a steady series looks flat. */
static const double least_half_width = 0.07;

struct series_chart {
    struct pool *pool;
    const comparison *c;
    const struct history_series *series;
    size_t count; /* It has this many points, each in an equal slot of the width. */
    bool *is_outlier;
    struct axis axis;
    struct line_chart chart;
};

static double x_of(size_t count, double slot)
{
    return 100 * slot / (double)count;
}

static const char *day_of(struct pool *pool, const struct history *history, size_t point)
{
    const char *date = history->dates.at[point];
    return date ? pool_printf(pool, "%.10s", date) : NULL;
}

/* The ticks are dates if those tell them apart, and otherwise the points' names. */
static mark_list x_ticks_of(struct pool *pool, const struct history *history)
{
    size_t count = history->points.count, ticks = at_most(count, MOST_X_TICKS);
    mark_list marks = {0};
    string_list names = {0};
    bool has_dates = true;
    for (size_t i = 0; i < ticks; i++) {
        size_t point = (2 * i + 1) * count / (2 * ticks);
        const char *day = day_of(pool, history, point);
        has_dates &= day && (!i || text_order(day, marks.at[0].text) != 0);
        VEC_PUSH(pool, marks, (struct mark){.x = x_of(count, (double)point + 0.5), .text = day});
        VEC_PUSH(pool, names, history->points.at[point]);
    }
    const char **labels = labels_fit(pool, &names, TICK_LABEL_WIDTH).at;
    for (size_t i = 0; i < ticks && !has_dates; i++)
        marks.at[i].text = labels[i];
    return marks;
}

/* Outliers do not widen the axis, as one of them would flatten all the rest. */
static void choose_axis(struct series_chart *s)
{
    s->axis = (struct axis){.low = ABSENT, .high = ABSENT};
    for (size_t point = 0; point < s->count; point++)
        if (!s->is_outlier[point])
            axis_include(&s->axis, s->series->totals[point]);
    double middle = (s->axis.low + s->axis.high) / 2;
    axis_include(&s->axis, middle * (1 - least_half_width));
    axis_include(&s->axis, middle * (1 + least_half_width));
    /* The margin keeps the other points clear of an outlier that is drawn at the edge. */
    double margin = (s->axis.high - s->axis.low) / 12;
    s->axis.low -= fmin(margin, s->axis.low);
    s->axis.high += margin;
    tick_list ticks = axis_ticks(s->pool, s->axis);
    VEC_EACH (tick, ticks)
        VEC_PUSH(s->pool, s->chart.y_ticks,
                 (struct mark){.y = axis_place(s->axis, *tick),
                               .text = amount_text(s->pool, s->c->diff.evidence, *tick, PLAIN)});
}

static void add_level(struct series_chart *s, size_t first, size_t end)
{
    double *known = POOL_ARRAY(s->pool, double, end - first);
    size_t count = 0;
    for (size_t point = first; point < end; point++)
        count += is_known(known[count] = s->series->totals[point]);
    double y = axis_place(s->axis, median(known, count));
    chart_segment(s->pool, &s->chart, "level",
                  (struct mark){.x = x_of(s->count, (double)first), .y = y},
                  (struct mark){.x = x_of(s->count, (double)end), .y = y});
}

/* This goes from the latest step back, since the latest have the best claim to a label. */
static void add_levels_and_steps(struct series_chart *s)
{
    size_t end = s->count;
    for (size_t i = s->series->steps.count; i--;) {
        const struct step *step = &s->series->steps.at[i];
        const char *direction = step_change(step)->delta > 0 ? "slower" : "faster";
        double x = x_of(s->count, (double)step->point), label_x = fmax(10, fmin(90, x));
        add_level(s, step->point, end);
        end = step->point;
        chart_segment(s->pool, &s->chart, pool_printf(s->pool, "step %s", direction),
                      (struct mark){.x = x, .y = 0}, (struct mark){.x = x, .y = 100});
        if (!s->chart.labels.count || VEC_LAST(s->chart.labels).x - label_x >= STEP_LABEL_ROOM)
            VEC_PUSH(
                s->pool, s->chart.labels,
                (struct mark){label_x, 100,
                              signed_change_text(s->pool, step->diff.evidence, step_change(step)),
                              direction});
    }
    add_level(s, 0, end);
}

static struct mark mark_of(const struct series_chart *s, size_t point)
{
    const char *name = s->c->history->points.at[point],
               *day = day_of(s->pool, s->c->history, point);
    double total = s->series->totals[point];
    if (day && !strstr(name, day))
        name = pool_printf(s->pool, "%s (%s)", name, day);
    const char *amount = is_known(total) ? amount_text(s->pool, s->c->diff.evidence, total, PLAIN)
                                         : "missing or failed";
    return (struct mark){.x = x_of(s->count, (double)point + 0.5),
                         .y = is_known(total) ? axis_place(s->axis, total) : 0,
                         .text = pool_printf(s->pool, "%s: %s", name, amount)};
}

static void add_points(struct series_chart *s)
{
    struct pool *pool = s->pool;
    mark_list *dots =
        chart_stroke(pool, &s->chart, s->count > MANY_POINTS ? "points many" : "points", false);
    for (size_t point = 0; point < s->count; point++) {
        VEC_PUSH(pool, s->chart.points, mark_of(s, point));
        if (is_known(s->series->totals[point]) && !s->is_outlier[point])
            VEC_PUSH(pool, *dots, VEC_LAST(s->chart.points));
    }
    string_list outliers = {0};
    dots = chart_stroke(pool, &s->chart, "outliers", false);
    for (size_t i = s->series->outliers.count; i--;) {
        VEC_PUSH(pool, *dots, s->chart.points.at[s->series->outliers.at[i]]);
        struct mark mark = VEC_LAST(*dots);
        VEC_PUSH(pool, outliers,
                 pool_printf(pool, "%s%s", mark.text,
                             mark.y > 0 && mark.y < 100 ? "" : " (off the scale)"));
    }
    if (outliers.count)
        s->chart.footnote = pool_printf(pool, "%s %s.",
                                        outliers.count > 1 ? "The squares are outliers, at"
                                                           : "The square is an outlier, at",
                                        text_list(pool, &outliers, MOST_OUTLIERS_NAMED));
    if (!s->count || !is_known(s->series->totals[s->count - 1]))
        return;
    const char *verdict =
        verdict_names[s->c->diff.ranking.outcomes[s->series->newest].change.verdict];
    dots = chart_stroke(pool, &s->chart, pool_printf(pool, "newest %s", verdict ? verdict : ""),
                        false);
    VEC_PUSH(pool, *dots, mark_of(s, s->count - 1));
}

static void add_chart(struct pool *pool, const comparison *c, const struct history_series *series,
                      struct line_charts *charts)
{
    size_t count = c->history->points.count;
    struct series_chart s = {.pool = pool,
                             .c = c,
                             .series = series,
                             .count = count,
                             .is_outlier = POOL_ARRAY(pool, bool, count),
                             .chart = {.title = series->name}};
    VEC_EACH (point, series->outliers)
        s.is_outlier[*point] = true;
    choose_axis(&s);
    if (!is_known(s.axis.low))
        return;
    s.chart.x_ticks = x_ticks_of(pool, c->history);
    add_levels_and_steps(&s);
    add_points(&s);
    VEC_PUSH(pool, charts->list, s.chart);
}

static bool has_news(const comparison *c, const struct history_series *series)
{
    return series->steps.count || series->drift ||
           (series->newest != NO_INDEX &&
            c->diff.ranking.outcomes[series->newest].change.verdict != VERDICT_TIE);
}

struct line_charts history_charts(struct pool *pool, const comparison *c)
{
    struct line_charts charts = {0};
    size_t left_out = 0;
    for (int news = 1; news >= 0; news--) {
        VEC_EACH (series, c->history->series) {
            if (has_news(c, series) != news)
                continue;
            if (charts.list.count < MOST_CHARTS || c->shown.shows_all)
                add_chart(pool, c, series, &charts);
            else
                left_out++;
        }
    }
    charts.caption = pool_printf(
        pool,
        "%s at each point. A level line is the median between two steps, and the large dot is the "
        "newest point. The scales do not start at zero.%s",
        measure_title(pool, c->diff.evidence),
        left_out ? pool_printf(pool, " --all adds %zu more charts.", left_out) : "");
    return charts;
}
