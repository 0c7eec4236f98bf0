/* Escapes text, and lays out the tables and axes that several sections of the page share. */
#include "report/fit/labels.h"
#include "write/html/html.h"

enum {
    LONGEST_UNBROKEN_WORD = 14,
    LONGEST_UNBROKEN_OPTION = 24,
    /* A tooltip is repeated for each run and baseline, so a very long one would bloat the page. */
    LONGEST_TOOLTIP = 500,
    MOST_TICKS = 5
};

static void append_escaped(struct text *html, const char *character)
{
    static const char *const escapes[UINT8_MAX + 1] = {
        ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;", ['\''] = "&#39;"};
    const char *escape = escapes[(unsigned char)*character];
    text_append(html, escape ? span_of(escape) : (struct span){character, 1});
}

const char *html_text(struct pool *pool, const char *text)
{
    struct text html = {.pool = pool};
    for (const char *at = text_printable(pool, text); *at; at++)
        append_escaped(&html, at);
    return text_string(&html);
}

/* Tells whether a long word may wrap before `at`. Leading underscores stay with their word. */
static bool may_wrap_before(const char *at)
{
    if (at[-1] == '_')
        return is_word(at[-2]) && at[-2] != '_' && is_word(*at) && *at != '_';
    return strchr("/:<", at[-1]) && is_word(*at);
}

const char *html_prose(struct pool *pool, const char *text)
{
    struct text html = {.pool = pool};
    for (const char *word = text_printable(pool, text); *word;) {
        size_t length = *word == ' ' ? 1 : strcspn(word, " ");
        /*
         * An option such as -O3 gets a class that stops a browser from wrapping it after the
         * hyphen.
         */
        bool is_option =
            length > 1 && length <= LONGEST_UNBROKEN_OPTION && word[0] == '-' && !is_digit(word[1]);
        text_append(&html, span_of(is_option ? "<span class=\"option\">" : ""));
        for (size_t i = 0; i < length; i++) {
            if (!is_option && i >= LONGEST_UNBROKEN_WORD && may_wrap_before(word + i))
                text_append(&html, span_of("<wbr>"));
            append_escaped(&html, word + i);
        }
        text_append(&html, span_of(is_option ? "</span>" : ""));
        word += length;
    }
    return text_string(&html);
}

const char *html_label(struct pool *pool, const char *label, const char *name)
{
    if (!strcmp(label, name) || strlen(name) > LONGEST_TOOLTIP)
        return html_prose(pool, label);
    return pool_printf(pool, "<span title=\"%s\">%s</span>", html_text(pool, name),
                       html_prose(pool, label));
}

const char **html_labels(struct pool *pool, const string_list *names)
{
    const char **labels = labels_fit(pool, names, CHART_LABEL_WIDTH).at;
    for (size_t i = 0; i < names->count; i++)
        labels[i] = html_label(pool, labels[i], names->at[i]);
    return labels;
}

/* Without scripts, the link still leads to the top of the table. */
const char *html_row_link(struct pool *pool, uint32_t row, size_t run, const char *markup)
{
    if (row == NO_INDEX)
        return markup;
    return pool_printf(pool, "<a href=\"#functions\" data-row=\"%u\" data-run=\"%zu\">%s</a>", row,
                       run, markup);
}

void open_section(struct output *out, struct section_title title)
{
    output_printf(out, "<section id=\"%s\" data-menu=\"%s\">\n<h2>%s</h2>\n", title.id, title.menu,
                  html_text(out->pool, title.heading));
}

void write_caption(struct output *out, const char *text)
{
    if (text)
        output_printf(out, "<p class=\"caption\">%s</p>\n", html_text(out->pool, text));
}

static void write_grid_cell(struct output *out, const struct grid *grid, size_t row, size_t column,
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
                                        [ROLE_OPTIONAL] = "aside",
                                        [ROLE_PROSE] = "prose"};
    const struct grid_cell *cell = grid_at(grid, row, column);
    const char *title = grid_at(grid, 0, column)->text;
    enum column_role role = grid->columns.at[column];
    if (!row) {
        output_printf(out, "<th class=\"%s\">%s</th>", roles[role], html_prose(out->pool, title));
        return;
    }
    output_printf(out, "<td class=\"%s%s\"", roles[role], tones[cell->tone]);
    /* A phone hides the row of titles, and shows each figure's title beside it. */
    if (column && role != ROLE_NAME && role != ROLE_WORD && *title)
        output_printf(out, " data-title=\"%s\"", html_text(out->pool, title));
    output_printf(out, ">%s</td>",
                  html_label(out->pool, labels ? labels[row] : cell->text, cell->text));
}

void write_grid(struct output *out, const struct grid *grid, const char *const *plots)
{
    size_t rows = grid_rows(grid), columns = grid->columns.count;
    const char ***labels = POOL_ARRAY(out->pool, const char **, columns);
    for (size_t column = 0; column < columns; column++)
        if (grid->columns.at[column] == ROLE_NAME || grid->columns.at[column] == ROLE_OPTIONAL)
            labels[column] = grid_labels(out->pool, grid, column, TABLE_LABEL_WIDTH);
    for (size_t row = 0; row < rows; row++) {
        const char *tag = row ? "td" : "th";
        output_text(out,
                    row ? "<tr>" : "<div class=\"scroll\"><table class=\"grid\">\n<thead><tr>");
        for (size_t column = 0; column < columns; column++)
            write_grid_cell(out, grid, row, column, labels[column]);
        if (plots)
            output_printf(out, "<%s class=\"chart\"><div class=\"plot\">%s</div></%s>", tag,
                          plots[row], tag);
        output_text(out, row ? "</tr>\n" : "</tr></thead>\n");
    }
    output_text(out, rows ? "</table></div>\n" : "");
    write_caption(out, grid->footnote);
}

void axis_include(struct axis *axis, double value)
{
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

double axis_pct(struct axis axis, double value)
{
    if (axis.high <= axis.low)
        return 50;
    value = fmax(axis.low, fmin(value, axis.high));
    if (axis.is_logarithmic)
        return 100 * log(value / axis.low) / log(axis.high / axis.low);
    return 100 * (value - axis.low) / (axis.high - axis.low);
}

/* Rounds a value up to 1, 2 or 5 times a power of ten. */
static double round_up(double value)
{
    double power = pow(10, floor(log10(value)));
    if (value > 5 * power)
        return 10 * power;
    if (value > 2 * power)
        return 5 * power;
    return value > power ? 2 * power : power;
}

tick_list axis_ticks(struct pool *pool, struct axis axis)
{
    tick_list ticks = {0};
    const double gaps = MOST_TICKS - 0.5;
    double step = round_up((axis.high - axis.low) / gaps);
    for (int i = 0; i < MOST_TICKS && axis.high > axis.low; i++) {
        double tick = axis.is_logarithmic
                          ? round_up(axis.low * pow(axis.high / axis.low, i / (gaps + 0.5)))
                          : (ceil(axis.low / step) + i) * step;
        /* Adding 0 turns a negative zero into a plain one. */
        if (tick <= axis.high && (!ticks.count || tick > VEC_LAST(ticks)))
            VEC_PUSH(pool, ticks, tick + 0);
    }
    return ticks;
}
