/* Writes one self-contained page, which makes no request. */
#include "report/page/provenance.h"
#include "report/wording.h"
#include "write/html/sections.h"

enum {
    MOST_COLUMNS_WITHOUT_SCRIPT = 10,
    MOST_INPUTS_IN_SIGHT = 12,
    LONG_HEADLINE = 160,
    MOST_LOOPS = 400,
    MOST_EXTRA_CELLS = 60000 /* The tables of all other baselines then take about 2 MB. */
};

static const char *baseline_name(const comparison *c)
{
    return c->diff.evidence->plan.title;
}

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
    output_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", report_css);
}

/* The script shows this bar, and fills in the menu of sections. */
static void write_bar(struct output *out, const comparison *c)
{
    string_list names = {0};
    VEC_PUSH(out->pool, names, baseline_name(c));
    VEC_EACH (other, c->extras->other_baselines)
        VEC_PUSH(out->pool, names, baseline_name(*other));
    output_text(out, "<div id=\"bar\" hidden><nav id=\"menu\" aria-label=\"Sections\"></nav>\n");
    if (names.count > 1) {
        const char **labels = labels_fit(out->pool, &names, CHART_LABEL_WIDTH).at;
        output_text(out, "<label>Baseline <select id=\"baseline\" autocomplete=\"off\">\n");
        for (size_t i = 0; i < names.count; i++) {
            html_element(out, "<option value=\"", i ? names.at[i] : "", "\">");
            html_element(out, "", labels[i], "</option>\n");
        }
        if (c->extras->baselines_left_out)
            output_printf(out, "<option disabled>%zu more: use --baseline</option>\n",
                          c->extras->baselines_left_out);
        output_text(out, "</select></label>");
    }
    output_text(out, "</div>\n");
}

static void put_sentence(struct output *out, const char *open, const char *text, const char *close)
{
    output_text(out, open);
    html_wrapping_text(out, text);
    output_text(out, close);
}

static void put_linked_sentence(struct output *out, const struct page_view *view, size_t run,
                                const char *sentence, bool is_lead)
{
    passage_list passages = outline_passages(out->pool, view->c, &view->outline, run, sentence);
    output_text(out, is_lead ? "<p class=\"lead\">" : "<li>");
    VEC_EACH (passage, passages)
        html_row_link(out, passage->branch, run, passage->text, passage->text);
    output_text(out, is_lead ? "</p>\n" : "</li>\n");
}

static const char *subject_of(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    if (c->overview.subject)
        return c->overview.subject;
    if (e->plan.count == 1)
        return pool_printf(pool, "Profile of %s", baseline_name(c));
    return pool_printf(pool, "%zu builds by %s, against %s", e->plan.count, e->basis.measure,
                       baseline_name(c));
}

static void write_verdict(struct output *out, const struct page_view *view)
{
    const comparison *c = view->c;
    output_text(out, "<header id=\"verdict\" data-menu=\"Verdict\">\n");
    if (c->gate.was_asked)
        put_sentence(out,
                     c->gate.result == OVDIFF_GATE_PASSED ? "<p class=\"gate passed\">"
                                                          : "<p class=\"gate\">",
                     c->gate.sentence, "</p>\n");
    put_sentence(out, "<p class=\"kicker\">", subject_of(out->pool, c), "</p>\n");
    put_sentence(out, strlen(c->story.summary) > LONG_HEADLINE ? "<h1 class=\"long\">" : "<h1>",
                 c->story.summary, "</h1>\n");
    VEC_EACH (explanation, c->story.changes) {
        put_linked_sentence(out, view, explanation->run, explanation->sentence, true);
        output_text(out, explanation->reasons.count ? "<ul>\n" : "");
        VEC_EACH (reason, explanation->reasons)
            put_linked_sentence(out, view, explanation->run, *reason, false);
        output_text(out, explanation->reasons.count ? "</ul>\n" : "");
    }
    output_text(out, "</header>\n");
}

static void write_view(struct output *out, const struct page_view *view, struct page_texts *texts)
{
    const comparison *c = view->c;
    write_verdict(out, view);
    write_ranking(out, c);
    write_line_charts(out, c);
    if (c->story.notes.count) {
        html_section(out, "notes", "Notes", "Notes");
        output_text(out, "<ul>\n");
        VEC_EACH (note, c->story.notes)
            put_sentence(out, "<li>", *note, "</li>\n");
        output_text(out, "</ul>\n</section>\n");
    }
    write_waterfalls(out, view);
    write_table_changes(out, view, texts);
}

static void write_other_views(struct output *out, const struct page_view *first,
                              struct page_texts *texts)
{
    const struct page_extras *extras = first->c->extras;
    size_t count = extras->other_baselines.count;
    if (!count)
        return;
    double least_weight = outline_least_weight(
        out->pool, &first->outline, MOST_EXTRA_CELLS / count / first->c->diff.evidence->plan.count);
    VEC_EACH (other, extras->other_baselines) {
        struct page_view view = {*other, outline_make(out->pool, *other, &first->outline),
                                 least_weight, MOST_LOOPS / count};
        html_element(out, "<template data-baseline=\"", baseline_name(*other), "\">\n");
        write_view(out, &view, texts);
        output_text(out, "</template>\n");
    }
}

static void write_table(struct output *out, const comparison *c)
{
    html_section(out, "functions", "Table",
                 pool_printf(out->pool, "%s %s", c->history ? "The newest point by" : "By",
                             grouping_names[c->diff.table->grouping]));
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
             "the heavier rows. --baseline gives them all.</p>\n</div>\n<noscript>\n");
    /* Mail programs run no scripts. */
    id_list runs = runs_to_show(out->pool, c, MOST_COLUMNS_WITHOUT_SCRIPT);
    struct grid lines = lines_grid(out->pool, c, &runs);
    html_grid(out, &lines, NULL);
    output_text(out, "</noscript>\n</section>\n");
}

static void write_provenance(struct output *out, const comparison *c, const struct quotes *quotes)
{
    struct grid inputs = inputs_grid(out->pool, c);
    const char *command = command_text(out->pool, &out->options->arguments),
               *quoted = quotes_sentence(quotes);
    html_section(out, "inputs", "Inputs", "What this page was made from");
    if (quoted)
        put_sentence(out, "<p id=\"quoted\">", quoted, "</p>\n");
    bool is_long = grid_rows(&inputs) > MOST_INPUTS_IN_SIGHT;
    if (is_long)
        output_printf(out, "<details id=\"input-list\"><summary>%zu inputs</summary>\n",
                      grid_rows(&inputs) - 1);
    html_grid(out, &inputs, NULL);
    output_text(out, is_long ? "</details>\n" : "");
    if (command)
        html_element(out, "<p class=\"command\"><code>", command, "</code></p>\n");
    output_text(out, "</section>\n");
}

void write_html(struct output *out, const comparison *c)
{
    struct page_view view = {c, outline_make(out->pool, c, NULL), 0, MOST_LOOPS};
    struct page_texts texts = {.quotes.pool = out->pool};
    write_head(out, c);
    write_bar(out, c);
    output_text(out, "<main>\n<div id=\"view\">\n");
    write_view(out, &view, &texts);
    output_text(out, "</div>\n");
    if (c->diff.table->rows.count)
        write_table(out, c);
    write_flame(out, c);
    write_categories(out, c);
    write_other_views(out, &view, &texts);
    write_table_rows(out, &view, &texts);
    write_provenance(out, c, &texts.quotes);
    output_printf(
        out, "</main>\n<script>\n\"use strict\";\n(() => {\n%s})();\n</script>\n</body>\n</html>\n",
        report_js);
}
