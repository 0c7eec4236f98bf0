/* The report's tables as cells of text, which the text, Markdown and HTML writers each lay out. */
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
    ROLE_NAME,  /* It may be shortened, and is repeated where the table must be split. */
    ROLE_ASIDE, /* It may be left out. */
    ROLE_PROSE  /* It comes last, and may be wrapped. */
};

/* The first row holds the titles. */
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
void grid_add(struct grid *grid, const char *text, enum tone tone);
/* Adds a column for each run, under the part of its name that differs. */
void grid_run_columns(struct grid *grid, const comparison *c, const id_list *runs);
/* A value that is absent shows as "-", or as "?" where the run may have it unlisted. */
void grid_add_value(struct grid *grid, const comparison *c, enum metric metric, double value,
                    bool may_be_unlisted);
/* Adds a cell in a run's column: a baseline's value, or another run's change. */
void grid_add_figure(struct grid *grid, const comparison *c, size_t run, enum metric metric,
                     struct change change);
/* Removes the columns that have nothing under their titles, and a table that has no rows. */
struct grid grid_finish(struct grid *grid);

/*
 * Returns the runs that get a column: the baseline, then the others by rank. Past `most` of those
 * it keeps the fastest and the slowest or, where there are several baselines, the most changed.
 */
id_list runs_to_show(struct pool *pool, const comparison *c, size_t most);
/* Returns all runs that are compared, each after its baseline. */
id_list runs_in_detail(struct pool *pool, const comparison *c);
/* Returns the rows of the ranking. A run of the reference has one only if its build is gone. */
id_list ranking_runs(struct pool *pool, const comparison *c);

/* Returns "new" or "gone" for a build that only one of two campaigns has, and else NULL. */
const char *build_status(const comparison *c, size_t run);
/* Returns that status, or else the run's verdict. */
const char *verdict_word(const comparison *c, size_t run);
enum tone verdict_tone(const struct outcome *outcome);
/* Returns "-1.2% to +0.4%", or NULL if there is no interval. */
const char *interval_text(struct pool *pool, struct interval pct);

/* Each table is empty where the comparison has nothing for it. */
struct grid ranking_grid(struct pool *pool, const comparison *c);
struct grid lines_grid(struct pool *pool, const comparison *c, const id_list *runs);
