#include "write/terminal.h"

#include "base/text.h"

#include <locale.h>
#include <wchar.h>

enum {
    GAP = 2,
    NARROWEST_TERMINAL = 30,
    COMFORTABLE_NAME = 28,
    NARROWEST_PROSE = 24,
    WIDEST_ASIDE = 34
};

struct terminal {
    struct output *out;
    size_t width;
    locale_t utf8; /* wcwidth needs one; it is loaded on the first character that is not ASCII */
    size_t pending_spaces;
    bool has_written, wants_break;
};

static void release(void *resource)
{
    const struct terminal *terminal = resource;
    if (terminal->utf8)
        freelocale(terminal->utf8);
}

struct terminal *terminal_new(struct output *out)
{
    struct terminal *terminal = POOL_NEW(out->pool, struct terminal);
    terminal->out = out;
    terminal->width =
        out->options->width > NARROWEST_TERMINAL ? out->options->width : NARROWEST_TERMINAL;
    pool_defer(out->pool, release, terminal);
    return terminal;
}

/* Takes one character off valid UTF-8, and returns how many columns it fills. */
static size_t take_character(struct terminal *terminal, struct span *text)
{
    uint32_t code;
    *text = span_from(*text, utf8_decode(*text, &code));
    if (code < 128 ||
        (!terminal->utf8 && !(terminal->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0))))
        return 1;
    locale_t previous = uselocale(terminal->utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(previous);
    return width < 0 ? 1 : (size_t)width;
}

static size_t width_of(struct terminal *terminal, struct span text)
{
    size_t width = 0;
    while (text.length)
        width += take_character(terminal, &text);
    return width;
}

static struct span head_within(struct terminal *terminal, struct span text, size_t width)
{
    struct span rest = text;
    for (size_t used = 0; rest.length;) {
        const char *start = rest.at;
        if ((used += take_character(terminal, &rest)) > width)
            return span_between(text.at, start);
    }
    return text;
}

/* Cuts the middle out, as long names tend to differ at both ends. */
static struct span shorten(struct terminal *terminal, struct span text, size_t width)
{
    size_t whole = width_of(terminal, text);
    if (whole <= width || width < 6)
        return head_within(terminal, text, width);
    size_t tail_width = (width - 3) * 2 / 5;
    struct span head = head_within(terminal, text, width - 3 - tail_width), tail = text;
    while (whole > tail_width)
        whole -= take_character(terminal, &tail);
    return span_of(
        pool_printf(terminal->out->pool, "%.*s...%.*s", SPAN_ARGS(head), SPAN_ARGS(tail)));
}

