/* One self-contained page, which makes no request. */
#include "report/baselines.h"
#include "report/fit/labels.h"
#include "report/page/provenance.h"
#include "write/html/assets.h"
#include "write/html/flame.h"
#include "write/html/markup.h"
#include "write/html/sections.h"
#include "write/html/table_data.h"

enum {
    MOST_COLUMNS_WITHOUT_SCRIPT = 10,
    MOST_INPUTS_IN_SIGHT = 12,
    MOST_EXTRA_CELLS = 60000 /* a row in a run, over all the other baselines: about 2 MB */
};

static void write_head(struct output *out, const comparison *c)
{
    output_text(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n");
    html_element(out,
                 "<title>ovdiff: ", c->history ? VEC_LAST(c->history->points) : baseline_name(c),
                 "</title>\n");
    output_printf(out, "<style>\n%s</style>\n</head>\n<body>\n<main>\n", report_css);
}

/* The script fills in the name of the baseline that is chosen. */
static void put_command_for_baseline(struct output *out)
{
    struct command_text command = command_text(out->pool, &out->options->arguments);
    html_element(out, "<code>", command.head ? command.head : "ovdiff INPUT...",
                 " --baseline <span class=\"baseline-word\">RUN</span> -o report.html");
    html_element(out, "", command.tail, "</code>");
}

static void write_picker(struct output *out, const comparison *c, const baseline_list *others)
{
    string_list names = {0};
    VEC_PUSH(out->pool, names, baseline_name(c));
    VEC_EACH (choice, *others)
        VEC_PUSH(out->pool, names, choice->name);
    const char **labels = labels_fit(out->pool, &names, CHART_LABEL_WIDTH).at;
    html_element(out,
                 "<div id=\"picker\" hidden><label>Baseline <select id=\"baseline\" "
                 "autocomplete=\"off\">\n<option value=\"\">",
                 labels[0], "</option>\n");
    for (size_t i = 1; i < names.count; i++) {
        html_element(out, "<option value=\"", names.at[i], "\"");
        html_element(out, " data-word=\"", shell_word(out->pool, names.at[i]), "\">");
        html_element(out, "", labels[i], "</option>\n");
    }
    output_text(out, "</select></label></div>\n<p id=\"rerun\" class=\"notice\" role=\"status\" "
                     "hidden>This comparison is too large to hold every baseline, so the page has "
                     "not changed. For that one, run ");
    put_command_for_baseline(out);
    output_text(out, "</p>\n");
}

static void put_sentence(struct output *out, const char *open, const char *text, const char *close)
{
    output_text(out, open);
    html_wrapping_text(out, text);
    output_text(out, close);
}

static void put_list(struct output *out, const string_list *items)
{
    output_text(out, items->count ? "<ul>\n" : "");
    VEC_EACH (item, *items)
        put_sentence(out, "<li>", *item, "</li>\n");
    output_text(out, items->count ? "</ul>\n" : "");
}

static const char *subject_of(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    if (c->overview.subject)
        return c->overview.subject;
    if (e->plan.count == 1)
        return pool_printf(pool, "Profile of %s", baseline_name(c));
    return pool_printf(pool, "%zu runs by %s, against %s", e->plan.count, e->basis.measure,
                       baseline_name(c));
}

static void write_verdict(struct output *out, const comparison *c)
{
    put_sentence(out, "<header>\n<p class=\"kicker\">", subject_of(out->pool, c), "</p>\n");
    put_sentence(out, strlen(c->story.summary) > 160 ? "<h1 class=\"long\">" : "<h1>",
                 c->story.summary, "</h1>\n");
    VEC_EACH (explanation, c->story.changes) {
        put_sentence(out, "<p class=\"lead\">", explanation->sentence, "</p>\n");
        put_list(out, &explanation->reasons);
    }
    output_text(out, "</header>\n");
}

/* A view is all that depends on the baseline. */
static void write_view(struct output *out, const comparison *c, const struct page_outline *outline,
                       double least_weight)
{
    write_verdict(out, c);
    if (c->history)
        write_history_section(out, c);
    else
        write_ranking_section(out, c);
    if (c->story.notes.count) {
        output_text(out, "<section id=\"notes\">\n<h2>What the figures rest on</h2>\n");
        put_list(out, &c->story.notes);
        output_text(out, "</section>\n");
    }
    if (c->history)
        write_step_section(out, c);
    write_waterfall_section(out, c);
    if (c->diff.table->rows.count)
        write_table_changes(out, c, outline, least_weight);
}

static void write_other_views(struct output *out, const comparison *c,
                              const struct page_outline *outline, const baseline_list *others)
{
    size_t columns = 0;
    VEC_EACH (choice, *others)
        columns += choice->is_affordable ? c->diff.evidence->plan.count : 0;
    if (!columns)
        return;
    double least_weight = outline_least_weight(out->pool, outline, MOST_EXTRA_CELLS / columns);
    VEC_EACH (choice, *others) {
        if (!choice->is_affordable)
            continue;
        struct output part = *out;
        part.pool = pool_child(out->pool);
        comparison other = comparison_against(part.pool, c, choice);
        struct page_outline other_outline = outline_make(part.pool, &other);
        html_element(&part, "<template data-baseline=\"", choice->name, "\">\n");
        write_view(&part, &other, &other_outline, least_weight);
        output_text(out, "</template>\n");
        pool_free(part.pool);
    }
}

static void write_table(struct output *out, const comparison *c, const struct page_outline *outline)
{
    output_printf(out, "<section id=\"functions\">\n<h2>%s %s</h2>\n",
                  c->history ? "The newest point by" : "By",
                  grouping_names[c->diff.table->grouping]);
    output_text(
        out, "<div id=\"explorer\" hidden>\n<form class=\"controls\" autocomplete=\"off\">\n"
             "<input id=\"search\" type=\"search\" placeholder=\"Search names, symbols and "
             "files\" aria-label=\"Search\">\n"
             "<label>Metric <select id=\"metric\"></select></label>\n"
             "<label><input id=\"absolute\" type=\"checkbox\"> Values, not changes</label>\n"
             "<span id=\"count\" role=\"status\"></span>\n</form>\n"
             "<p id=\"table-caption\" class=\"caption\"></p>\n"
             "<p id=\"key\" class=\"legend\"></p>\n"
             "<div id=\"frame\" tabindex=\"0\" role=\"region\" "
             "aria-labelledby=\"table-caption\"><table id=\"table\" class=\"rows\"></table>"
             "</div>\n<div id=\"printed\"></div>\n"
             "<button id=\"more\" hidden>Show more</button>\n"

             "<p id=\"partial\" class=\"caption\" hidden>Against this baseline the page has only "
             "the heavier rows. For all, run ");
    put_command_for_baseline(out);
    /* Mail programs run no scripts. */
    output_text(out, "</p>\n</div>\n<noscript>\n");
    id_list runs = runs_to_show(out->pool, c, MOST_COLUMNS_WITHOUT_SCRIPT);
    struct grid lines = lines_grid(out->pool, c, &runs);
    html_grid(out, &lines, NULL);
    output_text(out, "</noscript>\n</section>\n");
    write_table_rows(out, c, outline);
}

static void write_provenance(struct output *out, const comparison *c)
{
    struct grid inputs = inputs_grid(out->pool, c);
    struct command_text command = command_text(out->pool, &out->options->arguments);
    output_text(out, "<section id=\"inputs\">\n<h2>Made from</h2>\n");
    bool is_long = grid_rows(&inputs) > MOST_INPUTS_IN_SIGHT;
    if (is_long)
        output_printf(out, "<details><summary>%zu inputs</summary>\n", grid_rows(&inputs) - 1);
    html_grid(out, &inputs, NULL);
    output_text(out, is_long ? "</details>\n" : "");
    if (command.head) {
        html_element(out, "<p class=\"command\"><code>", command.head, " -o report.html");
        html_element(out, "", command.tail, "</code></p>\n");
    }
    output_text(out, "</section>\n");
}

void write_html(struct output *out, const comparison *c)
{
    struct page_outline outline = outline_make(out->pool, c);
    baseline_list others = other_baselines(out->pool, c);
    write_head(out, c);
    if (others.count)
        write_picker(out, c, &others);
    output_text(out, "<div id=\"view\">\n");
    write_view(out, c, &outline, 0);
    output_text(out, "</div>\n");
    write_flame(out, c);
    if (c->diff.table->rows.count)
        write_table(out, c, &outline);
    write_category_section(out, c);
    write_provenance(out, c);
    output_text(out, "</main>\n");

    write_other_views(out, c, &outline, &others);
    output_printf(out,
                  "<script>\n\"use strict\";\n(() => {\n%s})();\n</script>\n</body>\n</html>\n",
                  report_js);
}
