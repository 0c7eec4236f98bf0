/* Writes GitHub-flavoured Markdown, shortened if need be to fit a pull request comment. */
#include "report/fit/labels.h"
#include "write/output.h"

enum {
    MOST_RUN_COLUMNS = 6,
    WIDEST_LABEL = 100,
    /*
     * GitHub allows this many characters in a comment. Counting bytes instead errs on the safe
     * side.
     */
    LARGEST_COMMENT = 65536,
    FEWEST_ROWS = 4, /* Any report fits a comment under limits_for(FEWEST_ROWS). */
    MOST_ROWS = 4096 /* At only 16 bytes each, this many table rows would already fill a comment. */
};

struct limits {
    size_t rows, columns, list_items, label_width, sentence_bytes;
};

/* A draft is the report cut down to some limits, with counts of what the limits left out. */
struct draft {
    struct output *out;
    struct limits limits;
    size_t rows_left_out, columns_left_out, items_left_out, sentences_truncated;
};

/*
 * GitHub turns @name, #1 and URLs into links after it has parsed the Markdown, so a backslash does
 * not stop that. An invisible word joiner, &#8288;, does.
 */
static escape_table escapes = {
    ['\\'] = "\\\\", ['`'] = "\\`",  ['*'] = "\\*",   ['_'] = "\\_",      ['['] = "\\[",
    [']'] = "\\]",   ['|'] = "\\|",  ['~'] = "\\~",   ['$'] = "\\$",      ['!'] = "\\!",
    ['<'] = "&lt;",  ['>'] = "&gt;", ['&'] = "&amp;", ['@'] = "@&#8288;", ['#'] = "\\#&#8288;",
};

/* Writes a name as a code span, in which nothing is markup and nothing becomes a link. */
static void put_code(struct output *out, const char *text)
{
    static escape_table in_table = {['|'] = "\\|"};
    size_t fence = 0, run = 0;
    for (const char *at = text; *at; at++) {
        run = *at == '`' ? run + 1 : 0;
        fence = at_least(run, fence);
    }
    const char *ticks = memset(POOL_ARRAY(out->pool, char, fence + 2), '`', fence + 1);
    const char *padding = fence || span_ends(span_of(text), "\\") ? " " : "";
    output_printf(out, "%s%s", ticks, padding);
    output_escaped(out, text, in_table);
    output_printf(out, "%s%s", padding, ticks);
}

/* An underscore inside a word is not markup, so it gets no backslash, which is easier to read. */
static void put_prose(struct output *out, const char *text)
{
    const char *start = text;
    for (const char *at = text; *at; at++) {
        bool in_word = *at == '_' && at > text && is_word(at[-1]) && at[-1] != '_' &&
                       is_word(at[1]) && at[1] != '_';
        bool starts_link = !strncmp(at, "://", 3) ||
                           (*at == '.' && at - text >= 3 && !strncasecmp(at - 3, "www", 3));
        if (in_word || starts_link) {
            output_escaped(out, pool_copy(out->pool, start, (size_t)(at - start)), escapes);
            output_printf(out, "%s%c", starts_link ? "&#8288;" : "", *at);
            start = at + 1;
        }
    }
    output_escaped(out, start, escapes);
}

static const char *truncated(struct draft *draft, const char *sentence)
{
    if (strlen(sentence) <= draft->limits.sentence_bytes)
        return sentence;
    draft->sentences_truncated++;
    struct span head = utf8_head(span_of(sentence), draft->limits.sentence_bytes);
    return pool_printf(draft->out->pool, "%.*s...", SPAN_ARGS(head));
}

static size_t items_to_show(struct draft *draft, size_t count)
{
    size_t shown = at_most(count, draft->limits.list_items);
    draft->items_left_out += count - shown;
    return shown;
}

static void put_sentence(struct draft *draft, const char *prefix, const char *text)
{
    output_text(draft->out, prefix);
    put_prose(draft->out, truncated(draft, text));
    output_text(draft->out, "\n");
}

/* A sentence can start with a run's name such as "1." or "-O2", which must not start a list. */
static void put_line(struct draft *draft, const char *prefix, const char *text)
{
    output_text(draft->out, prefix);
    put_sentence(draft, is_lower(*text) || is_upper(*text) ? "" : "&#8288;", text);
}

