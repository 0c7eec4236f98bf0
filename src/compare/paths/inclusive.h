/* A row's cost with all that it calls. A stack counts once, however many of its frames are the
 * row's. */
#pragma once

#include "compare/paths/frames.h"

/* Gives each row of the index what the call trees say of it. */
void add_inclusive_figures(struct pool *pool, const struct frame_index *index);

/* An inlined function may be in a tree, though the run has no row for it. */
size_t repeats_in_call_trees(struct cell cell);

/* In percent, from the call tree alone. NaN if no stack of that repeat holds the row. */
double inclusive_share_in_tree(struct cell cell, size_t repeat);

/* A cost in one run. */
struct side {
    double cost;      /* NaN if the run does not list it */
    bool is_complete; /* so that what it does not list costs nothing */
};

struct change change_of_sides(const struct evidence *e, size_t run, struct side own,
                              struct side baseline);

/* The row's inclusive cost in a run and in its baseline, as medians over the repeats. */
struct change inclusive_change(const struct evidence *e, const struct row *row, size_t run);
