/* Gives the functions of a comparison page their source ranges, and the loops of Compare Loops. */
#pragma once

#include "read/maqao/columns.h"
#include "read/maqao/html.h"
#include "read/maqao/loop_analysis.h"
#include "read/reading.h"

/* This is one function or loop of one run. */
struct boxed_code {
    size_t run;
    struct span ranges; /* They cover the run's code in the box: "a.c:1-9,b.h:3-3". */
    struct span name;   /* A function's name still has its entities. */
    struct values values;
    struct loop loop; /* This is set only for a loop. */
    size_t line;
};

/*
 * A box is a page's table for one place in the source. Its rows are the runs' names, their source
 * regions, the titles, and then the runs' machine code side by side. The caller sets `input`.
 */
struct boxes {
    const struct input *input;
    VEC(struct boxed_code) code;
    string_list run_names;
    /* The rest describe the box that is being read. */
    struct number_style style;
    VEC(struct span) ranges;
    size_t width; /* Each run has this many cells, or 0 outside the rows of code. */
    bool lists_loops;
    struct metric_columns metrics;
    struct feature_columns features;
};

/* Takes any row of any box. */
void boxes_row(struct boxes *boxes, const struct html_row *row);

/* The runs must be finished. `loops_page` is NULL if the report has none. */
void compare_loops_read(struct reading *reading, const struct boxes *functions,
                        struct input *loops_page);
