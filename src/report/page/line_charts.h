/* The charts of a history, a scaling study and a sweep, as shapes and labels ready to be drawn. */
#pragma once

#include "report/comparison.h"
#include "report/page/axis.h"

/* Its place is in percent of the chart, from the left and from the bottom. */
struct mark {
    double x, y;
    const char *text;
    const char *style; /* This is a class of assets/charts.css, or NULL. */
};

typedef VEC(struct mark) mark_list;

struct stroke {
    const char *style;
    mark_list marks;
    bool is_joined; /* It is a line through its marks, and not a dot at each. */
};

struct line_chart {
    const char *title;
    mark_list x_ticks, y_ticks;
    VEC(struct stroke) strokes;
    mark_list labels; /* These stand above the chart. */
    mark_list points; /* The reader can point at these to get their text. */
    mark_list legend;
    const char *footnote; /* It may be NULL. */
};

struct line_charts {
    VEC(struct line_chart) list;
    const char *caption;
};

/* Returns a chart for each series. Those with a step or a changed newest point come first. */
struct line_charts history_charts(struct pool *pool, const comparison *c);

/* Returns the curves of --scale, or else a chart for each parameter of a sweep, or else none. */
struct line_charts parameter_charts(struct pool *pool, const comparison *c);

/* Starts a stroke, and returns its marks. They move when the next stroke starts. */
static inline mark_list *chart_stroke(struct pool *pool, struct line_chart *chart,
                                      const char *style, bool is_joined)
{
    VEC_PUSH(pool, chart->strokes, (struct stroke){.style = style, .is_joined = is_joined});
    return &VEC_LAST(chart->strokes).marks;
}

static inline void chart_segment(struct pool *pool, struct line_chart *chart, const char *style,
                                 struct mark from, struct mark to)
{
    mark_list *marks = chart_stroke(pool, chart, style, true);
    VEC_PUSH(pool, *marks, from);
    VEC_PUSH(pool, *marks, to);
}
