/*
 * Draws the ranking, the waterfalls and the categories. Each chart is an HTML table with a column
 * of shapes, so that its text keeps its size and wraps on any screen.
 */
#include "report/wording.h"
#include "write/html/html.h"

enum {
    MOST_WATERFALLS = 100,
    OPEN_WATERFALLS = 6
};

/* Draws a shape, styled by assets/charts.css, between two values. With a NaN it draws nothing. */
static void add_shape(struct text *plot, struct axis axis, const char *style, double from,
                      double to)
{
    if (!is_known(from) || !is_known(to))
        return;
    double left = axis_pct(axis, fmin(from, to)), right = axis_pct(axis, fmax(from, to));
    text_printf(plot, "<span class=\"%s\" style=\"left:%.1f%%", style, left);
    if (right > left)
        text_printf(plot, ";width:%.1f%%", right - left);
    text_printf(plot, "\"></span>");
}

/*
 * A run's dot in the ranking shows its change, in percent of its baseline. A change, interval or
 * band that is NaN is not drawn.
 */
struct dot {
    enum verdict verdict;
    double change;
    struct interval interval, tie_band;
};

static struct dot dot_of(const comparison *c, size_t run)
{
    const struct evidence *e = c->diff.evidence;
    const struct judgement *change = &c->diff.ranking.outcomes[run].change;
    struct dot dot = {change->verdict, ABSENT, {ABSENT, ABSENT}, {ABSENT, ABSENT}};
    if (change->verdict == VERDICT_BASELINE && !is_reference(e, run))
        dot.change = 0;
    if (!is_compared(e, run))
        return dot;
    dot.change = change->delta_pct;
    dot.interval = change->interval_pct;
    if (!is_known(dot.interval.low) && change->tie_band_pct > 0)
        dot.tie_band = (struct interval){fmax(-100, -change->tie_band_pct), change->tie_band_pct};
    return dot;
}

static const char *html_dot(struct pool *pool, struct axis axis, const tick_list *ticks,
                            struct dot dot)
{
    struct text plot = {.pool = pool};
    const char *verdict = verdict_names[dot.verdict];
    add_shape(&plot, axis, "band", dot.tie_band.low, dot.tie_band.high);
    VEC_EACH (tick, *ticks)
        add_shape(&plot, axis, *tick == 0 ? "zero" : "tick", *tick, *tick);
    if (is_known(dot.interval.low))
        add_shape(&plot, axis, "interval", dot.interval.low, dot.interval.high);
    else
        add_shape(&plot, axis, "stem", 0, dot.change);
    add_shape(&plot, axis, pool_printf(pool, "dot %s", verdict ? verdict : "tie"), dot.change,
              dot.change);
    return text_string(&plot);
}

static void write_ranking_with_dots(struct output *out, const comparison *c,
                                    const struct grid *ranking)
{
    struct pool *pool = out->pool;
    const double band_margin = 1.2;
    id_list runs = ranking_runs(pool, c);
    struct axis axis = {.low = -0.5, .high = 0.5};
    double narrowest_band = ABSENT;
    bool has_intervals = false;
    VEC_EACH (run, runs) {
        struct dot dot = dot_of(c, *run);
        const double values[] = {dot.change, dot.interval.low, dot.interval.high,
                                 band_margin * dot.tie_band.low, band_margin * dot.tie_band.high};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            axis_include(&axis, values[i]);
        narrowest_band = fmin(narrowest_band, dot.tie_band.high);
        has_intervals |= is_known(dot.interval.low);
    }
    axis.low = fmax(axis.low, -100);
    tick_list ticks = axis_ticks(pool, axis);
    struct text scale = {.pool = pool};
    VEC_EACH (tick, ticks)
        text_printf(&scale, "<span class=\"tick-label\" style=\"left:%.1f%%\">%s%g%%</span>",
                    axis_pct(axis, *tick), *tick > 0 ? "+" : "", *tick);
    string_list plots = {0};
    VEC_PUSH(pool, plots, text_string(&scale));
    VEC_EACH (run, runs) {
        struct dot dot = dot_of(c, *run);
        /*
         * A shaded band in each run's row shows the changes that count as a tie. The baseline's row
         * gets the narrowest band, so that the shading has no gap.
         */
        if (dot.verdict == VERDICT_BASELINE && plan_has_one_baseline(&c->diff.evidence->plan))
            dot.tie_band = (struct interval){-narrowest_band, narrowest_band};
        VEC_PUSH(pool, plots, html_dot(pool, axis, &ticks, dot));
    }
    write_grid(out, ranking, plots.at);
    write_caption(out, ranking_caption(pool, has_intervals, is_known(narrowest_band)));
}

