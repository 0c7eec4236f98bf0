/*
 * Reads the boxes of the pages Compare Functions and Compare Loops. A box is a small table for one
 * source position, which lists the functions or loops that each run has there, side by side. Only
 * in HTML does a box name its functions. The by-name table, below the boxes, has all their names.
 */
#pragma once

#include "read/maqao/maqao.h"

#define UNKNOWN_LOCATION "[unknown]"

/* An entry is one function or loop of one run, as a box lists it. */
struct box_entry {
    /* The location is the heading of the entry's box, such as "cg.cpp:105". */
    const char *location;
    /* The ranges are the source lines of all the run's entries in the box. Only HTML has them. */
    struct span ranges;
    struct span name; /* Only HTML has the function's name, and its entities are not decoded. */
    struct values values;
    struct loop *loop;
    size_t line;
};

struct box_run {
    const char *name;
    VEC(struct box_entry) entries;
    struct metric_columns columns;
    /* In the box that is being read, the run has `width` columns and the source lines `ranges`. */
    size_t width;
    struct span ranges;
};

typedef VEC(struct box_run) box_run_list;

/* Initialise boxes as {.sheet = sheet}. */
struct boxes {
    struct sheet *sheet;
    box_run_list runs;
    struct span **row_ranges; /* row_ranges[run][row] has the source lines of a profile's row. */
    /* The remaining members describe the box that is being read. */
    const char *location;
    size_t named_runs, titled_runs, first_column;
    bool lists_loops;
    /*
     * In HTML and in copied text, a run that is absent from a row takes a single empty field. The
     * text export has an empty field under each of the run's titles.
     */
    bool is_compact;
};

/*
 * Reads boxes->sheet->row as a part of a box: its heading, run names, titles or entries. Other rows
 * are ignored. `html` is that row as HTML, or NULL if the page is text.
 */
void boxes_read_row(struct boxes *boxes, const struct html_row *html);
/* Adds runs whose functions are named by their boxes, for a page that has no by-name table. */
void boxes_add_runs(const struct boxes *boxes, struct reading *reading);
/* Returns each run's loops from the page Compare Loops, or no runs for any other page. */
box_run_list boxes_read_loops(struct input *page);

/* Gives the functions of the reading's runs the source positions of their boxes. */
void boxes_locate_functions(struct boxes *boxes, struct reading *reading);
/*
 * Reads the page Compare Loops, and moves each loop's cost out of its function's row, where that
 * function can be identified. boxes_locate_functions must have been called first.
 */
void boxes_place_loops(const struct boxes *functions, struct reading *reading, struct input *page);
