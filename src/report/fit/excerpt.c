#include "report/fit/excerpt.h"

#include "base/text.h"
#include "report/fit/labels.h"

size_t excerpt_items(struct excerpt *excerpt, size_t count)
{
    size_t shown = at_most(count, excerpt->limits.items);
    excerpt->items_left_out += count - shown;
    return shown;
}

const char *excerpt_sentence(struct excerpt *excerpt, const char *sentence)
{
    if (strlen(sentence) <= excerpt->limits.sentence_bytes)
        return sentence;
    excerpt->sentences_truncated++;
    struct span head = utf8_head(span_of(sentence), excerpt->limits.sentence_bytes);
    return pool_printf(excerpt->pool, "%.*s...", SPAN_ARGS(head));
}

/*
 * Returns the indices from 0 to `count`, or `most` of them with NO_INDEX in place of those between.
 * The last ones stay, as they are the slowest runs and the totals.
 */
static id_list both_ends(struct pool *pool, size_t count, size_t most, size_t *left_out)
{
    id_list kept = {0};
    size_t head = count > most ? most - most / 3 : count, tail = count > most ? most / 3 : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i < head || i >= count - tail)
            VEC_PUSH(pool, kept, i);
        else if (i == head)
            VEC_PUSH(pool, kept, NO_INDEX);
    }
    *left_out += count - head - tail;
    return kept;
}

static void label_cells(struct excerpt *excerpt, struct grid *grid)
{
    struct pool *pool = excerpt->pool;
    size_t columns = grid->columns.count, width = excerpt->limits.label_width;
    string_list titles = {0};
    for (size_t column = 0; column < columns; column++) {
        const char **labels =
            grid->columns.at[column] == ROLE_PROSE ? NULL : grid_labels(pool, grid, column, width);
        for (size_t row = 1; row < grid_rows(grid); row++) {
            struct grid_cell *cell = &grid->cells.at[row * columns + column];
            cell->text = labels ? labels[row] : excerpt_sentence(excerpt, cell->text);
        }
        VEC_PUSH(pool, titles, grid_at(grid, 0, column)->text);
    }
    const char **labels = labels_fit(pool, &titles, width).at;
    for (size_t column = 0; column < columns; column++)
        grid->cells.at[column].text = labels[column];
}

struct grid excerpt_grid(struct excerpt *excerpt, const struct grid *grid)
{
    struct pool *pool = excerpt->pool;
    struct grid part = {.pool = pool};
    id_list rows = both_ends(pool, grid_rows(grid), excerpt->limits.rows, &excerpt->rows_left_out);
    id_list columns =
        both_ends(pool, grid->columns.count, excerpt->limits.columns, &excerpt->columns_left_out);
    VEC_EACH (column, columns)
        VEC_PUSH(pool, part.columns, *column == NO_INDEX ? ROLE_WORD : grid->columns.at[*column]);
    VEC_EACH (row, rows)
        VEC_EACH (column, columns)
            VEC_PUSH(pool, part.cells,
                     *row == NO_INDEX || *column == NO_INDEX ? (struct grid_cell){"...", TONE_QUIET}
                                                             : *grid_at(grid, *row, *column));
    if (part.cells.at)
        label_cells(excerpt, &part);

    return part;
}

const char *excerpt_omissions(const struct excerpt *excerpt)
{
    const struct {
        size_t count;
        const char *one, *several;
    } kinds[] = {
        {excerpt->rows_left_out, "1 table row", "%zu table rows"},
        {excerpt->columns_left_out, "1 table column", "%zu table columns"},
        {excerpt->items_left_out, "1 note or section", "%zu notes or sections"},
        {excerpt->sentences_truncated, "the end of 1 long sentence",
         "the ends of %zu long sentences"},
    };
    string_list parts = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].count)
            VEC_PUSH(excerpt->pool, parts,
                     kinds[i].count == 1
                         ? kinds[i].one
                         : pool_printf(excerpt->pool, kinds[i].several, kinds[i].count));
    return parts.count ? text_list(excerpt->pool, &parts, parts.count) : NULL;
}