void write_ranking(struct output *out, const comparison *c)
{
    struct pool *pool = out->pool;
    const struct evidence *e = c->diff.evidence;
    struct grid ranking = ranking_grid(pool, c);
    if (!grid_rows(&ranking))
        return;
    bool has_dots = !c->overview.table && is_ranked(e) && e->plan.count > 1;
    const char *heading = has_dots ? "Ranking" : "Builds";
    open_section(out, (struct section_title){c->overview.words.ranking_id, heading, heading});
    if (has_dots)
        write_ranking_with_dots(out, c, &ranking);
    else
        write_grid(out, &ranking, NULL);
    struct text meanings = {.pool = pool};
    struct map explained = {0};
    for (size_t column = 0; column < ranking.columns.count; column++) {
        const char *title = grid_at(&ranking, 0, column)->text, *meaning = column_meaning(title);
        if (meaning && map_add(pool, &explained, key_string(title)))
            text_printf(&meanings, "<dt>%s</dt><dd>%s</dd>\n", title, html_text(pool, meaning));
    }
    if (explained.count)
        output_printf(out,
                      "<details id=\"columns\" class=\"caption\"><summary>What the columns mean"
                      "</summary><dl>\n%s</dl></details>\n",
                      text_string(&meanings));
    output_text(out, "</section>\n");
}

static void write_bar_row(struct output *out, const char *style, const char *label_markup,
                          const struct text *plot, const char *amount)
{
    output_printf(
        out,
        "<tr class=\"%s\"><th scope=\"row\">%s</th><td class=\"chart\"><div class=\"plot\">"
        "%s</div></td><td class=\"number\">%s</td></tr>\n",
        style, label_markup, text_string(plot), html_text(out->pool, amount));
}

static const char **html_run_labels(struct pool *pool, const struct evidence *e)
{
    string_list names = {0};
    for (size_t run = 0; run < e->plan.count; run++)
        VEC_PUSH(pool, names, e->plan.runs[run].name);
    return html_labels(pool, &names);
}

/* A waterfall chart leads from a baseline's total to a run's, with a bar for each term. */
struct waterfall {
    const struct diff *diff;
    line_list lines;
    const char **line_labels, **run_labels;
    size_t run;
    const char *title;
    enum verdict verdict;
    /* Only the waterfall of a step in a history has a series and a point. */
    const struct history_series *series;
    size_t point;
};

typedef VEC(struct waterfall) waterfall_list;

/*
 * Returns a waterfall with a diff's lines and labels. The caller sets the run, title and verdict.
 */
static struct waterfall waterfall_of(struct pool *pool, const struct diff *d, line_list lines)
{
    string_list names = {0};
    VEC_EACH (line, lines)
        VEC_PUSH(pool, names, term_label(line->term));
    return (struct waterfall){d, lines, html_labels(pool, &names),
                              .run_labels = html_run_labels(pool, d->evidence)};
}

static void write_total_row(struct output *out, const struct waterfall *waterfall, struct axis axis,
                            size_t run, double position)
{
    const struct evidence *e = waterfall->diff->evidence;
    struct text plot = {.pool = out->pool};
    add_shape(&plot, axis, "tick", 0, 0);
    add_shape(&plot, axis, "end", position, position);
    write_bar_row(out, "strong", waterfall->run_labels[run], &plot,
                  amount_text(out->pool, e, e->totals[run].value, PLAIN));
}

