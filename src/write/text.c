/* Writes the report for a terminal, with paragraphs wrapped and tables fitted to its width. */
#include "report/fit/labels.h"
#include "report/fit/ruler.h"
#include "write/output.h"

enum {
    MOST_RUN_COLUMNS = 10,
    MOST_TITLE_LINES = 5,
    /* The remaining constants are widths, in character cells of the terminal. */
    NARROWEST_TERMINAL = 30,
    COLUMN_GAP = 2,
    COMFORTABLE_NAME = 28,
    NARROWEST_NAME = 18,
    COMFORTABLE_TITLE = 16,
    NARROWEST_TITLE = 12,
    NARROWEST_PROSE = 24,
    WIDEST_OPTIONAL = 34
};

struct terminal {
    struct output *out;
    struct ruler *ruler;
    size_t width;
    size_t pending_spaces; /* Spaces wait for text to follow, so that no line ends in a space. */
    bool wants_empty_line; /* An empty line is written only when text follows it. */
};

static void put(struct terminal *terminal, struct span text, enum tone tone)
{
    static const char *const colors[] = {
        [TONE_QUIET] = "2", [TONE_STRONG] = "1", [TONE_GOOD] = "32", [TONE_BAD] = "31"};
    struct output *out = terminal->out;
    size_t trailing = span_strip_trailing(&text, is_blank);
    if (text.length) {
        output_printf(out, "%s%*s", terminal->wants_empty_line ? "\n" : "",
                      (int)terminal->pending_spaces, "");
        if (out->options->color && colors[tone])
            output_printf(out, "\033[%sm%.*s\033[0m", colors[tone], SPAN_ARGS(text));
        else
            output_write(out, text);
        terminal->pending_spaces = 0;
        terminal->wants_empty_line = false;
    }
    terminal->pending_spaces += trailing;
}

static void end_line(struct terminal *terminal)
{
    terminal->pending_spaces = 0;
    output_text(terminal->out, "\n");
}

/* A line may break after a full stop only at the end of "...", and never before a final "...". */
static bool breaks_before(const char *at, const char *breaks)
{
    return strchr(breaks, at[-1]) && (at[-1] != '.' || (at[-2] == '.' && at[0] != '.')) &&
           strcmp(at, "...") != 0;
}

/* A figure stays on one line with its unit, as in "2.80 s". */
static bool precedes_unit(const char *space)
{
    return is_digit(space[-1]) && space[0] == ' ' && space[1] == 's' && !is_word(space[2]);
}

/* Takes as much of the text as fits in a line, and ends it after one of `breaks` if it can. */
static struct span take_line(struct terminal *terminal, struct span *text, size_t room,
                             const char *breaks)
{
    struct span line = ruler_head(terminal->ruler, *text, at_least(room, 2));
    if (line.length < text->length &&
        (text->at[line.length] != ' ' || precedes_unit(span_end(line)))) {
        size_t end = line.length;
        while (end > 1 &&
               (!breaks_before(line.at + end, breaks) || precedes_unit(line.at + end - 1)))
            end--;
        if (end > 1)
            line.length = end;
    }
    *text = span_trim(span_from(*text, line.length));
    span_strip_trailing(&line, is_blank);
    return line;
}

static void put_wrapped(struct terminal *terminal, struct span text, size_t indent, enum tone tone)
{
    size_t room = terminal->width - at_most(indent, terminal->width);
    for (;;) {
        put(terminal, take_line(terminal, &text, room, " "), tone);
        if (!text.length)
            return;
        end_line(terminal);
        terminal->pending_spaces = indent;
    }
}

/* `bullet` starts the first line, and the following lines are indented by its length. */
static void put_paragraph(struct terminal *terminal, const char *bullet, const char *text,
                          enum tone tone)
{
    put(terminal, span_of(bullet), TONE_QUIET);
    put_wrapped(terminal, span_of(text_printable(terminal->out->pool, text)), strlen(bullet), tone);
    end_line(terminal);
}

static void put_paragraphs(struct terminal *terminal, const char *bullet, const string_list *texts)
{
    VEC_EACH (text, *texts)
        put_paragraph(terminal, bullet, *text, TONE_PLAIN);
}

struct table_column {
    size_t index;
    enum column_role role;
    size_t title_width, widest_cell;
    size_t width; /* A column that is left out has a width of 0. */
    const char **cells;
    VEC(struct span) title_lines;
};

typedef VEC(struct table_column) column_list;

