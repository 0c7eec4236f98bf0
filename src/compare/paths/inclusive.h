/* A row's cost with all that it calls. A stack counts once, however many frames are the row's. */
#pragma once

#include "compare/paths/stacks.h"

/* Gives each row of the index what the call trees say of it. The index may be NULL. */
void add_inclusive_figures(struct pool *pool, const struct frame_index *index);

/* Counts the repeats whose stacks hold the row. An inlined function may have no other trace. */
size_t repeats_in_call_trees(struct cell cell);

/* Returns a percentage from the call tree alone, or NaN if no stack of the repeat has the row. */
double inclusive_share_in_tree(struct cell cell, size_t repeat);

struct known_cost {
    double cost;      /* It is NaN if the run does not list it. */
    bool is_complete; /* What the run does not list costs nothing. */
};

struct change change_of_costs(const struct evidence *e, size_t run, struct known_cost own,
                              struct known_cost baseline);

/* Returns the row's inclusive cost in a run and in its baseline, as medians over the repeats. */
struct change inclusive_change(const struct evidence *e, const struct row *row, size_t run);

/* Returns a figure that is larger for a row that is to come first under --metric inclusive. */
double inclusive_prominence(const struct evidence *e, const struct row *row);
