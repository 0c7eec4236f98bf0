/* Reads perf report --stdio: a table for each event or group, with call graphs between its rows. */
#include "read/perf/text.h"
#include "read/readers.h"

#define SHARE_ROUNDING 0.005

/* Columns of the kinds from COLUMN_SELF to COLUMN_OTHER_NUMBER hold numbers, and the rest text. */
enum column_kind {
    COLUMN_SELF,
    COLUMN_CHILDREN,
    COLUMN_SAMPLES,
    COLUMN_PERIOD,
    COLUMN_OTHER_NUMBER,
    COLUMN_COMMAND,
    COLUMN_MODULE,
    COLUMN_SYMBOL,
    COLUMN_SYMBOL_OFFSET,
    COLUMN_SOURCE_LINE,
    COLUMN_IPC,
    COLUMN_OTHER,
    COLUMN_KINDS
};

struct layout {
    enum column_kind kinds[32];
    size_t starts[32]; /* The ruler of dots under the titles shows where each column starts. */
    size_t count;
    bool has[COLUMN_KINDS];
    size_t members; /* A numeric field has one value for each event of a group. */
    bool has_ruler;
    bool is_hierarchy; /* Under --hierarchy, each column of text is a level with its own lines. */
    /* The separator is the character that perf report -t puts between fields, or 0 without -t. */
    char separator;
};

/* A row's fields are indexed by kind of column, and are empty for kinds that the table lacks. */
struct row {
    struct span fields[COLUMN_KINDS];
};

