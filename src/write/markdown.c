/* GitHub-flavoured Markdown, for a pull request comment or a job summary. */
#include "report/fit/excerpt.h"
#include "report/paths/link_grids.h"
#include "report/why/spot_grids.h"
#include "write/output.h"

enum {
    MOST_RUN_COLUMNS = 6,
    WIDEST_LABEL = 100,
    LARGEST_COMMENT = 65536, /* GitHub counts characters, and bytes are never fewer */
    FEWEST_ROWS = 4,
    MOST_ROWS = LARGEST_COMMENT / 8 /* no row takes fewer bytes */
};

/* GitHub links @name, #1 and :emoji: after parsing, so only an invisible joiner stops those. */
static escape_table escapes = {
    ['\\'] = "\\\\", ['`'] = "\\`",  ['*'] = "\\*",   ['_'] = "\\_",      ['['] = "\\[",
    [']'] = "\\]",   ['|'] = "\\|",  ['~'] = "\\~",   ['$'] = "\\$",      ['!'] = "\\!",
    ['<'] = "&lt;",  ['>'] = "&gt;", ['&'] = "&amp;", ['@'] = "@&#8288;", ['#'] = "\\#&#8288;",
};

/* In a code span nothing is markup, and nothing gets linked. */
static void put_code(struct output *out, const char *text)
{
    static escape_table in_table = {['|'] = "\\|"};
    size_t fence = 0, run = 0;
    for (const char *at = text; *at; at++) {
        run = *at == '`' ? run + 1 : 0;
        fence = run > fence ? run : fence;
    }
    const char *ticks = memset(POOL_ARRAY(out->pool, char, fence + 2), '`', fence + 1);
    const char *padding = fence || span_ends(span_of(text), "\\") ? " " : "";
    output_printf(out, "%s%s", ticks, padding);
    output_escaped(out, text, in_table);
    output_printf(out, "%s%s", padding, ticks);
}

/* An underscore inside a word is no markup, and the source reads better without its backslash. */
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

static void put_cell(struct output *out, const struct grid *grid, size_t row, size_t column)
{
    const struct grid_cell *cell = grid_at(grid, row, column);
    struct span trimmed = span_trim(span_of(cell->text));
    const char *text = pool_copy(out->pool, trimmed.at, trimmed.length);
    enum column_role role = grid->columns.at[column];
    const char *bold = row && *text && cell->tone >= TONE_STRONG ? "**" : "";
    output_printf(out, "| %s", bold);
    /* A backslash before a bar cannot be written in a code span of a table. */
    if (row && *text && role == ROLE_NAME && cell->tone == TONE_PLAIN && !strstr(text, "\\|"))
        put_code(out, text);
    else
        put_prose(out, row || strcmp(text, "#") != 0 ? text : "Rank");
    output_printf(out, "%s ", bold);
}

/* Everything that can grow with the input goes through the excerpt. */
struct comment {
    struct output *out;
    struct excerpt excerpt;
};

static void put_sentence(struct comment *comment, const char *prefix, const char *text)
{
    output_text(comment->out, prefix);
    put_prose(comment->out, excerpt_sentence(&comment->excerpt, text));
    output_text(comment->out, "\n");
}

static void put_grid(struct comment *comment, const struct grid *whole)
{
    struct output *out = comment->out;
    struct grid grid = excerpt_grid(&comment->excerpt, whole);
    for (size_t row = 0; row < grid_rows(&grid); row++) {
        output_text(out, row ? "" : "\n");
        for (size_t column = 0; column < grid.columns.count; column++)
            put_cell(out, &grid, row, column);
        output_text(out, "|\n");
        for (size_t column = 0; !row && column < grid.columns.count; column++)
            output_text(out, grid.columns.at[column] == ROLE_NUMBER ? "|--:" : "|:--");
        output_text(out, row ? "" : "|\n");
    }
    if (whole->footnote)
        put_sentence(comment, "\n", whole->footnote);
}

static void put_item(struct comment *comment, const char *indent, const char *text)
{
    /* A sentence can start with a run's name, which must not start a list of its own. */
    bool is_safe = is_lower(*text) || is_upper(*text) || *text == '*';
    output_text(comment->out, indent);
    put_sentence(comment, is_safe ? "- " : "- &#8288;", text);
}

static void put_items(struct comment *comment, const char *indent, const string_list *items)
{
    size_t count = excerpt_items(&comment->excerpt, items->count);
    for (size_t i = 0; i < count; i++)
        put_item(comment, indent, items->at[i]);
}

static void put_list(struct comment *comment, const string_list *items)
{
    output_text(comment->out, items->count ? "\n" : "");
    put_items(comment, "", items);
}

static void put_explanations(struct comment *comment, const explanation_list *explanations)
{
    size_t count = excerpt_items(&comment->excerpt, explanations->count);
    output_text(comment->out, count ? "\n" : "");
    for (size_t i = 0; i < count; i++) {
        put_item(comment, "", explanations->at[i].sentence);
        put_items(comment, "  ", &explanations->at[i].reasons);
    }
}

