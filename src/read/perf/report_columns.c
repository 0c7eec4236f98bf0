#include "read/perf/report_columns.h"

static const struct {
    const char *title;
    enum report_column kind;
} known_titles[] = {
    {"Overhead", COLUMN_SELF},
    {"Self", COLUMN_SELF},
    {"Children", COLUMN_CHILDREN},
    {"Samples", COLUMN_SAMPLES},
    {"Period", COLUMN_PERIOD},
    {"sys", COLUMN_OTHER_NUMBER},
    {"usr", COLUMN_OTHER_NUMBER},
    {"guest sys", COLUMN_OTHER_NUMBER},
    {"guest usr", COLUMN_OTHER_NUMBER},
    {"Latency", COLUMN_OTHER_NUMBER},
    {"Command", COLUMN_COMMAND},
    {"Pid:Command", COLUMN_COMMAND},
    {"Tid:Command", COLUMN_COMMAND},
    {"Shared Object", COLUMN_MODULE},
    {"Symbol", COLUMN_SYMBOL},
    {"Source Shared Object", COLUMN_MODULE},
    {"Source Symbol", COLUMN_SYMBOL},
    {"Source File", COLUMN_OTHER},
    {"Symbol Offset", COLUMN_SYMBOL_OFFSET},
    {"Source:Line", COLUMN_SOURCE_LINE},
    {"Symbol size", COLUMN_OTHER},
    {"IPC   [IPC Coverage]", COLUMN_IPC},
    {"IPC [IPC Coverage]", COLUMN_IPC},
};

static bool is_numeric(enum report_column kind)
{
    return kind <= COLUMN_OTHER_NUMBER;
}

static void add_column(struct report_layout *layout, enum report_column kind, size_t start)
{
    if (layout->count < COUNT_OF(layout->columns)) {
        layout->columns[layout->count].kind =
            layout_has(layout, kind) && !is_numeric(kind) ? COLUMN_OTHER : kind;
        layout->columns[layout->count++].start = start;
    }
}

/* perf report -w truncates titles. */
static enum report_column kind_of(struct span title)
{
    for (size_t i = 0; title.length >= 3 && i < COUNT_OF(known_titles); i++)
        if (title.length <= strlen(known_titles[i].title) &&
            !strncasecmp(title.at, known_titles[i].title, title.length))
            return known_titles[i].kind;
    return COLUMN_OTHER;
}

static enum report_column take_title(struct span *titles)
{
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(known_titles); i++)
        if (span_starts_like(*titles, known_titles[i].title) &&
            strlen(known_titles[i].title) > length)
            length = strlen(known_titles[i].title);
    struct span title = span_head(*titles, length);
    *titles = span_from(*titles, length);
    if (!length)
        title.length = span_strip_leading(titles, is_word);
    return kind_of(title);
}

bool layout_has(const struct report_layout *layout, enum report_column kind)
{
    for (size_t i = 0; i < layout->count; i++)
        if (layout->columns[i].kind == kind)
            return true;
    return false;
}

bool layout_is_titles(struct span line)
{
    if (!span_strip_prefix(&line, "#") || span_find(line, ": "))
        return false;
    bool has_share = false;
    size_t titles = 0;
    for (; line.length; line = span_from(line, !is_word(span_first(line)))) {
        enum report_column kind = take_title(&line);
        has_share |= kind <= COLUMN_PERIOD;
        titles += kind != COLUMN_OTHER;
    }
    return has_share && titles >= 2;
}

/* perf pads a title to 1024 bytes at most, so titles follow the ruler in order but not in place. */
static enum report_column take_spaced_title(struct span *titles)
{
    *titles = span_trim(*titles);
    const char *gap = span_find(*titles, "  ");
    if (span_starts(*titles, "IPC "))
        return take_title(titles);
    struct span title = gap ? span_between(titles->at, gap) : *titles;
    *titles = span_from(*titles, title.length);
    return kind_of(title);
}

static bool is_dot(char c)
{
    return c == '.';
}

