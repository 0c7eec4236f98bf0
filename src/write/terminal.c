#include "write/terminal.h"

#include "base/text.h"
#include "write/terminal_layout.h"

enum {
    NARROWEST_TERMINAL = 30
};

struct terminal {
    struct output *out;
    struct ruler *ruler;
    size_t width;
    size_t pending_spaces;
    bool has_written, wants_break;
};

struct terminal *terminal_new(struct output *out)
{
    struct terminal *terminal = POOL_NEW(out->pool, struct terminal);
    terminal->out = out;
    terminal->width = at_least(out->options->width, NARROWEST_TERMINAL);
    terminal->ruler = ruler_new(out->pool);
    return terminal;
}

/* Spaces are held back until text follows them, so that no line ends in any. */
static void put(struct terminal *terminal, struct span text, enum tone tone)
{
    static const char *const colors[] = {
        [TONE_QUIET] = "2", [TONE_STRONG] = "1", [TONE_GOOD] = "32", [TONE_BAD] = "31"};
    struct output *out = terminal->out;
    size_t trailing = span_strip_trailing(&text, is_blank);
    if (text.length) {
        bool colored = out->options->color && colors[tone];
        output_printf(out, "%s%*s", terminal->wants_break ? "\n" : "",
                      (int)terminal->pending_spaces, "");
        if (colored)
            output_printf(out, "\033[%sm", colors[tone]);
        output_write(out, text);
        output_text(out, colored ? "\033[0m" : "");
        terminal->pending_spaces = 0;
        terminal->wants_break = false;
        terminal->has_written = true;
    }
    terminal->pending_spaces += trailing;
}

static void end_line(struct terminal *terminal)
{
    terminal->pending_spaces = 0;
    output_text(terminal->out, "\n");
}

void terminal_break(struct terminal *terminal)
{
    terminal->wants_break = terminal->has_written;
}

/* A full stop is a break only at the end of an ellipsis, and no ellipsis gets a line to itself. */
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

/* Takes as much of the text as fits in a line, and ends it at one of the `breaks` if it can. */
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
        line.length = end > 1 ? end : line.length;
    }
    *text = span_trim(span_from(*text, line.length));
    span_strip_trailing(&line, is_blank);
    return line;
}

static void put_wrapped(struct terminal *terminal, struct span text, size_t indent, enum tone tone)
{
    size_t room = terminal->width > indent ? terminal->width - indent : 0;
    for (;;) {
        put(terminal, take_line(terminal, &text, room, " "), tone);
        if (!text.length)
            return;
        end_line(terminal);
        terminal->pending_spaces = indent;
    }
}

void terminal_paragraph(struct terminal *terminal, const char *bullet, const char *text,
                        enum tone tone)
{
    put(terminal, span_of(bullet), TONE_QUIET);
    put_wrapped(terminal, span_of(text_printable(terminal->out->pool, text)), strlen(bullet), tone);
    end_line(terminal);
}

/* The columns that stand side by side: those that every block repeats, and `first` to `end`. */
struct block {
    const struct grid *grid;
    const struct layout *layout;
    size_t first, end;
};

static size_t next_column(const struct block *block, size_t column)
{
    return column == block->layout->name ? block->first : column + 1;
}

/* `texts` has one for each column. */
static void put_row(struct terminal *terminal, const struct block *block, size_t row,
                    const struct span *texts)
{
    size_t used = 0;
    for (size_t i = 0; i < block->end; i = next_column(block, i)) {
        const struct laid_column *column = &block->layout->columns[i];
        enum tone tone = grid_at(block->grid, row, i)->tone;
        if (column->role == ROLE_PROSE) {
            put_wrapped(terminal, texts[i], used, tone);
        } else if (column->width) {
            size_t width = ruler_width(terminal->ruler, texts[i]);
            size_t padding = column->width > width ? column->width - width : 0;
            terminal->pending_spaces += column->role == ROLE_NUMBER ? padding : 0;
            put(terminal, texts[i], tone);
            terminal->pending_spaces += COLUMN_GAP + (column->role == ROLE_NUMBER ? 0 : padding);
            used += column->width + COLUMN_GAP;
        }
    }
    end_line(terminal);
}

typedef VEC(struct span) span_list;

static span_list wrap_title(struct terminal *terminal, const struct laid_column *column)
{
    span_list lines = {0};
    size_t room = column->role == ROLE_PROSE ? SIZE_MAX : column->width;
    for (struct span rest = span_of(column->cells[0]); rest.length && room;)
        VEC_PUSH(terminal->out->pool, lines, take_line(terminal, &rest, room, " _-/,:=."));
    return lines;
}

/* Titles of fewer lines start lower, so that each ends just above its figures. */
static void put_titles(struct terminal *terminal, const struct block *block, struct span *texts)
{
    VEC(span_list) titles = {0};
    size_t height = 1;
    for (size_t i = 0; i < block->end; i = next_column(block, i)) {
        VEC_PUSH(terminal->out->pool, titles, wrap_title(terminal, &block->layout->columns[i]));
        height = at_least(height, VEC_LAST(titles).count);
    }
    for (size_t left = height; left; left--) {
        size_t i = 0;
        VEC_EACH (lines, titles) {
            texts[i] = lines->count >= left ? lines->at[lines->count - left] : NO_SPAN;
            i = next_column(block, i);
        }
        put_row(terminal, block, 0, texts);
    }
}

static void put_table(struct terminal *terminal, const struct grid *grid)
{
    struct layout layout = layout_fit(terminal->out->pool, terminal->ruler, grid, terminal->width);
    struct span *texts = POOL_ARRAY(terminal->out->pool, struct span, layout.count);
    struct block block = {grid, &layout, layout.name + 1, 0};
    for (; block.end < layout.count; block.first = block.end) {
        block.end = layout_block_end(&layout, block.first, terminal->width);
        terminal_break(terminal);
        put_titles(terminal, &block, texts);
        for (size_t row = 1; row < grid_rows(grid); row++) {
            for (size_t i = 0; i < block.end; i = next_column(&block, i))
                texts[i] = span_of(layout.columns[i].cells[row]);
            put_row(terminal, &block, row, texts);
        }
    }
}

void terminal_grid(struct terminal *terminal, const struct grid *grid)
{
    if (grid->columns.count)
        put_table(terminal, grid);
    if (grid->footnote) {
        if (!grid->columns.count)
            terminal_break(terminal);
        terminal_paragraph(terminal, "", grid->footnote, TONE_QUIET);
    }
}