static void put_items(struct draft *draft, const char *bullet, const string_list *items)
{
    size_t count = items_to_show(draft, items->count);
    for (size_t i = 0; i < count; i++)
        put_line(draft, bullet, items->at[i]);
}

static void put_list(struct draft *draft, const char *heading, const string_list *items)
{
    if (items->count)
        output_printf(draft->out, "%s\n", heading);
    put_items(draft, "- ", items);
}

/*
 * Returns the indices up to `count`, or `most` of them with one NO_INDEX for the gap. A third of
 * the indices come from the end, where a table has its slowest runs and its totals.
 */
static id_list both_ends(struct pool *pool, size_t count, size_t most, size_t *left_out)
{
    id_list kept = {0};
    size_t gap_start = most - most / 3, gap = count - at_most(count, most);
    for (uint32_t i = 0; i < count; i++) {
        if (i < gap_start || i >= gap_start + gap)
            VEC_PUSH(pool, kept, i);
        else if (i == gap_start)
            VEC_PUSH(pool, kept, NO_INDEX);
    }
    *left_out += gap;
    return kept;
}

/* Returns the rows and columns that the limits allow, with "..." in the gaps. */
static struct grid excerpt(struct draft *draft, const struct grid *grid)
{
    struct pool *pool = draft->out->pool;
    struct grid part = {.pool = pool};
    id_list rows = both_ends(pool, grid_rows(grid), draft->limits.rows, &draft->rows_left_out);
    id_list columns =
        both_ends(pool, grid->columns.count, draft->limits.columns, &draft->columns_left_out);
    VEC_EACH (column, columns)
        VEC_PUSH(pool, part.columns, *column == NO_INDEX ? ROLE_WORD : grid->columns.at[*column]);
    VEC_EACH (row, rows)
        VEC_EACH (column, columns)
            VEC_PUSH(pool, part.cells,
                     *row == NO_INDEX || *column == NO_INDEX ? (struct grid_cell){"...", TONE_QUIET}
                                                             : *grid_at(grid, *row, *column));
    return part;
}

static void shorten_cells(struct draft *draft, struct grid *grid)
{
    struct pool *pool = draft->out->pool;
    size_t columns = grid->columns.count, width = draft->limits.label_width;
    string_list titles = grid_titles(pool, grid);
    const char **short_titles = labels_fit(pool, &titles, width).at;
    for (size_t column = 0; grid->cells.at && column < columns; column++) {
        bool is_prose = grid->columns.at[column] == ROLE_PROSE;
        const char **labels = is_prose ? NULL : grid_labels(pool, grid, column, width);
        for (size_t row = 1; row < grid_rows(grid); row++) {
            struct grid_cell *cell = &grid->cells.at[row * columns + column];
            cell->text = is_prose ? truncated(draft, cell->text) : labels[row];
        }
        grid->cells.at[column].text = short_titles[column];
    }
}

static void put_cell(struct output *out, const struct grid *grid, size_t row, size_t column)
{
    const struct grid_cell *cell = grid_at(grid, row, column);
    const char *text = span_copy(out->pool, span_trim(span_of(cell->text))).at;
    bool is_value = row && *text;
    const char *bold = is_value && cell->tone >= TONE_STRONG ? "**" : "";
    output_printf(out, "| %s", bold);
    /* In a table, a code span cannot hold a backslash that stands before a bar. */
    if (is_value && grid->columns.at[column] == ROLE_NAME && cell->tone == TONE_PLAIN &&
        !strstr(text, "\\|"))
        put_code(out, text);
    else
        put_prose(out, row || strcmp(text, "#") != 0 ? text : "Rank");
    output_printf(out, "%s ", bold);
}

static void put_row(struct output *out, const struct grid *grid, size_t row)
{
    for (size_t column = 0; column < grid->columns.count; column++)
        put_cell(out, grid, row, column);
    output_text(out, "|\n");
}

static void put_grid(struct draft *draft, const struct grid *whole)
{
    struct output *out = draft->out;
    if (whole->columns.count) {
        struct grid grid = excerpt(draft, whole);
        shorten_cells(draft, &grid);
        output_text(out, "\n");
        put_row(out, &grid, 0);
        VEC_EACH (role, grid.columns)
            output_text(out, *role == ROLE_NUMBER ? "|--:" : "|:--");
        output_text(out, "|\n");
        for (size_t row = 1; row < grid_rows(&grid); row++)
            put_row(out, &grid, row);
    }
    if (whole->footnote)
        put_sentence(draft, "\n", whole->footnote);
}

