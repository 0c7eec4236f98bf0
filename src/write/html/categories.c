/* Each run's cost by category, as a stacked bar. Each category has a pattern as well as a colour.
 */
#include "compare/breakdown.h"
#include "report/page/outline.h"
#include "report/page/scale.h"
#include "report/wording.h"
#include "write/html/markup.h"
#include "write/html/sections.h"

enum {
    MOST_CATEGORIES = 7 /* assets/charts.css has a fill for each */
};

static double listed_cost(const struct breakdown *breakdown, size_t run)
{
    double sum = 0;
    VEC_EACH (category, breakdown->categories)
        sum += category->costs[run];
    return sum;
}

static void put_stack(struct output *out, const struct evidence *e,
                      const struct breakdown *breakdown, struct scale scale, size_t run)
{
    double sum = 0;
    output_text(out, "<td class=\"chart\"><div class=\"plot\">");
    for (size_t i = 0; i < breakdown->categories.count; i++) {
        const struct category_cost *category = &breakdown->categories.at[i];
        double cost = category->costs[run];
        if (!(cost > 0))
            continue;
        output_printf(out, "<span class=\"bar fill%zu\" style=\"left:%.1f%%;width:%.1f%%\"", i,
                      scale_place(scale, sum), scale_place(scale, cost));
        html_element(out, " title=\"", category->name, ": ");
        html_element(out, "", amount_text(out->pool, e, cost, PLAIN), "\"></span>");
        sum += cost;
    }
    html_element(out, "</div></td><td class=\"number\">",
                 sum > 0 ? amount_text(out->pool, e, sum, PLAIN) : "not listed", "</td>");
}

void write_category_section(struct output *out, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct breakdown breakdown = break_down(out->pool, e, MOST_CATEGORIES);
    /* One category would only repeat the ranking. */
    if (breakdown.categories.count < 2)
        return;
    id_list runs = outline_columns(out->pool, c);
    const char **labels = run_labels(out->pool, e, CHART_LABEL_WIDTH);
    struct scale scale = {0};
    VEC_EACH (run, runs)
        scale_include(&scale, listed_cost(&breakdown, *run));
    html_element(out, "<section id=\"categories\">\n<h2>",
                 metric_title(out->pool, e, breakdown.metric), " by category</h2>\n");
    output_text(out, "<p class=\"caption\">Of the functions that the profiles list.</p>\n"
                     "<p class=\"legend\">\n");
    for (size_t i = 0; i < breakdown.categories.count; i++) {
        output_printf(out, "<span><span class=\"swatch fill%zu\"></span>", i);
        html_element(out, "", breakdown.categories.at[i].name, "</span>\n");
    }
    output_text(out, "</p>\n<table class=\"bars\">\n");
    VEC_EACH (run, runs) {
        output_text(out, "<tr><th scope=\"row\">");
        html_label(out, labels[*run], e->plan.runs[*run].name);
        output_text(out, "</th>");
        put_stack(out, e, &breakdown, scale, *run);
        output_text(out, "</tr>\n");
    }
    output_text(out, "</table>\n</section>\n");
}