static void write_waterfall(struct output *out, const struct page_view *view,
                            const struct waterfall *waterfall, struct axis axis, const char *label)
{
    struct pool *pool = out->pool;
    const struct evidence *e = waterfall->diff->evidence;
    size_t run = waterfall->run;
    const char *verdict = verdict_names[waterfall->verdict];
    double pct = waterfall->diff->ranking.outcomes[run].change.delta_pct, position = 0;
    output_printf(out, "<summary>%s", label);
    if (verdict)
        output_printf(out, " <span class=\"badge %s\">%s %s</span>", verdict, verdict,
                      is_known(pct) ? change_text(pool, pct) : "");
    output_text(out, "</summary>\n<table class=\"bars\">\n");
    write_total_row(out, waterfall, axis, baseline_of(e, run), 0);
    for (size_t i = 0; i < waterfall->lines.count; i++) {
        struct term term = waterfall->lines.at[i].term;
        struct change change = term_change(e, term, run, e->basis.cost);
        double from = position;
        position += or_zero(change.delta);
        struct text plot = {.pool = pool};
        add_shape(&plot, axis, "tick", 0, 0);
        add_shape(&plot, axis, "link", from, from);
        add_shape(&plot, axis, "link onward", position, position);
        if (position != from)
            add_shape(&plot, axis, change.delta > 0 ? "bar slower" : "bar faster", from, position);
        const char *amount = change.presence == PRESENT_UNKNOWN ? "unknown" : "absent";
        if (is_known(change.delta))
            amount = amount_text(pool, e, change.delta, SIGNED);
        write_bar_row(out, term.row && is_known(change.delta) ? "plain" : "quiet",
                      html_row_link(pool, page_row_id(view, term), run, waterfall->line_labels[i]),
                      &plot, pool_printf(pool, "%s%s", amount, change.significant ? " *" : ""));
    }
    write_total_row(out, waterfall, axis, run, total_delta(e, run));
    output_text(out, "</table>\n");
}

/* All the waterfalls of a section share one axis, so that a small change looks small. */
static void write_waterfall_section(struct output *out, const struct page_view *view,
                                    waterfall_list all, struct section_title title,
                                    const char *ends)
{
    struct pool *pool = out->pool;
    size_t count = view->c->shown.shows_all ? all.count : at_most(all.count, MOST_WATERFALLS);
    if (!count)
        return;
    struct axis axis = {0};
    bool has_significant_bar = false, is_open = true;
    string_list titles = {0};
    for (const struct waterfall *waterfall = all.at; waterfall < all.at + count; waterfall++) {
        const struct evidence *e = waterfall->diff->evidence;
        double position = 0;
        VEC_EACH (line, waterfall->lines) {
            struct change change = term_change(e, line->term, waterfall->run, e->basis.cost);
            axis_include(&axis, position += or_zero(change.delta));
            has_significant_bar |= change.significant;
        }
        axis_include(&axis, total_delta(e, waterfall->run));
        VEC_PUSH(pool, titles, waterfall->title);
    }
    const char **labels = html_labels(pool, &titles);
    open_section(out, title);
    write_caption(out, waterfalls_caption(pool, view->c->diff.evidence, ends, has_significant_bar,
                                          all.count - count));
    output_text(out, "<div class=\"multiples\">\n");
    for (size_t i = 0; i < count; i++) {
        if (is_open && (i == OPEN_WATERFALLS || all.at[i].verdict == VERDICT_TIE)) {
            output_text(out, "</div>\n<div class=\"folded\">\n");
            is_open = false;
        }
        output_printf(out, "<details id=\"%s-%zu\"%s>", title.id, i, is_open ? " open" : "");
        write_waterfall(out, view, &all.at[i], axis, labels[i]);
        output_text(out, "</details>\n");
    }
    output_text(out, "</div>\n</section>\n");
}

