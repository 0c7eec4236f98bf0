/*
 * A grid is one of the report's tables as text, which the text, Markdown and HTML writers each lay
 * out.
 */
#pragma once

#include "report/comparison.h"

enum tone {
    TONE_PLAIN,
    TONE_QUIET,
    TONE_STRONG,
    TONE_GOOD,
    TONE_BAD
};

struct grid_cell {
    const char *text;
    enum tone tone;
};

enum column_role {
    ROLE_NUMBER,
    ROLE_WORD,
    ROLE_NAME, /* Names may be shortened, and are repeated in each part of a table that is split. */
    ROLE_OPTIONAL, /* A column such as the source position is dropped in a narrow terminal. */
    ROLE_PROSE     /* Prose may be wrapped. For a terminal, it must stand in the last column. */
};

/* Cells are stored row by row, and row 0 holds the titles. An empty table has no columns. */
struct grid {
    struct pool *pool;
    VEC(enum column_role) columns;
    VEC(struct grid_cell) cells;
    const char *footnote; /* A table with no footnote has NULL. */
};

static inline size_t grid_rows(const struct grid *grid)
{
    return grid->columns.count ? grid->cells.count / grid->columns.count : 0;
}

static inline const struct grid_cell *grid_at(const struct grid *grid, size_t row, size_t column)
{
    return &grid->cells.at[row * grid->columns.count + column];
}

string_list grid_titles(struct pool *pool, const struct grid *grid);

void grid_column(struct grid *grid, const char *title, enum column_role role);
/* Adds a column for each run, titled with its name as run_titles shortens it. */
void grid_run_columns(struct grid *grid, const comparison *c, const id_list *runs);
/* Adds the next cell. A NULL text leaves the cell empty. */
void grid_add(struct grid *grid, const char *text, enum tone tone);
/* An absent value shows as "-", or as "?" if a truncated list of functions may hide it. */
void grid_add_value(struct grid *grid, const comparison *c, enum metric metric, double value,
                    bool may_be_unlisted);
/* Adds a cell in a run's column: the value if the run is a baseline, and otherwise the change. */
void grid_add_figure(struct grid *grid, const comparison *c, size_t run, enum metric metric,
                     struct change change);

struct titled_cell {
    const char *title;
    enum column_role role;
    enum tone tone;
    const char *text;
};

/* Adds a whole row. The first row that is added also gives the grid its columns. */
void grid_add_row(struct grid *grid, const struct titled_cell *cells, size_t count);
/* Removes the columns that have nothing under their titles, and returns the grid. */
struct grid grid_finish(struct grid *grid);

/*
 * Returns the runs that get a column: the baseline, then up to `most` others by rank, keeping the
 * fastest and the slowest. With several baselines, it returns the `most` runs that changed most.
 * Under --all, `most` is ignored.
 */
id_list runs_to_show(struct pool *pool, const comparison *c, size_t most);
/* Returns all runs that are compared, each after its baseline. */
id_list runs_in_detail(struct pool *pool, const comparison *c);
/* Returns the runs of the ranking. A run of the baseline campaign is listed only if it is gone. */
id_list ranking_runs(struct pool *pool, const comparison *c);

/* Returns "new" or "gone" for a build that only one of two campaigns has, and otherwise NULL. */
const char *build_status(const comparison *c, size_t run);
/*
 * Returns the run's build_status, or the name of its verdict if it has no status or is a new build
 * that failed.
 */
const char *verdict_word(const comparison *c, size_t run);
enum tone verdict_tone(const struct outcome *outcome);
/* Returns a text such as "-1.2% to +0.4%", or NULL if there is no interval. */
const char *interval_text(struct pool *pool, struct interval pct);

/*
 * Returns the report's first table: the overview's own table, or else the ranking of the runs,
 * which is empty for a single run with one repeat.
 */
struct grid ranking_grid(struct pool *pool, const comparison *c);
/*
 * Returns the table of functions, with a row for each of c->shown.lines and a column for each of
 * `runs`, or for each metric if the report has one run. The table is empty if the overview hides
 * it.
 */
struct grid lines_grid(struct pool *pool, const comparison *c, const id_list *runs);

const char *neighbour_label(struct pool *pool, const struct neighbour *neighbour,
                            enum direction direction);

/* The detail is the section that --function shows for one row. */
struct detail {
    const char *heading;
    VEC(struct grid) grids;
    string_list sentences;
};

struct detail detail_of(struct pool *pool, const comparison *c, const struct row *row);
/* Adds the tables of the function's loops and lines, if the input has loops or lines. */
void add_hotspot_grids(struct pool *pool, const comparison *c, const struct row *function,
                       struct detail *detail);
