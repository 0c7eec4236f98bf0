/*
 * Reads the boxes of the pages Compare Functions and Compare Loops. A box is a small table for one
 * source position, which lists the functions or loops that each run has there, side by side. A box
 * has the functions' figures, but has their names only in HTML.
 */
#pragma once

#include "read/maqao/maqao.h"

/* Initialise boxes as {.sheet = sheet}. The functions below take the sheet's current row. */
struct boxes {
    struct sheet *sheet;
    VEC(struct box_run) runs;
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

/* Takes any row above the by-name table of Compare Functions. `html` is NULL for text. */
void boxes_read_row(struct boxes *boxes, const struct html_row *html);
/* Adds runs whose functions are named by their boxes, for a page that has no by-name table. */
void boxes_add_runs(const struct boxes *boxes, struct reading *reading);
/* Gives the functions of the reading's runs the source positions of their boxes. */
void boxes_locate_functions(struct boxes *boxes, struct reading *reading);
/* Reads the page Compare Loops, and splits each loop off the located function that holds it. */
void boxes_read_loops(const struct boxes *functions, struct reading *reading, struct input *page);