static int latest_first(const void *first, const void *second)
{
    const struct waterfall *a = first, *b = second;
    return a->point != b->point ? ORDER(b->point, a->point) : ORDER(a->series, b->series);
}

static waterfall_list waterfalls_of_steps(struct pool *pool, const struct history *history)
{
    waterfall_list all = {0};
    VEC_EACH (series, history->series) {
        VEC_EACH (step, series->steps) {
            struct waterfall waterfall =
                waterfall_of(pool, &step->diff, lines_of_waterfall(pool, &step->diff));
            waterfall.run = STEP_AFTER;
            waterfall.title =
                pool_printf(pool, "%s at %s", series->name, history->points.at[step->point]);
            waterfall.point = step->point;
            waterfall.series = series;
            waterfall.verdict = step_verdict(step);
            if (waterfall.lines.count)
                VEC_PUSH(pool, all, waterfall);
        }
    }
    VEC_SORT(all, latest_first);
    return all;
}

void write_waterfalls(struct output *out, const struct page_view *view)
{
    const comparison *c = view->c;
    write_waterfall_section(out, view, waterfalls_of_steps(out->pool, c->diff.history),
                            (struct section_title){"steps", "Steps", "What explains each step"},
                            "the old level to the new one");
    line_list lines = lines_of_waterfall(out->pool, &c->diff);
    if (!lines.count || c->overview.hides_waterfalls)
        return;
    struct waterfall waterfall = waterfall_of(out->pool, &c->diff, lines);
    waterfall_list all = {0};
    VEC_EACH (run, view->by_interest) {
        waterfall.run = *run;
        waterfall.title = c->diff.evidence->plan.runs[*run].name;
        waterfall.verdict = c->diff.ranking.outcomes[*run].change.verdict;
        VEC_PUSH(out->pool, all, waterfall);
    }
    struct page_words words = c->overview.words;
    write_waterfall_section(out, view, all, words.waterfalls, words.waterfall_ends);
}

static const char *html_category(struct pool *pool, const struct category_cost *category)
{
    return category->name ? html_text(pool, category->name) : "everything else";
}

void write_categories(struct output *out, const struct page *page)
{
    struct pool *pool = out->pool;
    const struct page_view *view = &page->views.at[0];
    const struct evidence *e = view->c->diff.evidence;
    if (!page->categories.count)
        return;
    const char **labels = html_run_labels(pool, e);
    struct axis axis = {0};
    VEC_EACH (run, view->columns)
        axis_include(&axis, e->totals[*run].value);
    const char *heading = pool_printf(pool, "%s by category", measure_title(pool, e));
    open_section(out, (struct section_title){"categories", "Categories", heading});
    output_text(out, "<p class=\"legend\">\n");
    VEC_EACH (category, page->categories)
        output_printf(out, "<span><span class=\"swatch fill%td\"></span>%s</span>\n",
                      category - page->categories.at, html_category(pool, category));
    output_text(out, "</p>\n<table class=\"bars\">\n");
    VEC_EACH (run, view->columns) {
        struct text plot = {.pool = pool};
        double sum = 0;
        VEC_EACH (category, page->categories) {
            double cost = or_zero(category->costs[*run]), left = axis_pct(axis, sum);
            if (cost <= 0)
                continue;
            sum += cost;
            text_printf(&plot,
                        "<span class=\"bar fill%td\" style=\"left:%.1f%%;width:%.1f%%\" "
                        "title=\"%s: %s\"></span>",
                        category - page->categories.at, left, axis_pct(axis, sum) - left,
                        html_category(pool, category),
                        html_text(pool, amount_text(pool, e, cost, PLAIN)));
        }
        write_bar_row(out, "plain", labels[*run], &plot,
                      amount_text(pool, e, e->totals[*run].value, PLAIN));
    }
    output_text(out, "</table>\n</section>\n");
}
