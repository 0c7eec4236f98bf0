#include "write/html/markup.h"

#include "report/fit/labels.h"

#include <ctype.h>

enum {
    LONGEST_UNBROKEN_WORD = 14,
    LONGEST_UNBROKEN_OPTION = 24,
    LONGEST_TOOLTIP = 500 /* A chart repeats its names for each run and each baseline. */
};

void html_text(struct output *out, const char *text)
{
    static escape_table escapes = {
        ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;", ['\''] = "&#39;"};
    output_escaped(out, text, escapes);
}

/* Underscores that lead a word stay with it. */
static bool starts_part_of_word(const char *at)
{
    if (at[-1] == '_')
        return is_word(at[-2]) && at[-2] != '_' && is_word(*at) && *at != '_';
    return strchr("/:<", at[-1]) && is_word(*at);
}

static void put_word(struct output *out, struct span word)
{
    /* A browser may wrap a line after the hyphen of an option like -O3, so CSS keeps it whole. */
    bool is_option = word.length > 1 && word.length <= LONGEST_UNBROKEN_OPTION &&
                     word.at[0] == '-' && !isdigit((unsigned char)word.at[1]);
    output_text(out, is_option ? "<span class=\"option\">" : "");
    const char *start = word.at, *end = word.at + word.length;
    for (const char *at = start; at < end && !is_option; at++) {
        if (at - word.at >= LONGEST_UNBROKEN_WORD && starts_part_of_word(at)) {
            html_text(out, pool_copy(out->pool, start, (size_t)(at - start)));
            output_text(out, "<wbr>");
            start = at;
        }
    }
    html_text(out, pool_copy(out->pool, start, (size_t)(end - start)));
    output_text(out, is_option ? "</span>" : "");
}

void html_wrapping_text(struct output *out, const char *text)
{
    for (const char *at = text; *at;) {
        size_t length = *at == ' ' ? 1 : strcspn(at, " ");
        put_word(out, (struct span){at, length});
        at += length;
    }
}

void html_element(struct output *out, const char *open, const char *text, const char *close)
{
    output_text(out, open);
    html_text(out, text);
    output_text(out, close);
}

void html_label(struct output *out, const char *label, const char *name)
{
    bool has_tooltip = strcmp(label, name) != 0 && strlen(name) <= LONGEST_TOOLTIP;
    if (has_tooltip)
        html_element(out, "<span title=\"", name, "\">");
    html_wrapping_text(out, label);
    output_text(out, has_tooltip ? "</span>" : "");
}

const char **run_labels(struct pool *pool, const struct evidence *e, size_t width)
{
    string_list names = {0};
    for (size_t run = 0; run < e->plan.count; run++)
        VEC_PUSH(pool, names, e->plan.runs[run].name);
    return labels_fit(pool, &names, width).at;
}

/* Without scripts the link still leads to the table. */
void html_row_link(struct output *out, uint32_t branch, size_t run, const char *label,
                   const char *name)
{
    if (branch != NO_INDEX)
        output_printf(out, "<a href=\"#functions\" data-row=\"%u\" data-run=\"%zu\">", branch, run);
    html_label(out, label, name);
    output_text(out, branch != NO_INDEX ? "</a>" : "");
}

void html_section(struct output *out, const char *id, const char *menu, const char *heading)
{
    output_printf(out, "<section id=\"%s\" data-menu=\"%s\">\n", id, menu);
    html_element(out, "<h2>", heading, "</h2>\n");
}

void html_caption(struct output *out, const char *text)
{
    if (text && *text)
        html_element(out, "<p class=\"caption\">", text, "</p>\n");
}

static void put_cell(struct output *out, const struct grid *grid, size_t row, size_t column,
                     const char **labels)
{
    static const char *const tones[] = {[TONE_PLAIN] = "",
                                        [TONE_QUIET] = " quiet",
                                        [TONE_STRONG] = " strong",
                                        [TONE_GOOD] = " good",
                                        [TONE_BAD] = " bad"};
    static const char *const roles[] = {[ROLE_NUMBER] = "number",
                                        [ROLE_WORD] = "word",
                                        [ROLE_NAME] = "name",
                                        [ROLE_ASIDE] = "aside",
                                        [ROLE_PROSE] = "prose"};
    const struct grid_cell *cell = grid_at(grid, row, column);
    enum column_role role = grid->columns.at[column];
    output_printf(out, "<%s class=\"%s%s\"", row ? "td" : "th", roles[role],
                  row ? tones[cell->tone] : "");
    /* On a phone the titles' row is gone, and each figure shows its own. */
    if (row && column && role != ROLE_NAME && role != ROLE_WORD && *grid_at(grid, 0, column)->text)
        html_element(out, " data-title=\"", grid_at(grid, 0, column)->text, "\"");
    output_text(out, ">");
    html_label(out, row && labels ? labels[row] : cell->text, cell->text);
    output_text(out, row ? "</td>" : "</th>");
}

void html_grid(struct output *out, const struct grid *grid, const struct chart_column *charts)
{
    size_t rows = grid_rows(grid), columns = grid->columns.count;
    const char ***labels = POOL_ARRAY(out->pool, const char **, columns);
    for (size_t column = 0; column < columns; column++)
        if (grid->columns.at[column] == ROLE_NAME || grid->columns.at[column] == ROLE_ASIDE)
            labels[column] = grid_labels(out->pool, grid, column, TABLE_LABEL_WIDTH);
    for (size_t row = 0; row < rows; row++) {
        output_text(out,
                    row ? "<tr>" : "<div class=\"scroll\"><table class=\"grid\">\n<thead><tr>");
        for (size_t column = 0; column < columns; column++)
            put_cell(out, grid, row, column, labels[column]);
        if (charts) {
            output_printf(out, "<%s class=\"chart\"><div class=\"plot\">", row ? "td" : "th");
            charts->put(out, row, charts->chart);
            output_text(out, row ? "</div></td>" : "</div></th>");
        }
        output_text(out, row ? "</tr>\n" : "</tr></thead>\n");
    }
    output_text(out, rows ? "</table></div>\n" : "");
    html_caption(out, grid->footnote);
}

void html_shape(struct output *out, const char *shape, double from, double to)
{
    output_printf(out, "<span class=\"%s\" style=\"left:%.1f%%", shape, fmin(from, to));
    if (from != to)
        output_printf(out, ";width:%.1f%%", fabs(to - from));
    output_text(out, "\"></span>");
}
