#include "report/page/quotes.h"

enum {
    MOST_LINES_OF_A_HOTSPOT = 8,
    MOST_ALIGNED_LINES = 40,
    LONGEST_LINE = 200,
    MOST_FILES_NAMED = 6
};

const char *quote_line(struct quotes *quotes, const struct evidence *e, size_t run,
                       struct span file, uint32_t line)
{
    struct pool *pool = quotes->pool;
    const struct source_file *source = source_file_of(e->sources, run, file);
    const char *text = source && source->path ? source_line_text(pool, source, line) : NULL;
    if (!text)
        return NULL;
    map_add(pool, &quotes->lines, key_numbered(span_of(source->path), line));
    if (map_add(pool, &quotes->files, key_string(source->path)))
        VEC_PUSH(pool, quotes->paths, source->path);
    /* A generated file can be one line, which would put all of it into the page. */
    return text_printable(pool, strlen(text) > LONGEST_LINE
                                    ? pool_printf(pool, "%.*s...", LONGEST_LINE, text)
                                    : text);
}

const char *quote_hotspot(struct quotes *quotes, const struct evidence *e,
                          const struct branch *branch, size_t run)
{
    const struct row *row = branch->term.row;
    struct hotspot_view view = hotspot_view(e, branch->table, cell_at(e, row, run));
    struct source_range range = view.source;
    if (row->share < HOT_LINE_PCT || !range.first)
        return NULL;
    /* A decoded loop is quoted line by line, with its instructions. */
    size_t most = view.loop && !view.loop->is_decoded ? MOST_LINES_OF_A_HOTSPOT : 1;
    struct text text = {.pool = quotes->pool};
    for (uint32_t line = range.first; line <= range.last && line - range.first < most; line++) {
        const char *quoted = quote_line(quotes, e, run, range.file, line);
        if (quoted)
            text_printf(&text, "%s%s", text.bytes.count ? "\n" : "", quoted);
    }
    return text.bytes.count ? text_string(&text) : NULL;
}

struct side_by_side quote_loop(struct quotes *quotes, const struct evidence *e,
                               const struct branch *branch, size_t run, size_t *lines_left_out)
{
    const struct row *row = branch->term.row;
    if (!row || !row->is_hotspot || branch->table->grouping != GROUP_LOOP || row->share < HOT_PCT)
        return (struct side_by_side){0};
    struct side_by_side both = side_by_side_of(quotes->pool, e, branch->table, row, run);
    *lines_left_out = side_by_side_keep_hottest(quotes->pool, &both, MOST_ALIGNED_LINES);
    VEC_EACH (line, both.lines)
        for (enum side side = 0; side < SIDE_COUNT; side++)
            quotes->has_instructions |= line->sides[side].instructions.count > 0;
    return both;
}

const char *quotes_sentence(const struct quotes *quotes)
{
    struct text text = {.pool = quotes->pool};
    if (quotes->lines.count)
        SAY(&text, "The page holds %zu hot line%s of source, and no others, from %s.",
            quotes->lines.count, quotes->lines.count == 1 ? "" : "s",
            text_list(quotes->pool, &quotes->paths, MOST_FILES_NAMED));
    if (quotes->has_instructions)
        SAY(&text, "%s holds the instructions of the hottest loops.",
            quotes->lines.count ? "It also" : "The page");
    return text.bytes.count ? text_string(&text) : NULL;
}
