/* Each chart here is a table whose cells hold shapes, so that its text keeps its size and wraps. */
#include "report/page/ranking.h"
#include "report/page/waterfalls.h"
#include "report/wording.h"
#include "write/html/sections.h"

enum {
    OPEN_WATERFALLS = 6
};

static void put_shape(struct output *out, struct axis axis, const char *shape, double from,
                      double to)
{
    if (is_known(from) && is_known(to))
        html_shape(out, shape, axis_place(axis, from), axis_place(axis, to));
}

static void put_dot(struct output *out, size_t row, const void *chart)
{
    const struct dot_plot *plot = chart;
    if (!row) {
        VEC_EACH (tick, plot->ticks)
            output_printf(out, "<span class=\"tick-label\" style=\"left:%.1f%%\">%s%g%%</span>",
                          axis_place(plot->axis, *tick), *tick > 0 ? "+" : "", *tick);
        return;
    }
    const struct dot *dot = &plot->dots.at[row - 1];
    const char *verdict = verdict_names[dot->verdict];
    put_shape(out, plot->axis, "band", dot->tie.low, dot->tie.high);
    VEC_EACH (tick, plot->ticks)
        put_shape(out, plot->axis, *tick == 0 ? "zero" : "tick", *tick, *tick);
    if (is_known(dot->interval.low))
        put_shape(out, plot->axis, "interval", dot->interval.low, dot->interval.high);
    else
        put_shape(out, plot->axis, "stem", 0, dot->change);
    put_shape(out, plot->axis, pool_printf(out->pool, "dot %s", verdict ? verdict : "tie"),
              dot->change, dot->change);
}

static void put_column_meanings(struct output *out, const struct grid *grid)
{
    struct map told = {0};
    for (size_t column = 0; column < grid->columns.count; column++) {
        const char *title = grid_at(grid, 0, column)->text, *meaning = column_meaning(title);
        if (!meaning || !map_add(out->pool, &told, key_string(title)))
            continue;
        if (told.count == 1)
            output_text(out, "<details id=\"columns\" class=\"caption\"><summary>What the columns "
                             "mean</summary><dl>\n");
        html_element(out, "<dt>", title, "</dt>");
        html_element(out, "<dd>", meaning, "</dd>\n");
    }
    output_text(out, told.count ? "</dl></details>\n" : "");
}

void write_ranking(struct output *out, const comparison *c)
{
    struct grid ranking = ranking_grid(out->pool, c);
    if (!grid_rows(&ranking))
        return;
    struct dot_plot plot = dot_plot_make(out->pool, c);
    const char *heading = plot.dots.count ? "Ranking" : "Builds";
    html_section(out, c->history ? "history" : "ranking", heading, heading);
    html_grid(out, &ranking, plot.dots.count ? &(struct chart_column){put_dot, &plot} : NULL);
    html_caption(out, plot.caption);
    put_column_meanings(out, &ranking);
    output_text(out, "</section>\n");
}

struct waterfall_writer {
    struct output *out;
    const struct page_outline *outline;
    struct axis axis;
    /* All waterfalls of one diff have the same bars, so the labels are made once for it. */
    const struct diff *labelled;
    const char **run_labels, **bar_labels;
};

static void label_waterfall(struct waterfall_writer *w, const struct waterfall *waterfall)
{
    struct pool *pool = w->out->pool;
    string_list names = {0};
    VEC_EACH (bar, waterfall->bars)
        VEC_PUSH(pool, names, term_label(bar->term));
    w->labelled = waterfall->diff;
    w->run_labels = run_labels(pool, waterfall->diff->evidence, CHART_LABEL_WIDTH);
    w->bar_labels = labels_fit(pool, &names, CHART_LABEL_WIDTH).at;
}

static void open_plot(const struct waterfall_writer *w)
{
    output_text(w->out, "</th><td class=\"chart\"><div class=\"plot\">");
    put_shape(w->out, w->axis, "tick", 0, 0);
}

static void close_plot(struct output *out, const char *amount)
{
    html_element(out, "</div></td><td class=\"number\">", amount, "</td></tr>\n");
}

static void put_total(const struct waterfall_writer *w, size_t run, double position)
{
    const struct evidence *e = w->labelled->evidence;
    output_text(w->out, "<tr class=\"strong\"><th scope=\"row\">");
    html_label(w->out, w->run_labels[run], e->plan.runs[run].name);
    open_plot(w);
    put_shape(w->out, w->axis, "end", position, position);
    close_plot(w->out, amount_text(w->out->pool, e, e->totals[run].value, PLAIN));
}

static void put_bar(const struct waterfall_writer *w, const struct waterfall_bar *bar, size_t run,
                    const char *label)
{
    struct output *out = w->out;
    struct change change = bar->change;
    output_printf(out, "<tr class=\"%s\"><th scope=\"row\">",
                  bar->term.row && is_known(change.delta) ? "plain" : "quiet");
    html_row_link(out, outline_find(w->outline, bar->term), run, label, term_label(bar->term));
    open_plot(w);
    put_shape(out, w->axis, "link", bar->from, bar->from);
    put_shape(out, w->axis, "link onward", bar->to, bar->to);
    if (bar->to != bar->from)
        put_shape(out, w->axis, change.delta > 0 ? "bar slower" : "bar faster", bar->from, bar->to);
    const char *amount = change.presence == PRESENT_UNKNOWN ? "unknown" : "absent";
    if (is_known(change.delta))
        amount = amount_text(out->pool, w->labelled->evidence, change.delta, SIGNED);
    close_plot(out, pool_printf(out->pool, "%s%s", amount, change.significant ? " *" : ""));
}

