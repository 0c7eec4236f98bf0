/* A drawing is SVG that stretches to any size. Its text is HTML, which does not stretch. */
#include "report/page/line_charts.h"
#include "report/fit/labels.h"
#include "write/html/sections.h"
#include "write/json_tree.h"

/* A dot is a line of no length with round ends, as a circle would stretch. */
static void put_stroke(struct output *out, const struct stroke *stroke)
{
    if (!stroke->marks.count)
        return;
    output_printf(out, "<path class=\"%s\" d=\"", stroke->style);
    VEC_EACH (mark, stroke->marks)
        output_printf(out, "%c%.2f %.1f%s",
                      stroke->is_joined && mark > stroke->marks.at ? 'L' : 'M', mark->x,
                      100 - mark->y, stroke->is_joined ? "" : "h0");
    output_text(out, "\"/>\n");
}

static void put_labels(struct output *out, const char *kind, const mark_list *marks)
{
    VEC_EACH (mark, *marks) {
        output_printf(out, "<span class=\"%s %s\" style=\"left:%.1f%%;bottom:%.1f%%\">", kind,
                      mark->style ? mark->style : "", mark->x, mark->y);
        html_element(out, "", mark->text, "</span>\n");
    }
}

/* Each point is [x, y, text], for assets/charts.js. */
static void put_points(struct output *out, struct json_tree *tree, const mark_list *points)
{
    json_t *list = json_start(tree, json_array());
    VEC_EACH (point, *points) {
        json_t *entry = json_put(tree, list, NULL, json_array());
        json_put_number(tree, entry, NULL, round_places(point->x, 2));
        json_put_number(tree, entry, NULL, round_places(point->y, 1));
        json_put_text(tree, entry, NULL, text_printable(out->pool, point->text));
    }
    output_text(out, "<script type=\"application/json\">");
    json_flush(tree);
    output_text(out, "</script>\n");
}

static void put_chart(struct output *out, struct json_tree *tree, const struct line_chart *chart,
                      const char *label)
{
    output_text(out, "<figure class=\"series\">\n<figcaption>");
    html_label(out, label, chart->title);
    output_text(out, "</figcaption>\n<div class=\"drawing\"><svg viewBox=\"0 0 100 100\" "
                     "preserveAspectRatio=\"none\" aria-hidden=\"true\">\n");
    VEC_EACH (tick, chart->y_ticks)
        output_printf(out, "<path class=\"rule\" d=\"M0 %.1fH100\"/>\n", 100 - tick->y);
    VEC_EACH (tick, chart->x_ticks)
        output_printf(out, "<path class=\"rule\" d=\"M%.2f 0V103\"/>\n", tick->x);
    VEC_EACH (stroke, chart->strokes)
        put_stroke(out, stroke);
    output_text(out, "</svg>\n");
    put_labels(out, "x-tick", &chart->x_ticks);
    put_labels(out, "y-tick", &chart->y_ticks);
    put_labels(out, "step-label", &chart->labels);
    output_text(out, "</div>\n<p class=\"legend\">");
    VEC_EACH (entry, chart->legend) {
        output_printf(out,
                      "<span><svg viewBox=\"0 0 24 8\"><path class=\"%s\" d=\"M0 4H24\"/></svg>",
                      entry->style);
        html_element(out, "", entry->text, "</span>");
    }
    output_text(out, "</p>\n");
    html_caption(out, chart->footnote);
    put_points(out, tree, &chart->points);
    output_text(out, "</figure>\n");
}

void write_line_charts(struct output *out, const comparison *c)
{
    struct line_charts charts =
        c->history ? history_charts(out->pool, c) : parameter_charts(out->pool, c);
    if (!charts.list.count)
        return;
    string_list titles = {0};
    VEC_EACH (chart, charts.list)
        VEC_PUSH(out->pool, titles, chart->title);
    const char **labels = labels_fit(out->pool, &titles, CHART_LABEL_WIDTH).at;
    struct json_tree *tree = json_tree_new(out, true);
    html_section(out, "charts", "Charts", c->history ? "Over time" : "Along each parameter");
    html_caption(out, charts.caption);
    output_text(out, "<div class=\"multiples\">\n");
    for (size_t i = 0; i < charts.list.count; i++)
        put_chart(out, tree, &charts.list.at[i], labels[i]);
    output_text(out, "</div>\n</section>\n");
}
