/*
 * A history's table, and a chart for each series. The drawing is SVG, 100 units each way, which
 * stretches to any size. Its text is HTML, which does not.
 */
#include "report/fit/labels.h"
#include "report/page/series_plots.h"
#include "report/wording.h"
#include "write/html/markup.h"
#include "write/html/sections.h"

enum {
    POINT_LABEL_WIDTH = 20,
    STEP_LABEL_ROOM = 24, /* in percent of the width, on a phone */
    MOST_POINTS_WITH_TOOLTIPS = 500
};

struct history_writer {
    struct output *out;
    const comparison *c;
    const char **point_labels;
};

/* Each point has an equal slot of the width. */
static double x_of(const struct history_writer *w, double slot)
{
    return 100 * slot / (double)w->c->history->points.count;
}

static double y_of(const struct series_plot *plot, double total)
{
    return 100 - scale_place(plot->scale, total);
}

static const char *direction_of(const struct step *step)
{
    return step_change(step)->delta > 0 ? "slower" : "faster";
}

static void put_levels(const struct history_writer *w, const struct series_plot *plot)
{
    VEC_EACH (stretch, plot->stretches) {
        double left = x_of(w, (double)stretch->first), y = y_of(plot, stretch->level);
        if (stretch->step)
            output_printf(w->out, "<path class=\"step %s\" d=\"M%.2f 0V100\"/>\n",
                          direction_of(stretch->step), left);
        output_printf(w->out, "<path class=\"level\" d=\"M%.2f %.1fH%.2f\"/>\n", left, y,
                      x_of(w, (double)stretch->end));
    }
}

/* A dot is a line of no length with round ends, as a circle would stretch. */
static void put_points(const struct history_writer *w, const struct series_plot *plot)
{
    const double *totals = plot->series->totals;
    size_t points = w->c->history->points.count;
    output_printf(w->out, "<path class=\"points%s\" d=\"", points > 100 ? " many" : "");
    for (size_t point = 0; point < points; point++)
        if (is_known(totals[point]))
            output_printf(w->out, "M%.2f %.1fh0", x_of(w, (double)point + 0.5),
                          y_of(plot, totals[point]));
    output_text(w->out, "\"/>\n");
    if (!is_known(totals[points - 1]))
        return;
    const char *verdict =
        verdict_names[w->c->diff.ranking.outcomes[plot->series->newest].change.verdict];
    output_printf(w->out, "<path class=\"newest %s\" d=\"M%.2f %.1fh0\"/>\n",
                  verdict ? verdict : "", x_of(w, (double)points - 0.5),
                  y_of(plot, totals[points - 1]));
}

static void put_tooltips(const struct history_writer *w, const struct series_plot *plot)
{
    const string_list *points = &w->c->history->points;
    for (size_t i = 0; i < points->count && points->count <= MOST_POINTS_WITH_TOOLTIPS; i++) {
        double total = plot->series->totals[i];
        output_printf(w->out, "<rect x=\"%.2f\" width=\"%.2f\" height=\"100\">", x_of(w, (double)i),
                      x_of(w, 1));
        html_element(w->out, "<title>", points->at[i], ": ");
        html_element(w->out, "",
                     is_known(total) ? amount_text(w->out->pool, w->c->diff.evidence, total, PLAIN)
                                     : "missing or failed",
                     "</title></rect>\n");
    }
}

/* From the latest back, each that has room. */
static void put_step_labels(const struct history_writer *w, const struct series_plot *plot)
{
    double taken = INFINITY;
    for (size_t i = plot->series->steps.count; i--;) {
        const struct step *step = &plot->series->steps.at[i];
        double x = fmax(10, fmin(90, x_of(w, (double)step->point)));
        if (taken - x < STEP_LABEL_ROOM)
            continue;
        output_printf(w->out, "<span class=\"step-label %s\" style=\"left:%.1f%%\">",
                      direction_of(step), taken = x);
        html_element(w->out, "",
                     signed_change_text(w->out->pool, step->diff.evidence, step_change(step)),
                     "</span>\n");
    }
}

static void put_plot(const struct history_writer *w, const struct series_plot *plot,
                     const char *label)
{
    struct output *out = w->out;
    const struct evidence *e = w->c->diff.evidence;
    const string_list *points = &w->c->history->points;
    output_text(out, "<figure class=\"series\">\n<figcaption>");
    html_label(out, label, plot->series->name);
    html_element(out, "</figcaption>\n<div class=\"y-axis\"><span>",
                 amount_text(out->pool, e, plot->scale.high, PLAIN), "</span>");
    html_element(out, "<span>", amount_text(out->pool, e, plot->scale.low, PLAIN),
                 "</span></div>\n");
    html_element(out,
                 "<div class=\"drawing\"><svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\" "
                 "role=\"img\" aria-label=\"The totals of ",
                 plot->series->name, ", in order\">\n");
    put_levels(w, plot);
    put_points(w, plot);
    put_tooltips(w, plot);
    output_text(out, "</svg>\n");
    put_step_labels(w, plot);
    output_text(out, "</div>\n<div class=\"x-axis\"><span>");
    html_label(out, w->point_labels[0], points->at[0]);
    output_text(out, "</span><span>");
    if (points->count > 1)
        html_label(out, w->point_labels[points->count - 1], VEC_LAST(*points));
    output_text(out, "</span></div>\n</figure>\n");
}

void write_history_section(struct output *out, const comparison *c)
{
    struct history_writer w = {out, c,
                               labels_fit(out->pool, &c->history->points, POINT_LABEL_WIDTH).at};
    struct grid table = ranking_grid(out->pool, c);
    struct series_plots plots = series_plots_make(out->pool, c);
    string_list names = {0};
    VEC_EACH (plot, plots.list)
        VEC_PUSH(out->pool, names, plot->series->name);
    const char **labels = labels_fit(out->pool, &names, CHART_LABEL_WIDTH).at;
    output_text(out, "<section id=\"history\">\n<h2>History</h2>\n");
    html_grid(out, &table, NULL);
    html_element(out, "<p class=\"caption\">", measure_title(out->pool, c->diff.evidence),
                 " at each point. A level line is the median between two steps, and the large dot "
                 "is the newest point. The scales do not start at zero.");
    if (plots.left_out)
        output_printf(out, " %zu more series have no chart: see --all.", plots.left_out);
    output_text(out, "</p>\n<div class=\"multiples\">\n");
    for (size_t i = 0; i < plots.list.count; i++)
        put_plot(&w, &plots.list.at[i], labels[i]);
    output_text(out, "</div>\n</section>\n");
}