static struct span printable(const struct terminal *terminal, const char *text)
{
    return text_escape(terminal->out->pool, span_of(text), ESCAPE_CONTROLS);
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

static void put_wrapped(struct terminal *terminal, struct span text, size_t indent, enum tone tone)
{
    size_t room = terminal->width > indent + 2 ? terminal->width - indent : 2;
    for (;;) {
        struct span line = head_within(terminal, text, room);
        const char *space = line.length < text.length
                                ? span_find_last(span_head(text, line.length + 1), ' ')
                                : NULL;
        line = space && space > text.at ? span_between(text.at, space) : line;
        put(terminal, line, tone);
        if (!(text = span_trim(span_from(text, line.length))).length)
            return;
        end_line(terminal);
        terminal->pending_spaces = indent;
    }
}

void terminal_paragraph(struct terminal *terminal, const char *bullet, const char *text,
                        enum tone tone)
{
    put(terminal, span_of(bullet), TONE_QUIET);
    put_wrapped(terminal, printable(terminal, text), strlen(bullet), tone);
    end_line(terminal);
}

struct layout {
    const struct grid *grid;
    size_t *widths; /* 0 for a column that is left out */
    size_t name;    /* the last of the columns that every block repeats */
};

static size_t at_most(size_t value, size_t limit)
{
    return value < limit ? value : limit;
}

static size_t total_width(const struct layout *layout, size_t end)
{
    size_t total = 0;
    for (size_t column = 0; column < end; column++)
        total += layout->widths[column] ? layout->widths[column] + GAP : 0;
    return total - at_most(total, GAP);
}

static struct layout measure(struct terminal *terminal, const struct grid *grid)
{
    struct layout layout = {grid, POOL_ARRAY(terminal->out->pool, size_t, grid->columns.count), 0};
    for (size_t column = 0; column < grid->columns.count; column++) {
        enum column_role role = grid->columns.at[column];
        size_t widest = 0;
        for (size_t row = 0; row < grid_rows(grid); row++) {
            size_t width =
                width_of(terminal, printable(terminal, grid_at(grid, row, column)->text));
            widest = width > widest ? width : widest;
        }
        layout.widths[column] = at_most(widest, role == ROLE_NAME    ? SIZE_MAX
                                                : role == ROLE_ASIDE ? WIDEST_ASIDE
                                                : role == ROLE_PROSE ? NARROWEST_PROSE
                                                                     : terminal->width / 2);
        layout.name = role == ROLE_NAME ? column : layout.name;
    }
    return layout;
}

/* Gives up, in this order: the length of long names, the asides, and being one block. */
static void fit(const struct terminal *terminal, struct layout *layout)
{
    size_t count = layout->grid->columns.count, *name = &layout->widths[layout->name],
           natural = *name;
    *name = at_most(natural, COMFORTABLE_NAME);
    for (size_t column = 0; column < count && total_width(layout, count) > terminal->width;
         column++)
        if (layout->grid->columns.at[column] == ROLE_ASIDE)
            layout->widths[column] = 0;
    size_t total = total_width(layout, count);
    if (total <= terminal->width)
        *name = at_most(natural, *name + terminal->width - total);
    else if (total - terminal->width + COMFORTABLE_NAME * 2 / 3 <= *name)
        *name -= total - terminal->width;
    else
        *name = at_most(natural, terminal->width / 3);
}

static void put_row(struct terminal *terminal, const struct layout *layout, size_t row,
                    size_t first, size_t end)
{
    size_t used = 0;
    for (size_t column = 0; column < end; column = column == layout->name ? first : column + 1) {
        const struct grid_cell *cell = grid_at(layout->grid, row, column);
        enum column_role role = layout->grid->columns.at[column];
        size_t width = layout->widths[column];
        if (role == ROLE_PROSE) {
            put_wrapped(terminal, printable(terminal, cell->text), used, cell->tone);
        } else if (width) {
            struct span text = shorten(terminal, printable(terminal, cell->text), width);
            size_t padding = width - width_of(terminal, text);
            terminal->pending_spaces += role == ROLE_NUMBER ? padding : 0;
            put(terminal, text, cell->tone);
            terminal->pending_spaces += GAP + (role == ROLE_NUMBER ? 0 : padding);
            used += width + GAP;
        }
    }
    end_line(terminal);
}

void terminal_grid(struct terminal *terminal, const struct grid *grid)
{
    size_t count = grid->columns.count;
    struct layout layout = count ? measure(terminal, grid) : (struct layout){0};
    if (count)
        fit(terminal, &layout);
    for (size_t first = layout.name + 1, end = 0; end < count; first = end) {
        size_t used = total_width(&layout, layout.name + 1);
        for (end = first; end < count; end++) {
            used += layout.widths[end] ? layout.widths[end] + GAP : 0;
            if (used > terminal->width && end > first && layout.widths[end])
                break;
        }
        terminal_break(terminal);
        for (size_t row = 0; row < grid_rows(grid); row++)
            put_row(terminal, &layout, row, first, end);
    }
    if (grid->footnote) {
        if (!count)
            terminal_break(terminal);
        terminal_paragraph(terminal, "", grid->footnote, TONE_QUIET);
    }
}
