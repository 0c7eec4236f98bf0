/* Declares what the HTML page shows beyond other reports. api/extras.c fills it in. */
#pragma once

#include "compare/why/side_by_side.h"
#include "report/tables/grid.h"

/*
 * A line needs this percentage of some run's total for the page to list it under its function. A
 * loop or line needs as much to have its source quoted.
 */
#define HOT_LINE_PCT 0.25

/*
 * The page's table is a tree. A runtime such as OpenMP holds its functions, and a function holds
 * its loops and lines. A row shows a term: a row of the comparison, or a sum such as the total.
 */
struct page_row {
    struct term term;
    const struct table *table;
    uint32_t id;     /* A row has the same id against every baseline. */
    uint32_t parent; /* A row at the top level has NO_INDEX, and any other its parent's id. */
};

/* A loop's code in one run is shown beside its code in that run's baseline. */
struct page_loop {
    uint32_t row;
    struct side_by_side code;
    size_t lines_left_out;
};

/* A view is the part of the page that depends on the baseline. */
struct page_view {
    const comparison *c;
    VEC(struct page_row) rows; /* The last row is the total. */
    struct map ids_by_term;
    id_list columns; /* The columns are the runs that did not fail, each after its baseline. */
    /*
     * The compared runs are listed here by the size of their change, except that the largest gain
     * and the largest loss both come before the rest.
     */
    id_list by_interest;
    VEC(struct page_loop) loops;
};

struct page {
    /*
     * The page opens with the first view. The views for other baselines have only rows that the
     * first has, and show no gate.
     */
    VEC(struct page_view) views;
    size_t baselines_left_out;
    struct map ids_by_name;
    bool adds_up; /* `adds_up` is set if the top-level rows add up to the total. */
    struct flame flame;
    category_list categories;
};

/*
 * Adds a comparison's view to the page, and leaves its `loops` for the caller to fill. Rows that
 * cost less than `least_weight` in every run are left out.
 */
void page_add_view(struct pool *pool, struct page *page, const comparison *c, double least_weight);

/* Returns the id of the view's row for a function, loop, line or sum, or else NO_INDEX. */
uint32_t page_row_id(const struct page_view *view, struct term term);

/* A passage is a piece of a sentence. `row` is the id of the row that it names, or NO_INDEX. */
struct passage {
    const char *text;
    uint32_t row;
};

typedef VEC(struct passage) passage_list;

/* Splits a sentence about a run at the names of the functions, loops and lines that it cites. */
passage_list split_at_rows(struct pool *pool, const struct page_view *view, size_t run,
                           const char *sentence);

/* Returns the line above the verdict, such as "6 builds by wall time, against gcc". */
const char *page_subject(struct pool *pool, const comparison *c);
/* Explains the ranking's column with that title, or returns NULL if the title says it all. */
const char *column_meaning(const char *title);

const char *ranking_caption(struct pool *pool, bool has_intervals, bool has_tie_band);
/* `ends` says where a waterfall starts and ends, as in "the old level to the new one". */
const char *waterfalls_caption(struct pool *pool, const struct evidence *e, const char *ends,
                               bool has_significant_bar, size_t left_out);
const char *history_caption(struct pool *pool, const struct evidence *e, size_t left_out);
const char *outliers_caption(struct pool *pool, const string_list *outliers);

/* Lists each input, and the builds that it gave. */
struct grid inputs_grid(struct pool *pool, const comparison *c);
/* Returns a command for a POSIX shell that makes the page again. */
const char *command_text(struct pool *pool, const string_list *arguments);

/* The page notes which source lines it has quoted, so that it can warn those who share it. */
struct quotes {
    struct pool *pool;
    struct map lines, files;
    string_list paths;
    bool has_instructions;
};

/* Returns a line of the run's version of a file, or NULL if its text is not available. */
const char *quote_line(struct quotes *quotes, const struct evidence *e, size_t run,
                       struct span file, uint32_t line);
/* Returns the first lines of the source of a loop or line, or NULL. */
const char *quote_hotspot(struct quotes *quotes, const struct evidence *e, size_t run,
                          struct hotspot_view hotspot);
/* Says which source lines and instructions the page holds, or returns "" if it holds none. */
const char *quotes_sentence(const struct quotes *quotes);
