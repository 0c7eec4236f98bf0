/* Writes the report as one self-contained HTML page, which makes no request. */
#include "report/fit/labels.h"
#include "write/html/html.h"

enum {
    MOST_COLUMNS_WITHOUT_SCRIPT = 10,
    MOST_INPUTS_IN_SIGHT = 12,
    LONG_HEADLINE = 160
};

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n";

/* assets/table.js fills in these elements, and then shows them. */
static const char table_markup[] =
    "<div id=\"explorer\" hidden>\n<form class=\"controls\" autocomplete=\"off\">\n"
    "<input id=\"search\" type=\"search\" placeholder=\"Search names, symbols and files\" "
    "aria-label=\"Search\">\n"
    "<label>Metric <select id=\"metric\"></select></label>\n"
    "<label><input id=\"absolute\" type=\"checkbox\"> Values, not changes</label>\n"
    "<span id=\"count\" role=\"status\"></span>\n</form>\n"
    "<p id=\"table-caption\" class=\"caption\"></p>\n<p id=\"key\" class=\"legend\"></p>\n"
    "<div id=\"frame\" tabindex=\"0\" role=\"region\" aria-labelledby=\"table-caption\">"
    "<table id=\"table\" class=\"rows\"></table></div>\n<div id=\"printed\"></div>\n"
    "<button id=\"more\" hidden>Show more</button>\n"
    "<p id=\"partial\" class=\"caption\" hidden>Against this baseline the page has only the "
    "heavier rows. --baseline gives them all.</p>\n</div>\n";

/* assets/flame.js fills in these elements, and then shows them. */
static const char flame_section[] =
    "<section id=\"flame\" data-menu=\"Call paths\">\n<h2>Call paths</h2>\n"
    "<noscript><p>The flame graph needs scripts.</p></noscript>\n"
    "<div id=\"flame-body\" hidden>\n<div class=\"controls\">\n"
    "<label>Show <select id=\"flame-run\" autocomplete=\"off\"></select></label>\n"
    "<label>against <select id=\"flame-baseline\" autocomplete=\"off\"></select></label>\n"
    "<label><input id=\"flame-up\" type=\"checkbox\" autocomplete=\"off\"> Bottom up</label>\n"
    "<input id=\"flame-search\" type=\"search\" autocomplete=\"off\" "
    "placeholder=\"Search the paths\" aria-label=\"Search the call paths\">\n"
    "<button id=\"flame-reset\" type=\"button\">Zoom out</button>\n</div>\n"
    "<p id=\"flame-caption\" class=\"caption\"></p>\n<p id=\"flame-key\" class=\"legend\"></p>\n"
    "<p id=\"flame-matches\" role=\"status\"></p>\n"
    "<div class=\"flame-window\"><div id=\"flame-graph\" role=\"tree\" aria-label=\"Call paths\" "
    "aria-describedby=\"flame-help\"></div></div>\n<p id=\"flame-detail\"></p>\n"
    "<p id=\"flame-help\" class=\"caption\">Click a bar to zoom. Arrow keys move, Enter zooms and "
    "Escape zooms out. In the search, Enter goes to the next match.</p>\n</div>\n</section>\n";

static void write_baseline_menu(struct output *out, const struct page *page)
{
    struct pool *pool = out->pool;
    string_list names = {0};
    VEC_EACH (view, page->views)
        VEC_PUSH(pool, names, view->c->diff.evidence->plan.title);
    const char **labels = labels_fit(pool, &names, CHART_LABEL_WIDTH).at;
    output_text(out, "<label>Baseline <select id=\"baseline\" autocomplete=\"off\">\n");
    for (size_t i = 0; i < names.count; i++)
        output_printf(out, "<option value=\"%s\">%s</option>\n",
                      i ? html_text(pool, names.at[i]) : "", html_text(pool, labels[i]));
    if (page->baselines_left_out)
        output_printf(out, "<option disabled>%zu more: use --baseline</option>\n",
                      page->baselines_left_out);
    output_text(out, "</select></label>");
}

static const char *html_linked_sentence(struct pool *pool, const struct page_view *view, size_t run,
                                        const char *sentence)
{
    struct text html = {.pool = pool};
    passage_list passages = split_at_rows(pool, view, run, sentence);
    VEC_EACH (passage, passages)
        text_append(&html, span_of(html_row_link(pool, passage->row, run,
                                                 html_prose(pool, passage->text))));
    return text_string(&html);
}

