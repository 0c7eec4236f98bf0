/* GitHub-flavoured Markdown, for a pull request comment or a job summary. */
#include "report/fit/excerpt.h"
#include "report/tables/detail.h"
#include "write/output.h"

enum {
    MOST_RUN_COLUMNS = 6,
    WIDEST_LABEL = 100,
    LARGEST_COMMENT = 65536, /* GitHub counts characters, and bytes are never fewer. */
    FEWEST_ROWS = 4,
    MOST_ROWS = 4096 /* No row takes fewer than 16 bytes. */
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

/* A sentence can start with a run's name, which must not start a list or a quotation. */
static const char *line_start(struct comment *comment, const char *prefix, const char *text)
{
    bool is_safe = is_lower(*text) || is_upper(*text);
    return pool_printf(comment->out->pool, "%s%s", prefix, is_safe ? "" : "&#8288;");
}

static void put_item(struct comment *comment, const char *indent, const char *text)
{
    output_text(comment->out, indent);
    put_sentence(comment, line_start(comment, "- ", text), text);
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

/* These do not depend on the limits, so they are made once for all attempts. */
struct content {
    const comparison *c;
    struct grid ranking, lines;
};

static void put_detail(struct comment *comment, struct detail detail)
{
    put_sentence(comment, "\n#### ", detail.heading);
    VEC_EACH (grid, detail.grids)
        put_grid(comment, grid);
    put_list(comment, &detail.sentences);
}

static void put_body(struct comment *comment, const struct content *content)
{
    const comparison *c = content->c;
    put_grid(comment, &content->ranking);
    put_grid(comment, &content->lines);
    put_explanations(comment, &c->story.changes);
    size_t details = excerpt_items(&comment->excerpt, c->shown.detailed.count);
    for (size_t i = 0; i < details; i++)
        put_detail(comment, detail_of(comment->out->pool, c, c->shown.detailed.at[i]));
    if (c->story.notes.count)
        output_text(comment->out, "\nNotes:\n");
    put_list(comment, &c->story.notes);
    const char *omissions = excerpt_omissions(&comment->excerpt);
    if (omissions)
        output_printf(comment->out,
                      "\nTo fit a GitHub comment, this leaves out %s. `-o report.html` has all.\n",
                      omissions);
}

/* The reader of a pull request wants the gate's result first, and little else if it passed. */
static void put_comment(struct output *out, const struct content *content,
                        struct excerpt_limits limits)
{
    const comparison *c = content->c;
    struct comment comment = {out, {.pool = out->pool, .limits = limits}};
    bool passed = c->gate.was_asked && c->gate.result == OVDIFF_GATE_PASSED;
    if (passed) {
        put_sentence(&comment, pool_printf(out->pool, "**%s** ", c->gate.sentence),
                     c->story.summary);
        output_text(out, "\n<details>\n<summary>Details</summary>\n");
    } else if (c->gate.was_asked) {
        put_sentence(&comment, "### ", c->gate.sentence);
        put_list(&comment, &(string_list){c->gate.reasons.at + 1, c->gate.reasons.count - 1, 0});
        put_sentence(&comment, line_start(&comment, "\n", c->story.summary), c->story.summary);
    } else {
        put_sentence(&comment, "### ", c->story.summary);
    }
    put_body(&comment, content);
    output_text(out, passed ? "\n</details>\n" : "");
}

/* Writes the comment to nowhere, to learn its size. */
static bool fits(const struct output *out, const struct content *content,
                 struct excerpt_limits limits)
{
    struct output trial = {.pool = pool_child(out->pool), .options = out->options};
    put_comment(&trial, content, limits);
    pool_free(trial.pool);
    return trial.written <= LARGEST_COMMENT;
}

/* Returns the limits that go with that many rows in a table. With FEWEST_ROWS, anything fits. */
static struct excerpt_limits limits_for(size_t rows)
{
    if (rows < 20)
        return (struct excerpt_limits){.rows = rows,
                                       .columns = 9,
                                       .items = rows / 2,
                                       .label_width = 4 * rows + 4,
                                       .sentence_bytes = 25 * rows};
    return (struct excerpt_limits){.rows = rows,
                                   .columns = 15,
                                   .items = rows / 2,
                                   .label_width = WIDEST_LABEL,
                                   .sentence_bytes = 2000};
}

void write_markdown(struct output *out, const comparison *c)
{
    id_list runs = runs_to_show(out->pool, c, MOST_RUN_COLUMNS);
    struct content content = {c, ranking_grid(out->pool, c), lines_grid(out->pool, c, &runs)};
    struct excerpt_limits limits = {MOST_ROWS, MOST_ROWS, MOST_ROWS,
                                    c->shown.shows_all ? SIZE_MAX : WIDEST_LABEL, SIZE_MAX};
    for (size_t rows = MOST_ROWS; rows >= FEWEST_ROWS && !fits(out, &content, limits); rows /= 2)
        limits = limits_for(rows);
    put_comment(out, &content, limits);
}