static void put_omissions(const struct draft *draft)
{
    struct pool *pool = draft->out->pool;
    const struct {
        size_t count;
        const char *one, *several;
    } kinds[] = {
        {draft->rows_left_out, "%zu table row", "%zu table rows"},
        {draft->columns_left_out, "%zu table column", "%zu table columns"},
        {draft->items_left_out, "%zu note or section", "%zu notes or sections"},
        {draft->sentences_truncated, "the end of %zu long sentence",
         "the ends of %zu long sentences"},
    };
    string_list parts = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t count = kinds[i].count;
        if (count)
            VEC_PUSH(pool, parts,
                     pool_printf(pool, count > 1 ? kinds[i].several : kinds[i].one, count));
    }
    if (parts.count)
        output_printf(draft->out,
                      "\nTo fit a GitHub comment, this leaves out %s. `-o report.html` has all.\n",
                      text_list(pool, &parts, parts.count));
}

static void put_explanations_and_details(struct draft *draft, const comparison *c)
{
    size_t count = items_to_show(draft, c->sentences.changes.count);
    output_text(draft->out, count ? "\n" : "");
    for (size_t i = 0; i < count; i++) {
        put_line(draft, "- ", c->sentences.changes.at[i].sentence);
        put_items(draft, "  - ", &c->sentences.changes.at[i].reasons);
    }
    count = items_to_show(draft, c->shown.detailed.count);
    for (size_t i = 0; i < count; i++) {
        struct detail detail = detail_of(draft->out->pool, c, c->shown.detailed.at[i]);
        put_sentence(draft, "\n#### ", detail.heading);
        VEC_EACH (grid, detail.grids)
            put_grid(draft, grid);
        put_list(draft, "", &detail.sentences);
    }
}

/* The gate's result comes first. If the gate passed, all but the summary is collapsed. */
static void put_draft(struct output *out, const comparison *c, const struct grid tables[2],
                      struct limits limits)
{
    struct draft *draft = &(struct draft){out, .limits = limits};
    const struct gate_sentences *gate = &c->gate;
    bool passed = gate->was_asked && gate->result == OVDIFF_GATE_PASSED;
    if (passed) {
        put_sentence(draft, pool_printf(out->pool, "**%s** ", gate->sentence),
                     c->sentences.summary);
        output_text(out, "\n<details>\n<summary>Details</summary>\n");
    } else if (gate->was_asked) {
        put_sentence(draft, "### ", gate->sentence);
        put_list(draft, "", &(string_list){gate->reasons.at + 1, gate->reasons.count - 1, 0});
        put_line(draft, "\n", c->sentences.summary);
    } else {
        put_sentence(draft, "### ", c->sentences.summary);
    }
    put_grid(draft, &tables[0]);
    put_grid(draft, &tables[1]);
    put_explanations_and_details(draft, c);
    put_list(draft, "\nNotes:\n", &c->sentences.notes);
    put_omissions(draft);
    output_text(out, passed ? "\n</details>\n" : "");
}

static struct limits limits_for(size_t rows)
{
    return (struct limits){.rows = rows,
                           .columns = at_most(rows + 5, 15),
                           .list_items = rows / 2,
                           .label_width = at_most(4 * rows + 4, WIDEST_LABEL),
                           .sentence_bytes = at_most(25 * rows, 2000)};
}

/* Counts the bytes of drafts with ever tighter limits, and writes the first that fits. */
void write_markdown(struct output *out, const comparison *c)
{
    id_list runs = runs_to_show(out->pool, c, MOST_RUN_COLUMNS);
    const struct grid tables[] = {ranking_grid(out->pool, c), lines_grid(out->pool, c, &runs)};
    struct limits limits = {MOST_ROWS, MOST_ROWS, MOST_ROWS,
                            c->shown.shows_all ? SIZE_MAX : WIDEST_LABEL, SIZE_MAX};
    for (size_t rows = MOST_ROWS; rows >= FEWEST_ROWS; rows /= 2) {
        struct output trial = {.pool = pool_child(out->pool), .options = out->options};
        put_draft(&trial, c, tables, limits);
        pool_free(trial.pool);
        if (trial.written <= LARGEST_COMMENT)
            break;
        limits = limits_for(rows);
    }
    put_draft(out, c, tables, limits);
}