struct layout {
    column_list columns;
    size_t room;
    /* A name that is wider than its limit is shortened, and a title that is wider wraps. */
    size_t widest_name, widest_title;
    size_t most_optional; /* Only this many optional columns are kept, counting from the right. */
};

/* Gives the columns the widths that the layout's limits allow, and returns whether they fit. */
static bool apply_limits(struct layout *layout)
{
    size_t optional = 0, total = 0;
    for (size_t i = layout->columns.count; i--;) {
        struct table_column *column = &layout->columns.at[i];
        size_t whole = at_least(column->title_width, column->widest_cell);
        size_t title = at_most(column->title_width, layout->widest_title);
        if (column->role == ROLE_NAME)
            column->width = at_most(whole, layout->widest_name);
        else if (column->role == ROLE_OPTIONAL)
            column->width =
                optional++ < layout->most_optional ? at_most(whole, WIDEST_OPTIONAL) : 0;
        else if (column->role == ROLE_PROSE)
            column->width = at_most(whole, NARROWEST_PROSE);
        else
            column->width = at_most(at_least(title, column->widest_cell), layout->room / 2);
        total += column->width ? column->width + COLUMN_GAP : 0;
    }
    return total <= layout->room + COLUMN_GAP;
}

/* Lowers one of the layout's limits until the table fits, but not below `least`. */
static bool narrow(struct layout *layout, size_t *limit, size_t least)
{
    while (!apply_limits(layout)) {
        if (*limit <= least)
            return false;
        --*limit;
    }
    return true;
}

/*
 * Makes room in steps until the table fits: it wraps long titles, shortens long names, leaves out
 * the optional columns, and narrows titles and names further. Room that is then spare goes back to
 * the names and the titles. A table that still does not fit gets widths for being split into
 * blocks.
 */
static void choose_widths(struct layout *layout)
{
    if (narrow(layout, &layout->widest_title, COMFORTABLE_TITLE) ||
        narrow(layout, &layout->widest_name, COMFORTABLE_NAME) ||
        narrow(layout, &layout->most_optional, 0) ||
        narrow(layout, &layout->widest_title, NARROWEST_TITLE) ||
        narrow(layout, &layout->widest_name, NARROWEST_NAME)) {
        layout->widest_name = layout->room;
        narrow(layout, &layout->widest_name, 0);
        layout->widest_title = layout->room;
        narrow(layout, &layout->widest_title, 0);
    } else {
        layout->widest_name = layout->room / 3;
        layout->widest_title = at_most(COMFORTABLE_TITLE, layout->room / 3);
        apply_limits(layout);
    }
}

/*
 * Measures a column's cells as they will be shortened, since a long C++ name loses its arguments at
 * any width.
 */
static struct table_column measure(struct terminal *terminal, const struct grid *grid, size_t index)
{
    struct pool *pool = terminal->out->pool;
    const char *title = text_printable(pool, grid_at(grid, 0, index)->text);
    struct table_column column = {index, grid->columns.at[index],
                                  .title_width = ruler_width(terminal->ruler, span_of(title))};
    const char **labels = grid_labels(pool, grid, index, terminal->width);
    for (size_t row = 1; row < grid_rows(grid); row++)
        column.widest_cell =
            at_least(column.widest_cell, ruler_width(terminal->ruler, span_of(labels[row])));
    return column;
}

/* Returns the columns with their widths, their shortened cells and their wrapped titles. */
static column_list lay_out(struct terminal *terminal, const struct grid *grid)
{
    struct pool *pool = terminal->out->pool;
    size_t room = terminal->width;
    struct layout layout = {.room = room, .widest_name = room, .widest_title = room / 2};
    for (size_t i = 0; i < grid->columns.count; i++) {
        VEC_PUSH(pool, layout.columns, measure(terminal, grid, i));
        layout.most_optional += grid->columns.at[i] == ROLE_OPTIONAL;
    }
    choose_widths(&layout);
    /* Titles are shortened to two lines, or to more if two would not keep them distinct. */
    string_list titles = grid_titles(pool, grid);
    struct labels short_titles = {0};
    for (size_t lines = 2; !short_titles.are_distinct && lines <= MOST_TITLE_LINES; lines++)
        short_titles = labels_fit(pool, &titles, lines * layout.widest_title);
    column_list shown = {0};
    VEC_EACH (column, layout.columns) {
        if (!column->width)
            continue;
        size_t width = column->role == ROLE_PROSE ? SIZE_MAX : column->width;
        column->cells = grid_labels(pool, grid, column->index, width);
        struct span title =
            span_of(column->role == ROLE_NUMBER ? short_titles.at[column->index]
                                                : text_printable(pool, titles.at[column->index]));
        while (title.length)
            VEC_PUSH(pool, column->title_lines, take_line(terminal, &title, width, " _-/,:=."));
        VEC_PUSH(pool, shown, *column);
    }
    return shown;
}

