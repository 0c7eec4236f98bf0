/* A chart is a table whose cells hold shapes, so that its text keeps its size and wraps. */
#include "report/page/waterfalls.h"
#include "report/fit/labels.h"
#include "report/wording.h"
#include "write/html/markup.h"
#include "write/html/sections.h"

enum {
    OPEN_WATERFALLS = 6
};

struct waterfall_writer {
    struct output *out;
    struct scale scale;
    const struct diff *labelled;           /* the comparison that the labels are for */
    const char **run_labels, **bar_labels; /* its waterfalls all have the same bars */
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

static void open_line(const struct waterfall_writer *w, const char *tone, const char *label,
                      const char *name)
{
    output_printf(w->out, "<tr class=\"%s\"><th scope=\"row\">", tone);
    html_label(w->out, label, name);
    output_text(w->out, "</th><td class=\"chart\"><div class=\"plot\">");
    html_shape(w->out, "tick", scale_place(w->scale, 0), scale_place(w->scale, 0));
}

static void close_line(const struct waterfall_writer *w, const char *amount)
{
    html_element(w->out, "</div></td><td class=\"number\">", amount, "</td></tr>\n");
}

static void put_total(const struct waterfall_writer *w, size_t run, double position)
{
    const struct evidence *e = w->labelled->evidence;
    open_line(w, "strong", w->run_labels[run], e->plan.runs[run].name);
    html_shape(w->out, "end", scale_place(w->scale, position), scale_place(w->scale, position));
    close_line(w, amount_text(w->out->pool, e, e->totals[run].value, PLAIN));
}

static void put_bar(const struct waterfall_writer *w, const struct waterfall_bar *bar,
                    const char *label)
{
    struct change change = bar->change;
    double from = scale_place(w->scale, bar->from), to = scale_place(w->scale, bar->to);
    open_line(w, bar->term.row && is_known(change.delta) ? "plain" : "quiet", label,
              term_label(bar->term));
    html_shape(w->out, "link", from, from);
    html_shape(w->out, "link onward", to, to);
    html_shape(w->out,
               change.delta > 0   ? "bar slower"
               : change.delta < 0 ? "bar faster"
                                  : "bar",
               from, to);
    const char *amount = is_known(change.delta) ? amount_text(w->out->pool, w->labelled->evidence,
                                                              change.delta, SIGNED)
                         : change.presence == PRESENT_UNKNOWN ? "unknown"
                                                              : "absent";
    close_line(w, pool_printf(w->out->pool, "%s%s", amount, change.significant ? " *" : ""));
}

static void put_badge(struct output *out, const struct judgement *change, const char *verdict)
{
    if (verdict)
        output_printf(out, " <span class=\"badge %s\">%s %s</span>", verdict, verdict,
                      is_known(change->delta_pct) ? change_text(out->pool, change->delta_pct) : "");
}

static void put_waterfall(struct waterfall_writer *w, const struct waterfall *waterfall)
{
    const struct evidence *e = waterfall->diff->evidence;
    if (w->labelled != waterfall->diff)
        label_waterfall(w, waterfall);
    output_text(w->out, "<table class=\"bars\">\n");
    put_total(w, baseline_of(e, waterfall->run), 0);
    for (size_t i = 0; i < waterfall->bars.count; i++)
        put_bar(w, &waterfall->bars.at[i], w->bar_labels[i]);
    put_total(w, waterfall->run, total_delta(e, waterfall->run));
    output_text(w->out, "</table>\n");
}

static void put_waterfalls(struct output *out, const struct waterfalls *all)
{
    struct waterfall_writer w = {.out = out, .scale = all->scale};
    string_list titles = {0};
    VEC_EACH (waterfall, all->list)
        VEC_PUSH(out->pool, titles, waterfall->title);
    const char **labels = labels_fit(out->pool, &titles, CHART_LABEL_WIDTH).at;
    output_text(out, "<div class=\"multiples\">\n");
    for (size_t i = 0; i < all->list.count; i++) {
        const struct waterfall *waterfall = &all->list.at[i];
        output_text(out, i < OPEN_WATERFALLS ? "<details open><summary>" : "<details><summary>");
        html_label(out, labels[i], waterfall->title);
        put_badge(out, &waterfall->diff->ranking.outcomes[waterfall->run].change,
                  verdict_names[waterfall->verdict]);
        output_text(out, "</summary>\n");
        put_waterfall(&w, waterfall);
        output_text(out, "</details>\n");
    }
    output_text(out, "</div>\n");
}

struct section_words {
    const char *id, *heading, *ends, *last_ones;
};

static void put_section(struct output *out, const struct evidence *e, const struct waterfalls *all,
                        struct section_words words)
{
    if (!all->list.count)
        return;
    output_printf(out, "<section id=\"%s\">\n<h2>%s</h2>\n", words.id, words.heading);
    html_element(out, "<p class=\"caption\">", metric_title(out->pool, e, e->basis.cost), "");
    output_printf(out, ", term by term from %s.", words.ends);
    if (all->has_significant_bar)
        output_text(out, " * marks a change that stands out from the repeats.");
    if (all->left_out)
        output_printf(out, " The %s (%zu) are left out: see --all.", words.last_ones,
                      all->left_out);
    output_text(out, "</p>\n");
    put_waterfalls(out, all);
    output_text(out, "</section>\n");
}

void write_waterfall_section(struct output *out, const comparison *c)
{
    struct waterfalls all = waterfalls_of_runs(out->pool, c);
    put_section(out, c->diff.evidence, &all,
                (struct section_words){
                    "waterfalls",
                    c->history ? "What explains the newest point" : "What explains each change",
                    c->history ? "the level before it" : "the baseline's total to each run's own",
                    "runs that changed least"});
}

void write_step_section(struct output *out, const comparison *c)
{
    struct waterfalls all = waterfalls_of_steps(out->pool, c);
    put_section(out, c->diff.evidence, &all,
                (struct section_words){"steps", "What explains each step",
                                       "the old level to the new one", "earliest steps"});
}