static const struct {
    const char *title;
    enum column_kind kind;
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

/* An entry is what a row says about one event of the table's group. Shares are percentages. */
struct entry {
    uint32_t symbol;
    double self, children, samples, period;
};

struct level {
    size_t indent;
    struct span text;
};

struct table {
    struct layout layout;
    struct span titles;
    string_list events;
    double samples, event_count;
    bool samples_are_exact;
    struct map commands;
    /* Under --hierarchy, the levels are the last line read and its ancestors, outermost first. */
    VEC(struct level) levels;
    VEC(struct entry) entries; /* A row has one entry for each of the `events`, in their order. */
};

struct report {
    struct reading *reading;
    struct input *input;
    struct tallies tallies;
    struct losses losses;
    bool is_filtered; /* perf said that it shows only some modules, commands or symbols. */
    /*
     * If --dsos or --symbols is given a single name, perf omits that column, and prints the name
     * above the table.
     */
    struct span only_module, only_symbol;
    struct pool *table_pool;
    struct table table;
};

/* Returns the marker, such as "[.] " or "[k] ", that precedes the symbol of a row, or NULL. */
static const char *find_marker(struct span line)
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

/* Tells whether a word is a percentage with two decimals, such as "12.34%". */
static bool is_share(struct span word)
{
    return span_strip_suffix(&word, "%") && word.length >= strlen("0.00") &&
           !is_digit(word.at[word.length - 3]) && is_known(number_parse(word));
}

static void add_column(struct layout *layout, enum column_kind kind, size_t start)
{
    if (layout->count == COUNT_OF(layout->kinds))
        return;
    /*
     * Only the first text column of a kind is used. A branch report, for one, has a module and a
     * symbol for the branch's source, and then for its target.
     */
    if (layout->has[kind] && kind > COLUMN_OTHER_NUMBER)
        kind = COLUMN_OTHER;
    layout->has[kind] = true;
    layout->kinds[layout->count] = kind;
    layout->starts[layout->count++] = start;
}

/* A title may be only the start of a known one, because perf report -w truncates titles. */
static enum column_kind kind_of(struct span title)
{
    for (size_t i = 0; title.length >= 3 && i < COUNT_OF(known_titles); i++)
        if (title.length <= strlen(known_titles[i].title) &&
            !strncasecmp(title.at, known_titles[i].title, title.length))
            return known_titles[i].kind;
    return COLUMN_OTHER;
}

static enum column_kind take_title(struct span *titles)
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

/* Tells whether a line is the "# Overhead  Command ..." of a table. */
static bool is_titles(struct span line)
{
    if (!span_strip_prefix(&line, "#") || span_find(line, ": "))
        return false;
    bool has_share = false;
    size_t titles = 0;
    for (; line.length; line = span_from(line, !is_word(span_first(line)))) {
        enum column_kind kind = take_title(&line);
        has_share |= kind <= COLUMN_PERIOD;
        titles += kind != COLUMN_OTHER;
    }
    return has_share && titles >= 2;
}

/*
 * Takes the next title, which ends at two spaces. The ruler cannot be used to cut titles out, since
 * perf stops padding a title at 1024 bytes even if its column is wider.
 */
static enum column_kind take_spaced_title(struct span *titles)
{
    *titles = span_trim(*titles);
    return span_starts(*titles, "IPC ") ? take_title(titles)
                                        : kind_of(span_take_until(titles, "  "));
}

/* Finds a table's columns from its titles, and from its ruler unless `ruler` is empty. */
static void layout_from_titles(struct layout *layout, struct span titles, struct span ruler)
{
    *layout = (struct layout){.members = layout->members, .is_hierarchy = span_find(titles, " / ")};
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

/* Guesses the columns from a first row, for perf report -q, which prints no titles. */
static void layout_from_row(struct layout *layout, struct span row)
{
    *layout = (struct layout){.members = 1};
    const char *marker = find_marker(row);
    struct span before = span_between(row.at, marker ? marker : row.at), word;
    size_t shares = 0, words = 0;
    while (is_share(word = span_take_word(&before)))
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

static bool split_by_ruler(const struct layout *layout, struct span line, struct row *row)
{
    for (size_t i = 0; i < layout->count; i++) {
        size_t start = i ? layout->starts[i] : 0;
        size_t end = i + 1 < layout->count ? layout->starts[i + 1] : line.length;
        /* perf puts two spaces before each column, so a row without them does not fit the ruler. */
        if (start >= line.length || (start >= 2 && !span_starts(span_from(line, start - 2), "  ")))
            return false;
        row->fields[layout->kinds[i]] = span_trim(span_from(span_head(line, end), start));
    }
    struct span symbol = row->fields[COLUMN_SYMBOL];
    return !layout->has[COLUMN_SYMBOL] ||
           (symbol.at > line.at && find_marker(span_between(symbol.at - 1, span_end(symbol))));
}

/* Takes a field off either end of a text, by the number of words that its kind of column has. */
static struct span take_field(const struct layout *layout, enum column_kind kind, struct span *text,
                              bool from_end)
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
static void split_around(const struct layout *layout, size_t first, size_t end,
                         enum column_kind flexible, struct span text, struct row *row)
{
    for (; first < end && layout->kinds[first] != flexible; first++)
        row->fields[layout->kinds[first]] = take_field(layout, layout->kinds[first], &text, false);
    for (; end > first + 1; end--)
        row->fields[layout->kinds[end - 1]] =
            take_field(layout, layout->kinds[end - 1], &text, true);
    if (first < end)
        row->fields[flexible] = span_trim(text);
}

static bool split_by_words(const struct layout *layout, struct span line, struct row *row)
{
    size_t symbol = 0;
    while (symbol < layout->count && layout->kinds[symbol] != COLUMN_SYMBOL)
        symbol++;
    const char *marker = symbol < layout->count ? find_marker(line) : span_end(line);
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

/* Returns false if the line lacks some of the fields. */
static bool split_row(const struct layout *layout, struct span line, struct row *row)
{
    if (!layout->has[COLUMN_SYMBOL] && !layout->has[COLUMN_SYMBOL_OFFSET] && find_marker(line))
        return false;
    if (!layout->separator)
        return (layout->has_ruler && split_by_ruler(layout, line, row)) ||
               split_by_words(layout, line, row);
    size_t taken = 0;
    for (; taken < layout->count && line.length; taken++)
        row->fields[layout->kinds[taken]] = span_trim(span_take(&line, layout->separator));
    return taken == layout->count;
}

/*
 * Returns the largest share that a function missing from the table can have, or infinity if the
 * table proves nothing. --percent-limit and head both cut a sorted table, so a missing row is no
 * larger than the last row. A function may have had a row for each command, so that bound is
 * multiplied by the number of commands.
 */
static double largest_missing_share(const struct report *report)
{
    const struct table *table = &report->table;
    const bool *has = table->layout.has;
    if (report->is_filtered || table->layout.members > 1 || table->layout.is_hierarchy ||
        has[COLUMN_OTHER] || has[COLUMN_SOURCE_LINE] || has[COLUMN_SYMBOL_OFFSET])
        return INFINITY;
    double last = INFINITY;
    VEC_EACH (entry, table->entries) {
        double share = is_known(entry->children) ? entry->children : entry->self;
        if (!is_known(share) || share > last)
            return INFINITY;
        last = share;
    }
    return (last + SHARE_ROUNDING) * (double)table->commands.count;
}

/* Adds one event's totals to its tally, and returns the total that the table's shares are of. */
static double tally_totals(const struct report *report, struct tally *tally, struct entry sum)
{
    const struct table *table = &report->table;
    size_t rows = table->entries.count / table->layout.members;
    double slack = SHARE_ROUNDING * (double)rows;
    bool is_truncated = reading_check_shares(report->reading, sum.self, slack);
    /*
     * Above a table of several events, the sample and event counts are sums over all of the events,
     * so they give no one event's total.
     */
    bool has_totals = table->layout.members == 1 && is_known(table->event_count);
    double scale = is_truncated ? 100 / sum.self : 1;
    double total = has_totals ? table->event_count : nearbyint(sum.period * scale);
    double samples = has_totals ? table->samples : sum.samples * scale;
    tally->kind = isfinite(total) ? WEIGHS_EVENTS : WEIGHS_SHARES;
    total = isfinite(total) ? total : 100;
    tally->is_truncated |= is_truncated || sum.period < total;
    tally->is_estimated |= is_truncated && !has_totals && tally->kind == WEIGHS_EVENTS;
    tally->weight += total;
    tally->samples += (has_totals ? table->samples_are_exact : !is_truncated) ? samples : ABSENT;
    if (total > 0)
        tally->variance += samples > 0 ? total * total / samples : ABSENT;
    if (tally->is_truncated)
        tally->truncated_below = fmax(tally->truncated_below,
                                      fmin(100 - sum.self + slack, largest_missing_share(report)));
    return total;
}

static void tally_member(struct report *report, size_t member)
{
    const struct table *table = &report->table;
    size_t members = table->layout.members;
    struct tally *tally =
        tallies_get(&report->tallies,
                    member < table->events.count ? span_of(table->events.at[member]) : NO_SPAN);
    tally->rows_have_samples = table->layout.has[COLUMN_SAMPLES];
    /*
     * With a row for each source line, perf counts one sample in the Children of several rows of a
     * function. Their sum would overstate the inclusive cost, so none is given.
     */
    tally->has_stacks =
        table->layout.has[COLUMN_CHILDREN] && !table->layout.has[COLUMN_SOURCE_LINE];
    struct entry sum = {0};
    for (size_t i = member; i < table->entries.count; i += members) {
        sum.self += table->entries.at[i].self;
        sum.samples += table->entries.at[i].samples;
        sum.period += table->entries.at[i].period;
    }
    double total = tally_totals(report, tally, sum);
    for (size_t i = member; i < table->entries.count; i += members) {
        const struct entry *entry = &table->entries.at[i];
        if (members > 1 && larger(entry->self, larger(entry->children, entry->period)) == 0)
            continue;
        double weight = is_known(entry->period) ? entry->period : entry->self * total / 100;
        tally_add_row(tally, entry->symbol, weight, entry->children * total / 100)->samples +=
            entry->samples;
    }
}

static void end_table(struct report *report)
{
    for (size_t i = 0; report->table.entries.count && i < report->table.layout.members; i++)
        tally_member(report, i);
    pool_free(report->table_pool);
    report->table_pool = pool_child(report->input->pool);
    report->table = (struct table){.layout.members = 1, .samples = ABSENT, .event_count = ABSENT};
}

/* Reads the text after "# Samples:", such as "2K of event 'a'" or "9 of events 'a, b'". */
static void start_table(struct report *report, struct span text)
{
    struct table *table = &report->table;
    end_table(report);
    struct span count = span_take_word(&text);
    static const char *const suffixes[] = {"K", "M", "G"};
    double scale = 1;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (span_strip_suffix(&count, suffixes[i]))
            scale = pow(1000, (double)i + 1);
    table->samples = number_parse(count) * scale;
    table->samples_are_exact = scale == 1;
    bool is_group = span_find(text, "of events");
    span_take(&text, '\'');
    struct span names = span_take(&text, '\'');
    if (span_find_char(names, '{')) {
        span_take(&names, '{');
        names = span_take(&names, '}');
        is_group = true;
    }
    while (names.length) {
        struct span name = span_trim(span_take_until(&names, is_group ? ", " : "'"));
        VEC_PUSH(report->table_pool, table->events, tallies_get(&report->tallies, name)->event);
    }
    table->layout.members = at_least(table->events.count, 1);
}

/* perf diff has a Baseline column, and a signed change after the share or in the share's place. */
static bool is_from_perf_diff(struct span line)
{
    if (span_strip_prefix(&line, "#"))
        return span_starts(span_trim(line), "Baseline");
    for (struct span word; (word = span_take_word(&line)).length;) {
        bool is_signed = span_strip_prefix(&word, "+") || span_strip_prefix(&word, "-");
        if (is_signed || !is_share(word))
            return is_signed && is_share(word);
    }
    return false;
}

static void read_comment(struct report *report, struct span line, bool was_pasted)
{
    struct table *table = &report->table;
    struct span text = span_trim(span_from(line, 1));
    report->is_filtered |= span_starts_in(text, "dso: symbol: comm:");
    if (span_strip_prefix(&text, "Samples:"))
        start_table(report, text);
    else if (span_strip_prefix(&text, "Event count (approx.):"))
        table->event_count = number_parse(span_trim(text));
    else if (span_strip_prefix(&text, "dso:"))
        report->only_module = span_copy(report->input->pool, span_trim(text));
    else if (span_strip_prefix(&text, "symbol:"))
        report->only_symbol = span_copy(report->input->pool, span_trim(text));
    else if (!table->entries.count && span_starts(text, "...") && table->titles.length)
        layout_from_titles(&table->layout, table->titles, was_pasted ? NO_SPAN : line);
    else if (!table->entries.count && is_titles(line))
        layout_from_titles(&table->layout, table->titles = span_copy(report->table_pool, line),
                           NO_SPAN);
}

/* Takes the next event's value out of a numeric field. */
static double take_number(const struct report *report, struct row *row, enum column_kind kind)
{
    if (!report->table.layout.has[kind])
        return ABSENT;
    struct span word = span_take_word(&row->fields[kind]), digits = word;
    bool is_percent = kind == COLUMN_SELF || kind == COLUMN_CHILDREN;
    /* Some versions of perf print no percent sign under -t. */
    if (is_percent)
        span_strip_suffix(&digits, "%");
    double value = span_is(word, "N/A") ? 0 : number_parse(digits);
    if (!is_known(value))
        input_fail(report->input, "expected a %s, but found '%.*s'",
                   is_percent ? "percentage" : "count", SPAN_BRIEF(word));
    return value;
}

static uint32_t symbol_of(const struct report *report, const struct row *row)
{
    struct span name = row->fields[COLUMN_SYMBOL], module = row->fields[COLUMN_MODULE];
    if (!name.length) {
        name = row->fields[COLUMN_SYMBOL_OFFSET];
        const char *offset = span_find_last(name, '+');
        name = offset ? span_between(name.at, offset) : name;
    }
    module = perf_module(module.length ? module : report->only_module);
    const char *marker = span_starts(name, "[") ? name.at : find_marker(name);
    if (marker) {
        name = span_between(marker, span_end(name));
        if (span_starts(name, "[k]") && !module.length)
            module = span_of(PERF_KERNEL);
        name = span_trim(span_from(name, strlen("[.]")));
        if (!name.length)
            input_fail(report->input, "the row is cut short: it has no symbol");
    } else if (!name.length) {
        name = report->only_symbol.length ? report->only_symbol : span_of(PERF_UNKNOWN);
    }
    return reading_symbol(report->reading, report->input, name, module, NO_SPAN);
}

static void add_entries(struct report *report, struct row *row)
{
    struct table *table = &report->table;
    const bool *has = table->layout.has;
    if (!has[COLUMN_SELF] && !(has[COLUMN_PERIOD] && is_known(table->event_count)))
        input_fail(report->input,
                   "the table has no Self or Overhead column, and Children does not add up");
    if (!has[COLUMN_SYMBOL] && !has[COLUMN_SYMBOL_OFFSET] && !has[COLUMN_MODULE] &&
        !report->only_symbol.length)
        input_fail(report->input,
                   "the table has no Symbol column; run perf report with --sort dso,symbol");
    struct place line = {.whole = symbol_of(report, row)};
    line.source = perf_source_line(report->reading->symbols, row->fields[COLUMN_SOURCE_LINE]);
    map_add(report->table_pool, &table->commands, key_text(row->fields[COLUMN_COMMAND]));
    for (size_t member = 0; member < table->layout.members; member++) {
        struct entry entry = {line.whole, take_number(report, row, COLUMN_SELF),
                              take_number(report, row, COLUMN_CHILDREN),
                              take_number(report, row, COLUMN_SAMPLES),
                              take_number(report, row, COLUMN_PERIOD)};
        if (!table->titles.length && entry.children < entry.self)
            input_fail(
                report->input,
                "with no titles these columns cannot be told apart; run perf report without -q");
        /* A source line that only makes calls has no cost of its own, and so gets no row. */
        if (line.source && (entry.self != 0 || entry.period > 0 || entry.samples > 0))
            entry.symbol = reading_place(report->reading, report->input, &line);
        VEC_PUSH(report->table_pool, table->entries, entry);
    }
}

/* Reads a line of a hierarchy. Only the deepest lines count, as the others are their subtotals. */
static void read_level(struct report *report, struct span line, struct row *row)
{
    struct table *table = &report->table;
    const struct layout *layout = &table->layout;
    size_t indent = (size_t)(span_find_char(line, '%') - line.at), column = 0;
    for (; column < layout->count && layout->kinds[column] <= COLUMN_OTHER_NUMBER; column++)
        row->fields[layout->kinds[column]] =
            take_field(layout, layout->kinds[column], &line, false);
    while (table->levels.count && VEC_LAST(table->levels).indent >= indent)
        table->levels.count--;
    VEC_PUSH(report->table_pool, table->levels,
             (struct level){indent, span_copy(report->table_pool, span_trim(line))});
    if (column + table->levels.count != layout->count)
        return;
    VEC_EACH (level, table->levels)
        row->fields[layout->kinds[column++]] = level->text;
    add_entries(report, row);
}

static bool starts_with_share(struct span line)
{
    struct span word = span_take_word(&line);
    const char *sign = span_find_char(word, '%');
    return sign && is_share(span_between(word.at, sign + 1));
}

/* Tells a row from the lines of the call graph that may follow it. */
static bool is_row(const struct table *table, struct span line)
{
    const struct layout *layout = &table->layout;
    struct span text = span_trim(line);
    bool has_marker = find_marker(line);
    if (layout->separator)
        return span_find_char(line, layout->separator) &&
               (has_marker || (is_digit(span_first(text)) && !layout->has[COLUMN_SYMBOL]));
    if (has_marker)
        return !span_starts_in(text, "| --");
    /* -g folded puts "12.34% a;b" in column 0, and -g flat puts a share alone on a line. */
    span_take_word(&text);
    return layout->count && starts_with_share(line) && is_blank(line.at[0]) && text.length;
}

/* The interactive views put "+" or "-" before a row that can be opened. */
static struct span without_fold_sign(struct span line)
{
    struct span text = span_trim(line), rest = span_from(text, 1);
    return (span_starts(text, "+ ") || span_starts(text, "- ")) && starts_with_share(rest) ? rest
                                                                                           : line;
}

static void read_line(struct report *report, struct span line, bool was_pasted)
{
    struct layout *layout = &report->table.layout;
    line = without_fold_sign(line);
    bool is_comment = span_starts(span_trim(line), "#");
    if (!is_comment && !is_row(&report->table, line))
        return;
    if (is_from_perf_diff(span_trim(line)))
        input_fail(report->input, "this is the output of perf diff; give the two profiles instead");
    if (is_comment) {
        read_comment(report, span_trim(line), was_pasted);
        return;
    }
    if (!layout->count)
        layout_from_row(layout, line);
    struct row row;
    for (size_t i = 0; i < COLUMN_KINDS; i++)
        row.fields[i] = NO_SPAN;
    if (layout->is_hierarchy && starts_with_share(line))
        read_level(report, line, &row);
    else if (split_row(layout, line, &row))
        add_entries(report, &row);
    else
        input_fail(report->input, "the row is cut short, or does not have its table's columns");
}

/* Tells whether pasting lost the line breaks between rows, or between a "#" line and a row. */
static bool is_pasted(struct span line)
{
    const char *marker = find_marker(line);
    if (!marker || span_starts(span_trim(line), "#"))
        return marker;
    /*
     * A branch report has two markers such as "[.]" in one row, so a second marker means a second
     * row only if a percentage stands between the two.
     */
    struct span rest = span_between(marker + 1, span_end(line));
    const char *next = find_marker(rest);
    for (struct span between = span_between(rest.at, next ? next : rest.at); between.length;)
        if (is_share(span_take_word(&between)))
            return true;
    return false;
}

/* Starts a new line at each "#" and at each row's first share, and drops the call graphs. */
static void read_pasted_lines(struct report *report, struct span text)
{
    const char *start = NULL;
    bool after_share = false;
    for (bool has_more = true; has_more;) {
        struct span word = span_take_word(&text);
        bool starts_line = span_is(word, "#") || (is_share(word) && !after_share);
        bool starts_graph =
            start && *start != '#' && (span_is(word, "|") || span_starts_in(word, "|-- --"));
        has_more = word.length;
        after_share = is_share(word);
        if (starts_line || starts_graph || !has_more) {
            if (start)
                read_line(report, span_trim(span_between(start, word.at)), true);
            start = starts_line ? word.at : NULL;
        }
    }
}

/* Drops a terminal's colour codes. The result may be stored in `room`. */
static struct span without_colours(struct text *room, struct span line)
{
    if (!span_find_char(line, '\033'))
        return line;
    room->bytes.count = 0;
    while (line.length) {
        text_append(room, span_take_until(&line, "\033["));
        while (is_digit(span_first(line)) || span_first(line) == ';')
            line = span_from(line, 1);
        /* A letter ends the code: "m" for a colour, or the "K" that grep --color adds to it. */
        line = span_from(line, 1);
    }
    return text_span(room);
}

static void read_report(struct reading *reading, struct input *input)
{
    struct report report = {.reading = reading,
                            .input = input,
                            .tallies = {.reading = reading, .input = input},
                            .only_module = NO_SPAN};
    end_table(&report);
    struct text room = {.pool = input->pool};
    for (struct span line; input_pasted_line(input, &line);) {
        line = without_colours(&room, line);
        if (!report.table.entries.count || !find_marker(line))
            losses_note(&report.losses, line);
        if (is_pasted(line))
            read_pasted_lines(&report, line);
        else
            read_line(&report, line, false);
    }
    end_table(&report);
    losses_describe(&report.losses, tallies_finish(&report.tallies));
}

static bool recognises(struct span head)
{
    bool has_row = false;
    while (head.length) {
        struct span line = span_trim(head_take_line(&head));
        if (is_from_perf_diff(line))
            return false;
        if ((span_find(line, "# Samples:") && span_find(line, "of event")) ||
            span_find(line, "# Event count (approx.):"))
            return true;
        if (span_starts(line, "\033["))
            span_take(&line, 'm');
        has_row |= starts_with_share(without_fold_sign(line)) && find_marker(line);
    }
    return has_row;
}

const struct reader perf_report_reader = {
    .name = "perf-report", .recognises = recognises, .read = read_report};