void layout_from_titles(struct report_layout *layout, struct span titles, struct span ruler)
{
    *layout = (struct report_layout){.members = layout->members,
                                     .hierarchical = span_find(titles, " / ")};
    /* Pasting leaves single spaces, and then the ruler says nothing about where cells are. */
    layout->ruled = span_find(ruler, ".  .") && !layout->hierarchical;
    struct span untaken = span_from(titles, 1);
    for (struct span rest = span_from(ruler, 1); layout->ruled && span_find_char(rest, '.');) {
        size_t start = (size_t)(span_find_char(rest, '.') - ruler.at);
        rest = span_from(ruler, start);
        span_strip_leading(&rest, is_dot);
        add_column(layout, take_spaced_title(&untaken), start);
    }
    for (struct span rest = span_trim(span_from(titles, 1)); !layout->ruled && rest.length;) {
        add_column(layout, take_title(&rest), 0);
        char next = span_first(rest), after = span_first(rest = span_trim(rest));
        if (layout->count == 1 && !layout->hierarchical && (next == '\t' || !is_word(after)))
            layout->separator = (char)(next == '\t' ? next : after);
        if (!is_word(after))
            rest = span_trim(span_from(rest, 1));
    }
}

void layout_from_row(struct report_layout *layout, struct span row)
{
    *layout = (struct report_layout){.members = 1};
    const char *marker = report_find_marker(row);
    struct span before = span_between(row.at, marker ? marker : row.at), word;
    size_t shares = 0, words = 0;
    while (report_is_share(word = span_take_word(&before)))
        shares++;
    for (; word.length; word = span_take_word(&before))
        words += !span_all(word, is_digit);
    if (shares == 2)
        add_column(layout, COLUMN_CHILDREN, 0);
    if (shares == 1 || shares == 2)
        add_column(layout, COLUMN_SELF, 0);
    add_column(layout, COLUMN_COMMAND, 0);
    if (words)
        add_column(layout, COLUMN_MODULE, 0);
    add_column(layout, COLUMN_SYMBOL, 0);
}

static void clear(struct report_row *row)
{
    for (size_t i = 0; i < REPORT_COLUMN_COUNT; i++)
        row->cells[i] = NO_SPAN;
}

static bool split_by_ruler(const struct report_layout *layout, struct span line,
                           struct report_row *row)
{
    for (size_t i = 0; i < layout->count; i++) {
        size_t start = i ? layout->columns[i].start : 0;
        size_t end = i + 1 < layout->count ? layout->columns[i + 1].start : line.length;
        /* Two spaces stand between columns; without them the row is out of line. */
        if (start >= line.length || (start >= 2 && !span_starts(span_from(line, start - 2), "  ")))
            return false;
        row->cells[layout->columns[i].kind] = span_trim(span_from(span_head(line, end), start));
    }
    struct span symbol = row->cells[COLUMN_SYMBOL];
    return !layout_has(layout, COLUMN_SYMBOL) ||
           (symbol.at > line.at &&
            report_find_marker(span_between(symbol.at - 1, span_end(symbol))));
}

static bool split_by_separator(const struct report_layout *layout, struct span line,
                               struct report_row *row)
{
    for (size_t i = 0; i < layout->count; i++) {
        if (!line.length)
            return false;
        row->cells[layout->columns[i].kind] = span_trim(span_take(&line, layout->separator));
    }
    return true;
}

/* Takes a column's words off either end of the text. */
static struct span take_cell(const struct report_layout *layout, enum report_column kind,
                             struct span *text, bool from_end)
{
    struct span whole = *text = span_trim(*text);
    size_t words = is_numeric(kind) ? layout->members : 1;
    if (kind == COLUMN_IPC || kind == COLUMN_SYMBOL_OFFSET)
        words = 2;
    const char *jit = kind == COLUMN_MODULE ? span_find(whole, "[JIT] tid ") : NULL;
    if (jit && (from_end || jit == whole.at))
        words = 3;
    for (; words; words--)
        (from_end ? span_take_last_word : span_take_word)(text);
    return from_end ? span_trim(span_between(span_end(*text), span_end(whole)))
                    : span_between(whole.at, text->at);
}

/* Takes columns off both ends of the text, and gives the rest to the one that may hold spaces. */
static void split_around(const struct report_layout *layout, size_t first, size_t end,
                         enum report_column flexible, struct span text, struct report_row *row)
{
    for (; first < end && layout->columns[first].kind != flexible; first++)
        row->cells[layout->columns[first].kind] =
            take_cell(layout, layout->columns[first].kind, &text, false);
    for (; end > first + 1; end--)
        row->cells[layout->columns[end - 1].kind] =
            take_cell(layout, layout->columns[end - 1].kind, &text, true);
    if (first < end)
        row->cells[flexible] = span_trim(text);
}

