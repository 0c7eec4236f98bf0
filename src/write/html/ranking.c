/* The ranking, with a dot for each run's change, and how the builds differ. */
#include "report/page/dot_plot.h"
#include "write/html/markup.h"
#include "write/html/sections.h"

struct ranking_chart {
    struct dot_plot plot;
    id_list runs; /* beside the grid's rows, less its titles */
};

static void put_mark(struct output *out, const struct dot_plot *plot, const char *shape,
                     double from, double to)
{
    html_shape(out, shape, scale_place(plot->scale, from), scale_place(plot->scale, to));
}

static void put_dot(struct output *out, const struct dot_plot *plot, const struct dot *dot)
{
    if (dot->tie.high > 0)
        put_mark(out, plot, "band", dot->tie.low, dot->tie.high);
    VEC_EACH (tick, plot->ticks)
        put_mark(out, plot, *tick == 0 ? "zero" : "tick", *tick, *tick);
    if (!is_known(dot->change))
        return;
    if (dot->highest > dot->lowest)
        put_mark(out, plot, "spread", dot->lowest, dot->highest);
    else
        put_mark(out, plot, "stem", 0, dot->change);
    const char *verdict = verdict_names[dot->verdict];
    put_mark(out, plot, pool_printf(out->pool, "dot %s", verdict ? verdict : "tie"), dot->change,
             dot->change);
}

static void put_chart_cell(struct output *out, size_t row, const void *context)
{
    const struct ranking_chart *chart = context;
    if (row) {
        put_dot(out, &chart->plot, &chart->plot.dots[chart->runs.at[row - 1]]);
        return;
    }
    VEC_EACH (tick, chart->plot.ticks)
        output_printf(out, "<span class=\"tick-label\" style=\"left:%.1f%%\">%s%g%%</span>",
                      scale_place(chart->plot.scale, *tick), *tick > 0 ? "+" : "", *tick);
}

void write_ranking_section(struct output *out, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct grid ranking = ranking_grid(out->pool, c);
    if (!grid_rows(&ranking))
        return;
    struct ranking_chart chart = {dot_plot_make(out->pool, c), ranking_runs(out->pool, c)};
    bool has_chart = is_ranked(e) && e->plan.count > 1 && !c->overview.table;
    output_printf(out, "<section id=\"ranking\">\n<h2>%s</h2>\n",
                  is_ranked(e) ? "Ranking" : "Runs");
    html_grid(out, &ranking, has_chart ? &(struct chart_column){put_chart_cell, &chart} : NULL);
    if (has_chart)
        output_printf(
            out, "<p class=\"caption\">Left is faster.%s%s</p>\n",
            chart.plot.has_ties ? " In the shaded band a change is too close to call." : "",
            chart.plot.has_repeats ? " Dots are medians, and bars span the repeats." : "");
    output_text(out, "</section>\n");
}
