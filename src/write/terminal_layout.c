#include "write/terminal_layout.h"

#include "base/text.h"
#include "report/fit/labels.h"

enum {
    COMFORTABLE_NAME = 28,
    NARROWEST_NAME = 18,
    NARROWEST_PROSE = 24,
    WIDEST_ASIDE = 34,
    COMFORTABLE_TITLE = 16,
    NARROWEST_TITLE = 12,
    MOST_TITLE_LINES = 5
};

/* What a column would take if there were room. */
struct need {
    size_t title, cells;
};

struct fitter {
    struct layout layout;
    const struct need *needs;
    size_t room;
    size_t widest_name, widest_title; /* A longer title wraps. */
    size_t asides_left_out;           /* This many asides are left out, starting from the left. */
};

static size_t width_before(const struct layout *layout, size_t end)
{
    size_t total = 0;
    for (size_t column = 0; column < end; column++)
        total += layout->columns[column].width ? layout->columns[column].width + COLUMN_GAP : 0;
    return total - at_most(total, COLUMN_GAP);
}

/* Gives the columns the widths that the fitter's limits allow, and tells whether they fit. */
static bool apply_limits(struct fitter *fitter)
{
    size_t asides = 0;
    for (size_t i = 0; i < fitter->layout.count; i++) {
        struct laid_column *column = &fitter->layout.columns[i];
        struct need need = fitter->needs[i];
        size_t whole = at_least(need.title, need.cells);
        if (column->role == ROLE_NAME)
            column->width = at_most(whole, fitter->widest_name);
        else if (column->role == ROLE_ASIDE)
            column->width = asides++ < fitter->asides_left_out ? 0 : at_most(whole, WIDEST_ASIDE);
        else if (column->role == ROLE_PROSE)
            column->width = at_most(whole, NARROWEST_PROSE);
        else
            column->width = at_most(at_least(at_most(need.title, fitter->widest_title), need.cells),
                                    fitter->room / 2);
    }
    return width_before(&fitter->layout, fitter->layout.count) <= fitter->room;
}

/* Lowers a limit until the table fits, but not below `least`. */
static bool narrow(struct fitter *fitter, size_t *limit, size_t least)
{
    while (!apply_limits(fitter)) {
        if (*limit <= least)
            return false;
        --*limit;
    }
    return true;
}

static void widen(struct fitter *fitter, size_t *limit)
{
    *limit = fitter->room;
    narrow(fitter, limit, 0);
}

static bool leave_out_asides(struct fitter *fitter)
{
    size_t asides = 0;
    for (size_t i = 0; i < fitter->layout.count; i++)
        asides += fitter->layout.columns[i].role == ROLE_ASIDE;
    while (!apply_limits(fitter) && fitter->asides_left_out < asides)
        fitter->asides_left_out++;
    return apply_limits(fitter);
}

/*
 * Makes room in steps until the table fits: it wraps long titles, shortens long names, leaves out
 * the asides, and narrows titles and names further. If that fails, the table is split into blocks.
 */
static void choose_widths(struct fitter *fitter)
{
    if (narrow(fitter, &fitter->widest_title, COMFORTABLE_TITLE) ||
        narrow(fitter, &fitter->widest_name, COMFORTABLE_NAME) || leave_out_asides(fitter) ||
        narrow(fitter, &fitter->widest_title, NARROWEST_TITLE) ||
        narrow(fitter, &fitter->widest_name, NARROWEST_NAME)) {
        widen(fitter, &fitter->widest_name);
        widen(fitter, &fitter->widest_title);
        return;
    }
    fitter->widest_name = fitter->room / 3;
    fitter->widest_title = at_most(COMFORTABLE_TITLE, fitter->room / 3);
    apply_limits(fitter);
}

/* Names are measured as labels, since a long one loses its arguments at any width. */
static const struct need *measure(struct pool *pool, struct ruler *ruler, const struct grid *grid,
                                  size_t room)
{
    struct need *needs = POOL_ARRAY(pool, struct need, grid->columns.count);
    for (size_t column = 0; column < grid->columns.count; column++) {
        const char **labels = grid_labels(pool, grid, column, room);
        const char *title = text_printable(pool, grid_at(grid, 0, column)->text);
        needs[column].title = ruler_width(ruler, span_of(title));
        for (size_t row = 1; row < grid_rows(grid); row++)
            needs[column].cells =
                at_least(needs[column].cells, ruler_width(ruler, span_of(labels[row])));
    }
    return needs;
}

/* A title gets two lines, or more if it takes more to tell the titles apart. */
static void label_titles(struct pool *pool, const struct grid *grid, const struct fitter *fitter)
{
    string_list titles = {0};
    for (size_t column = 0; column < grid->columns.count; column++)
        VEC_PUSH(pool, titles, grid_at(grid, 0, column)->text);
    struct labels labels = {0};
    for (size_t lines = 2; !labels.is_clear && lines <= MOST_TITLE_LINES; lines++)
        labels = labels_fit(pool, &titles, lines * fitter->widest_title);
    for (size_t i = 0; i < grid->columns.count; i++) {
        struct laid_column *column = &fitter->layout.columns[i];
        column->cells[0] =
            column->role == ROLE_NUMBER ? labels.at[i] : text_printable(pool, titles.at[i]);
    }
}

struct layout layout_fit(struct pool *pool, struct ruler *ruler, const struct grid *grid,
                         size_t width)
{
    struct fitter fitter = {.layout = {POOL_ARRAY(pool, struct laid_column, grid->columns.count),
                                       grid->columns.count, 0},
                            .needs = measure(pool, ruler, grid, width),
                            .room = width,
                            .widest_name = width,
                            .widest_title = width / 2};
    for (size_t i = 0; i < grid->columns.count; i++) {
        fitter.layout.columns[i].role = grid->columns.at[i];
        fitter.layout.name = grid->columns.at[i] == ROLE_NAME ? i : fitter.layout.name;
    }
    choose_widths(&fitter);
    for (size_t i = 0; i < grid->columns.count; i++) {
        struct laid_column *column = &fitter.layout.columns[i];
        column->cells = grid_labels(
            pool, grid, i, column->role == ROLE_PROSE || !column->width ? SIZE_MAX : column->width);
    }
    label_titles(pool, grid, &fitter);
    return fitter.layout;
}

size_t layout_block_end(const struct layout *layout, size_t first, size_t width)
{
    size_t used = width_before(layout, layout->name + 1), end = first;
    for (; end < layout->count; end++) {
        size_t more = layout->columns[end].width;
        used += more ? more + COLUMN_GAP : 0;
        if (used > width && end > first && more)
            break;
    }
    return end;
}