static bool split_by_words(const struct report_layout *layout, struct span line,
                           struct report_row *row)
{
    size_t symbol = 0;
    while (symbol < layout->count && layout->columns[symbol].kind != COLUMN_SYMBOL)
        symbol++;
    const char *marker = symbol < layout->count ? report_find_marker(line) : span_end(line);
    if (!marker)
        return false;
    struct span before = span_between(line.at, marker), trimmed = before;
    /* perf report -v puts an address and a letter before the marker. */
    if (span_take_last_word(&trimmed).length == 1 &&
        span_starts(span_take_last_word(&trimmed), "0x"))
        before = trimmed;
    split_around(layout, 0, symbol, COLUMN_COMMAND, before, row);
    split_around(layout, symbol, layout->count, COLUMN_SYMBOL, span_between(marker, span_end(line)),
                 row);
    return true;
}

bool layout_split(const struct report_layout *layout, struct span line, struct report_row *row)
{
    clear(row);
    if (layout->separator)
        return split_by_separator(layout, line, row);
    if (layout->ruled && split_by_ruler(layout, line, row))
        return true;
    clear(row);
    return split_by_words(layout, line, row);
}

struct span layout_split_level(const struct report_layout *layout, struct span line,
                               struct report_row *row)
{
    clear(row);
    for (size_t i = 0; i < layout->count && is_numeric(layout->columns[i].kind); i++)
        row->cells[layout->columns[i].kind] =
            take_cell(layout, layout->columns[i].kind, &line, false);
    return span_trim(line);
}

const char *report_find_marker(struct span line)
{
    struct span rest = line;
    for (const char *open; (open = span_find_char(rest, '['));) {
        rest = span_between(open + 1, span_end(line));
        if (rest.length >= 2 && rest.at[0] && strchr(".kguH", rest.at[0]) && rest.at[1] == ']' &&
            (rest.length == 2 || rest.at[2] == ' ') && open > line.at && !is_word(open[-1]))
            return open;
    }
    return NULL;
}

bool report_is_share(struct span word)
{
    return span_strip_suffix(&word, "%") && word.length >= strlen("0.00") &&
           !is_digit(word.at[word.length - 3]) && is_known(number_parse(word));
}

bool report_is_pasted(struct span line)
{
    const char *marker = report_find_marker(line);
    if (!marker || span_starts(span_trim(line), "#"))
        return marker;
    /* A second marker may be another column's, so a second row needs a share too. */
    struct span rest = span_between(marker + 1, span_end(line));
    const char *next = report_find_marker(rest);
    for (struct span between = span_between(rest.at, next ? next : rest.at); between.length;)
        if (report_is_share(span_take_word(&between)))
            return true;
    return false;
}

void report_unpaste(struct span text, line_handler *handler, void *context)
{
    const char *start = NULL;
    bool after_share = false;
    for (struct span rest = text;;) {
        struct span word = span_take_word(&rest);
        bool is_share = report_is_share(word),
             starts_line = span_is(word, "#") || (is_share && !after_share);
        bool in_row = start && *start != '#';
        bool starts_graph =
            in_row && (span_is(word, "|") || span_starts(word, "|--") || span_starts(word, "--"));
        if (starts_line || starts_graph || !word.length) {
            if (start)
                handler(span_trim(span_between(start, word.at)), context);
            start = starts_line ? word.at : NULL;
        }
        if (!word.length)
            return;
        after_share = is_share;
    }
}

struct span report_without_colours(struct text *room, struct span line)
{
    if (!span_find_char(line, '\033'))
        return line;
    room->bytes.count = 0;
    for (const char *escape; (escape = span_find(line, "\033["));) {
        struct span after = span_between(escape + strlen("\033["), span_end(line));
        while (is_digit(span_first(after)) || span_first(after) == ';')
            after = span_from(after, 1);
        bool is_colour = span_strip_prefix(&after, "m");
        text_append(room, span_between(line.at, is_colour ? escape : after.at));
        line = after;
    }
    text_append(room, line);
    return text_span(room);
}