/* `indent` is the position of the column on the line. */
static void put_cell(struct terminal *terminal, const struct table_column *column, size_t indent,
                     struct span text, enum tone tone)
{
    if (column->role == ROLE_PROSE) {
        put_wrapped(terminal, text, indent, tone);
        return;
    }
    size_t padding = column->width - at_most(ruler_width(terminal->ruler, text), column->width);
    size_t before = column->role == ROLE_NUMBER ? padding : 0;
    terminal->pending_spaces += before;
    put(terminal, text, tone);
    terminal->pending_spaces += padding - before + COLUMN_GAP;
}

/* Writes columns that fit side by side. Each title ends on the line just above its figures. */
static void put_block(struct terminal *terminal, const struct grid *grid, const column_list *block)
{
    size_t height = 1;
    VEC_EACH (column, *block)
        height = at_least(height, column->title_lines.count);
    terminal->wants_empty_line = true;
    for (size_t line = 0; line < height + grid_rows(grid) - 1; line++) {
        size_t row = line < height ? 0 : line - height + 1, indent = 0;
        VEC_EACH (column, *block) {
            size_t title_start = height - column->title_lines.count;
            struct span text = span_of(column->cells[row]);
            if (!row && line >= title_start)
                text = column->title_lines.at[line - title_start];
            put_cell(terminal, column, indent, text, grid_at(grid, row, column->index)->tone);
            indent += column->width + COLUMN_GAP;
        }
        end_line(terminal);
    }
}

/* A table that is too wide is split into blocks, which all repeat the columns up to the names. */
static void put_table(struct terminal *terminal, const struct grid *grid)
{
    column_list columns = lay_out(terminal, grid), block = {0};
    size_t repeated = 1, used = 0, used_by_repeated = 0;
    for (size_t i = 0; i < columns.count; i++)
        if (columns.at[i].role == ROLE_NAME)
            repeated = i + 1;
    VEC_EACH (column, columns) {
        if (block.count > repeated && used + column->width > terminal->width) {
            put_block(terminal, grid, &block);
            block.count = repeated;
            used = used_by_repeated;
        }
        VEC_PUSH(terminal->out->pool, block, *column);
        used += column->width + COLUMN_GAP;
        if (block.count == repeated)
            used_by_repeated = used;
    }
    put_block(terminal, grid, &block);
}

static void put_grid(struct terminal *terminal, struct grid grid)
{
    if (grid.columns.count)
        put_table(terminal, &grid);
    if (grid.footnote) {
        terminal->wants_empty_line = !grid.columns.count;
        put_paragraph(terminal, "", grid.footnote, TONE_QUIET);
    }
}

static void put_detail(struct terminal *terminal, struct detail detail)
{
    terminal->wants_empty_line = true;
    put_paragraph(terminal, "", detail.heading, TONE_STRONG);
    VEC_EACH (grid, detail.grids)
        put_grid(terminal, *grid);
    terminal->wants_empty_line = true;
    put_paragraphs(terminal, "", &detail.sentences);
}

void write_text(struct output *out, const comparison *c)
{
    struct terminal *terminal = &(struct terminal){
        out, ruler_new(out->pool), .width = at_least(out->options->width, NARROWEST_TERMINAL)};
    put_paragraph(terminal, "", c->sentences.summary, TONE_STRONG);
    VEC_EACH (row, c->shown.detailed)
        put_detail(terminal, detail_of(out->pool, c, *row));
    if (!c->shown.detailed.count) {
        id_list runs = runs_to_show(out->pool, c, MOST_RUN_COLUMNS);
        put_grid(terminal, ranking_grid(out->pool, c));
        put_grid(terminal, lines_grid(out->pool, c, &runs));
        terminal->wants_empty_line = true;
        VEC_EACH (explanation, c->sentences.changes) {
            put_paragraph(terminal, "", explanation->sentence, TONE_PLAIN);
            put_paragraphs(terminal, "  ", &explanation->reasons);
        }
    }
    terminal->wants_empty_line = true;
    put_paragraphs(terminal, "- ", &c->sentences.notes);
}
