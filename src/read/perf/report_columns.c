#include "read/perf/report_columns.h"

#include "base/pool.h"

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

static void add_column(struct report_layout *layout, enum report_column kind, size_t start)
{
    if (layout->count == COUNT_OF(layout->kinds))
        return;
    /* A branch report has two columns each of modules and symbols, and the first are the source. */
    if (layout->has[kind] && kind > COLUMN_OTHER_NUMBER)
        kind = COLUMN_OTHER;
    layout->has[kind] = true;
    layout->kinds[layout->count] = kind;
    layout->starts[layout->count++] = start;
}

/* A title may be only the start of a known one, because perf report -w truncates titles. */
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

/* perf pads a title to at most 1024 bytes, so the titles may not line up with the ruler. */
static enum report_column take_spaced_title(struct span *titles)
{
    *titles = span_trim(*titles);
    return span_starts(*titles, "IPC ") ? take_title(titles)
                                        : kind_of(span_take_until(titles, "  "));
}

void layout_from_titles(struct report_layout *layout, struct span titles, struct span ruler)
{
    *layout = (struct report_layout){.members = layout->members,
                                     .is_hierarchy = span_find(titles, " / ")};
    /* Pasting leaves single spaces, and then the ruler says nothing about where the fields are. */
    layout->has_ruler = span_find(ruler, ".  .") && !layout->is_hierarchy;
    titles = span_trim(span_from(titles, 1));
    for (size_t i = 1; layout->has_ruler && i < ruler.length; i++)
        if (ruler.at[i] == '.' && ruler.at[i - 1] != '.')
            add_column(layout, take_spaced_title(&titles), i);
    while (!layout->has_ruler && titles.length) {
        add_column(layout, take_title(&titles), 0);
        char next = span_first(titles), after = span_first(titles = span_trim(titles));
        if (layout->count == 1 && !layout->is_hierarchy && (next == '\t' || !is_word(after)))
            layout->separator = (char)(next == '\t' ? next : after);
        if (!is_word(after))
            titles = span_trim(span_from(titles, 1));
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

static bool split_by_ruler(const struct report_layout *layout, struct span line,
                           struct report_row *row)
{
    for (size_t i = 0; i < layout->count; i++) {
        size_t start = i ? layout->starts[i] : 0;
        size_t end = i + 1 < layout->count ? layout->starts[i + 1] : line.length;
        /* Two spaces stand between columns; without them the row is out of line. */
        if (start >= line.length || (start >= 2 && !span_starts(span_from(line, start - 2), "  ")))
            return false;
        row->fields[layout->kinds[i]] = span_trim(span_from(span_head(line, end), start));
    }
    struct span symbol = row->fields[COLUMN_SYMBOL];
    return !layout->has[COLUMN_SYMBOL] ||
           (symbol.at > line.at &&
            report_find_marker(span_between(symbol.at - 1, span_end(symbol))));
}

/* Takes a field off either end of a text, by the number of words that its kind of column has. */
static struct span take_field(const struct report_layout *layout, enum report_column kind,
                              struct span *text, bool from_end)
{
    struct span whole = *text = span_trim(*text);
    size_t words = kind <= COLUMN_OTHER_NUMBER ? layout->members : 1;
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

/* Takes fields off both ends of a text, and gives the rest to the column that may hold spaces. */
static void split_around(const struct report_layout *layout, size_t first, size_t end,
                         enum report_column flexible, struct span text, struct report_row *row)
{
    for (; first < end && layout->kinds[first] != flexible; first++)
        row->fields[layout->kinds[first]] = take_field(layout, layout->kinds[first], &text, false);
    for (; end > first + 1; end--)
        row->fields[layout->kinds[end - 1]] =
            take_field(layout, layout->kinds[end - 1], &text, true);
    if (first < end)
        row->fields[flexible] = span_trim(text);
}

static bool split_by_words(const struct report_layout *layout, struct span line,
                           struct report_row *row)
{
    size_t symbol = 0;
    while (symbol < layout->count && layout->kinds[symbol] != COLUMN_SYMBOL)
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
    for (size_t i = 0; i < REPORT_COLUMN_COUNT; i++)
        row->fields[i] = NO_SPAN;
    if (layout->is_hierarchy) {
        for (size_t i = 0; i < layout->count && layout->kinds[i] <= COLUMN_OTHER_NUMBER; i++)
            row->fields[layout->kinds[i]] = take_field(layout, layout->kinds[i], &line, false);
        row->fields[COLUMN_OTHER] = span_trim(line);
        return true;
    }
    if (!layout->separator)
        return (layout->has_ruler && split_by_ruler(layout, line, row)) ||
               split_by_words(layout, line, row);
    size_t taken = 0;
    for (; taken < layout->count && line.length; taken++)
        row->fields[layout->kinds[taken]] = span_trim(span_take(&line, layout->separator));
    return taken == layout->count;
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