/* The tables that do not depend on the limits, made once for all attempts. */
struct content {
    const comparison *c;
    struct grid ranking, lines, builds;
};

static void put_detail(struct comment *comment, const comparison *c, const struct row *row)
{
    struct pool *pool = comment->out->pool;
    const struct grid grids[] = {detail_grid(pool, c, row),
                                 spots_grid(pool, c, row),
                                 loop_source_grid(pool, c, row),
                                 links_grid(pool, c, row, TO_CALLERS),
                                 links_grid(pool, c, row, TO_CALLEES),
                                 symbols_grid(pool, c, row)};
    string_list inlining = inlining_sentences(pool, c, row);
    put_sentence(comment, "\n#### ", detail_heading(pool, row));
    for (size_t i = 0; i < COUNT_OF(grids); i++)
        put_grid(comment, &grids[i]);
    put_list(comment, &inlining);
}

static void put_comment(struct output *out, const struct content *content,
                        struct excerpt_limits limits)
{
    const comparison *c = content->c;
    struct comment comment = {out, {.pool = out->pool, .limits = limits}};
    put_sentence(&comment, "### ", c->story.summary);
    put_grid(&comment, &content->ranking);
    put_grid(&comment, &content->lines);
    put_explanations(&comment, &c->story.changes);
    size_t details = excerpt_items(&comment.excerpt, c->shown.detailed.count);
    for (size_t i = 0; i < details; i++)
        put_detail(&comment, c, c->shown.detailed.at[i]);
    if (c->story.notes.count || grid_rows(&content->builds)) {
        output_text(out, "\n<details>\n<summary>What the figures rest on</summary>\n");
        put_grid(&comment, &content->builds);
        put_list(&comment, &c->story.notes);
        output_text(out, "\n</details>\n");
    }
    const char *omissions = excerpt_omissions(&comment.excerpt);
    if (omissions)
        output_printf(out,
                      "\nTo fit a GitHub comment, this leaves out %s. `-o report.html` has all.\n",
                      omissions);
}

static ssize_t count_bytes(void *total, const char *bytes, size_t count)
{
    (void)bytes;
    *(size_t *)total += count;
    return (ssize_t)count;
}

struct counter {
    FILE *stream;
    size_t total;
};

static void close_counter(void *resource)
{
    const struct counter *counter = resource;
    if (counter->stream)
        fclose(counter->stream);
}

/* Writes the comment to nowhere, to learn its size. */
static bool fits(const struct output *out, const struct content *content,
                 struct excerpt_limits limits)
{
    struct output trial = *out;
    trial.pool = pool_child(out->pool);
    struct counter *counter = POOL_NEW(trial.pool, struct counter);
    pool_defer(trial.pool, close_counter, counter);
    trial.stream = counter->stream =
        fopencookie(&counter->total, "w", (cookie_io_functions_t){.write = count_bytes});
    if (!trial.stream)
        pool_fail_memory(out->pool);
    put_comment(&trial, content, limits);
    output_check(&trial, !fflush(trial.stream));
    bool is_small = counter->total <= LARGEST_COMMENT;
    pool_free(trial.pool);
    return is_small;
}

/* The limits that go with that many rows in a table. With FEWEST_ROWS, any comparison fits. */
static struct excerpt_limits limits_for(size_t rows)
{
    bool is_tight = rows < 20;
    return (struct excerpt_limits){.rows = rows,
                                   .columns = is_tight ? 9 : 15,
                                   .items = rows / 2,
                                   .label_width = is_tight ? 4 * rows + 4 : WIDEST_LABEL,
                                   .sentence_bytes = is_tight ? 25 * rows : 2000};
}

static struct excerpt_limits choose_limits(const struct output *out, const struct content *content)
{
    size_t fitting = FEWEST_ROWS, too_many = MOST_ROWS;
    struct excerpt_limits whole = {MOST_ROWS, MOST_ROWS, MOST_ROWS,
                                   content->c->shown.shows_all ? SIZE_MAX : WIDEST_LABEL, SIZE_MAX};
    if (fits(out, content, whole))
        return whole;
    if (fits(out, content, limits_for(MOST_ROWS)))
        return limits_for(MOST_ROWS);
    while (fitting + 1 < too_many) {
        /* Doubling first keeps the attempts small. */
        size_t rows = 2 * fitting < too_many ? 2 * fitting : (fitting + too_many) / 2;
        if (fits(out, content, limits_for(rows)))
            fitting = rows;
        else
            too_many = rows;
    }
    return limits_for(fitting);
}

void write_markdown(struct output *out, const comparison *c)
{
    id_list runs = runs_to_show(out->pool, c, MOST_RUN_COLUMNS);
    struct content content = {c, ranking_grid(out->pool, c), lines_grid(out->pool, c, &runs),
                              builds_grid(out->pool, c, &runs)};
    put_comment(out, &content, choose_limits(out, &content));
}