static void put_waterfall(struct waterfall_writer *w, const struct waterfall *waterfall,
                          const char *label)
{
    struct output *out = w->out;
    const struct evidence *e = waterfall->diff->evidence;
    const char *verdict = verdict_names[waterfall->verdict];
    double pct = waterfall->diff->ranking.outcomes[waterfall->run].change.delta_pct;
    if (w->labelled != waterfall->diff)
        label_waterfall(w, waterfall);
    output_text(out, "<summary>");
    html_label(out, label, waterfall->title);
    if (verdict)
        output_printf(out, " <span class=\"badge %s\">%s %s</span>", verdict, verdict,
                      is_known(pct) ? change_text(out->pool, pct) : "");
    output_text(out, "</summary>\n<table class=\"bars\">\n");
    put_total(w, baseline_of(e, waterfall->run), 0);
    for (size_t i = 0; i < waterfall->bars.count; i++)
        put_bar(w, &waterfall->bars.at[i], waterfall->run, w->bar_labels[i]);
    put_total(w, waterfall->run, total_delta(e, waterfall->run));
    output_text(out, "</table>\n");
}

struct section_words {
    const char *id, *menu, *heading, *ends;
};

static void put_waterfalls(struct output *out, const struct page_view *view, struct waterfalls all,
                           struct section_words words)
{
    const struct evidence *e = view->c->diff.evidence;
    if (!all.list.count)
        return;
    struct text caption = {.pool = out->pool};
    SAY(&caption, "%s, part by part from %s.", metric_title(out->pool, e, e->basis.cost),
        words.ends);
    if (!e->basis.costs_add_up)
        SAY(&caption, "Each function counts by the thread that spent longest in it.");
    if (all.has_significant_bar)
        SAY(&caption, "* marks a change that stands out from the repeats.");
    if (all.left_out)
        SAY(&caption, "--all adds %zu more.", all.left_out);
    html_section(out, words.id, words.menu, words.heading);
    html_caption(out, text_string(&caption));
    struct waterfall_writer w = {.out = out, .outline = &view->outline, .axis = all.axis};
    string_list titles = {0};
    VEC_EACH (waterfall, all.list)
        VEC_PUSH(out->pool, titles, waterfall->title);
    const char **labels = labels_fit(out->pool, &titles, CHART_LABEL_WIDTH).at;
    output_text(out, "<div class=\"multiples\">\n");
    bool is_open = true;
    for (size_t i = 0; i < all.list.count; i++) {
        if (is_open && (i == OPEN_WATERFALLS || all.list.at[i].verdict == VERDICT_TIE)) {
            output_text(out, "</div>\n<div class=\"folded\">\n");
            is_open = false;
        }
        output_printf(out, "<details id=\"%s-%zu\"%s>", words.id, i, is_open ? " open" : "");
        put_waterfall(&w, &all.list.at[i], labels[i]);
        output_text(out, "</details>\n");
    }
    output_text(out, "</div>\n</section>\n");
}

void write_waterfalls(struct output *out, const struct page_view *view)
{
    const comparison *c = view->c;
    struct section_words words = {"waterfalls", "Changes", "What explains each change",
                                  "the baseline's total to each build's own"};
    if (c->history) {
        put_waterfalls(out, view, waterfalls_of_steps(out->pool, c),
                       (struct section_words){"steps", "Steps", "What explains each step",
                                              "the old level to the new one"});
        words = (struct section_words){"waterfalls", "Newest", "What explains the newest point",
                                       "the level before it"};
    } else if (c->overview.hides_functions) {
        return;
    }
    put_waterfalls(out, view, waterfalls_of_runs(out->pool, c), words);
}

static const char *category_name(const struct category_cost *category)
{
    return category->name ? category->name : "everything else";
}

static void put_stack(struct output *out, const comparison *c, struct axis axis, size_t run)
{
    const struct evidence *e = c->diff.evidence;
    const struct breakdown *breakdown = &c->extras->categories;
    double sum = 0;
    output_text(out, "</th><td class=\"chart\"><div class=\"plot\">");
    VEC_EACH (category, breakdown->categories) {
        double cost = or_zero(category->costs[run]), left = axis_place(axis, sum);
        if (cost <= 0)
            continue;
        sum += cost;
        output_printf(out, "<span class=\"bar fill%td\" style=\"left:%.1f%%;width:%.1f%%\"",
                      category - breakdown->categories.at, left, axis_place(axis, sum) - left);
        html_element(out, " title=\"", category_name(category), ": ");
        html_element(out, "", amount_text(out->pool, e, cost, PLAIN), "\"></span>");
    }
    close_plot(out, amount_text(out->pool, e, e->totals[run].value, PLAIN));
}

void write_categories(struct output *out, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    const struct breakdown *breakdown = &c->extras->categories;
    if (!breakdown->categories.count)
        return;
    id_list runs = outline_columns(out->pool, c);
    const char **labels = run_labels(out->pool, e, CHART_LABEL_WIDTH);
    struct axis axis = {0};
    VEC_EACH (run, runs)
        axis_include(&axis, e->totals[*run].value);
    html_section(out, "categories", "Categories",
                 pool_printf(out->pool, "%s by category", measure_title(out->pool, e)));
    output_text(out, "<p class=\"legend\">\n");
    for (size_t i = 0; i < breakdown->categories.count; i++) {
        output_printf(out, "<span><span class=\"swatch fill%zu\"></span>", i);
        html_element(out, "", category_name(&breakdown->categories.at[i]), "</span>\n");
    }
    output_text(out, "</p>\n<table class=\"bars\">\n");
    VEC_EACH (run, runs) {
        output_text(out, "<tr><th scope=\"row\">");
        html_label(out, labels[*run], e->plan.runs[*run].name);
        put_stack(out, c, axis, *run);
    }
    output_text(out, "</table>\n</section>\n");
}