static void write_verdict(struct output *out, const struct page_view *view)
{
    struct pool *pool = out->pool;
    const comparison *c = view->c;
    output_text(out, "<header id=\"verdict\" data-menu=\"Verdict\">\n");
    if (c->gate.was_asked)
        output_printf(out, "<p class=\"gate%s\">%s</p>\n",
                      c->gate.result == OVDIFF_GATE_PASSED ? " passed" : "",
                      html_prose(pool, c->gate.sentence));
    output_printf(out, "<p class=\"kicker\">%s</p>\n<h1%s>%s</h1>\n",
                  html_prose(pool, page_subject(pool, c)),
                  strlen(c->sentences.summary) > LONG_HEADLINE ? " class=\"long\"" : "",
                  html_prose(pool, c->sentences.summary));
    VEC_EACH (change, c->sentences.changes) {
        output_printf(out, "<p class=\"lead\">%s</p>\n%s",
                      html_linked_sentence(pool, view, change->run, change->sentence),
                      change->reasons.count ? "<ul>\n" : "");
        VEC_EACH (reason, change->reasons)
            output_printf(out, "<li>%s</li>\n",
                          html_linked_sentence(pool, view, change->run, *reason));
        output_text(out, change->reasons.count ? "</ul>\n" : "");
    }
    output_text(out, "</header>\n");
}

static void write_view(struct output *out, const struct page_view *view)
{
    const comparison *c = view->c;
    write_verdict(out, view);
    write_ranking(out, c);
    write_line_charts(out, c);
    if (c->sentences.notes.count) {
        open_section(out, (struct section_title){"notes", "Notes", "Notes"});
        output_text(out, "<ul>\n");
        VEC_EACH (note, c->sentences.notes)
            output_printf(out, "<li>%s</li>\n", html_prose(out->pool, *note));
        output_text(out, "</ul>\n</section>\n");
    }
    write_waterfalls(out, view);
}

static void write_table(struct output *out, const comparison *c)
{
    open_section(out,
                 (struct section_title){"functions", "Table", c->overview.words.table_heading});
    /* Mail programs run no scripts, so they get the short table that a terminal would show. */
    id_list runs = runs_to_show(out->pool, c, MOST_COLUMNS_WITHOUT_SCRIPT);
    struct grid lines = lines_grid(out->pool, c, &runs);
    output_printf(out, "%s<noscript>\n", table_markup);
    write_grid(out, &lines, NULL);
    output_text(out, "</noscript>\n</section>\n");
}

static void write_inputs(struct output *out, const comparison *c, const struct quotes *quotes)
{
    struct pool *pool = out->pool;
    struct grid inputs = inputs_grid(pool, c);
    const char *quoted = quotes_sentence(quotes);
    open_section(out, (struct section_title){"inputs", "Inputs", "What this page was made from"});
    if (*quoted)
        output_printf(out, "<p id=\"quoted\">%s</p>\n", html_prose(pool, quoted));
    bool is_long = grid_rows(&inputs) > MOST_INPUTS_IN_SIGHT;
    if (is_long)
        output_printf(out, "<details id=\"input-list\"><summary>%zu inputs</summary>\n",
                      grid_rows(&inputs) - 1);
    write_grid(out, &inputs, NULL);
    output_text(out, is_long ? "</details>\n" : "");
    if (out->options->arguments.count)
        output_printf(out, "<p class=\"command\"><code>%s</code></p>\n",
                      html_text(pool, command_text(pool, &out->options->arguments)));
    output_text(out, "</section>\n");
}

void write_html(struct output *out, const comparison *c)
{
    const struct page *page = c->page;
    output_printf(out, "%s<title>ovdiff: %s</title>\n<style>\n%s</style>\n</head>\n<body>\n", head,
                  html_text(out->pool, c->overview.words.title), report_css);
    output_text(out, "<div id=\"bar\" hidden><nav id=\"menu\" aria-label=\"Sections\"></nav>\n");
    if (page->views.count > 1)
        write_baseline_menu(out, page);
    output_text(out, "</div>\n<main>\n<div id=\"view\">\n");
    write_view(out, &page->views.at[0]);
    output_text(out, "</div>\n");
    if (c->diff.table->rows.count)
        write_table(out, c);
    if (page->flame.top_down.nodes.count)
        output_text(out, flame_section);
    write_categories(out, page);
    for (size_t i = 1; i < page->views.count; i++) {
        output_text(out, "<template>\n");
        write_view(out, &page->views.at[i]);
        output_text(out, "</template>\n");
    }
    struct quotes quotes = {.pool = out->pool};
    write_page_data(out, c, &quotes);
    write_inputs(out, c, &quotes);
    output_printf(
        out, "</main>\n<script>\n\"use strict\";\n(() => {\n%s})();\n</script>\n</body>\n</html>\n",
        report_js);
}
