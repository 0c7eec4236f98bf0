/* Computes the figures that come from call stacks: inclusive costs, callers and the flame graph. */
#pragma once

#include "compare/table.h"
#include "model/merged_tree.h"

/* A frame of a stack counts for one or two rows, given as indices into frame_index.rows. */
struct frame_rows {
    uint32_t listed;
    /*
     * `sum` is the row that adds the listed row to others, as "OpenMP runtime" does, or NO_INDEX.
     */
    uint32_t sum;
};

/* A frame index maps the symbols on stacks to the rows of one table, so that builds compare. */
struct frame_index {
    const struct evidence *e;
    row_list rows;
    /*
     * Both arrays are indexed by symbol. A symbol that is a place has its rows in `of_place`, any
     * other symbol has them in `of_symbol`, and the unused element holds NO_INDEX.
     */
    struct frame_rows *of_symbol, *of_place;
    /*
     * `of_function` gives each function's rows, for the frames of inlined calls. It is NULL unless
     * the table is by function, source or category.
     */
    struct frame_rows *of_function;
    /* `has_all_paths` marks the runs with no pruned path, in which a missing call costs nothing. */
    bool *has_all_paths;
};

/* Indexes a table and gives its rows their inclusive figures. Returns NULL if no run has stacks. */
const struct frame_index *index_frames(struct pool *pool, const struct evidence *e,
                                       const struct table *table);

/* Tells whether the run did not fail, and each of its repeats has a call tree. */
bool run_has_paths(const struct evidence *e, size_t run);
/* Returns the largest percentage of a repeat that lies on paths that saved JSON has pruned. */
double run_pruned_pct(const struct run *run);

/* Counts the repeats whose stacks hold the cell's row, which may have no samples of its own. */
size_t repeats_in_call_trees(struct cell cell);
/* Returns the percentage of a repeat's samples whose stacks hold the row, or NaN if none does. */
double inclusive_share_in_tree(struct cell cell, size_t repeat);
/* Returns the row's cost with its callees, in a run and in its baseline, as medians of repeats. */
struct change inclusive_change(const struct evidence *e, const struct row *row, size_t run);
/* Scores a row for the table of --metric inclusive, where the highest score comes first. */
double inclusive_prominence(const struct evidence *e, const struct row *row);
/* Tells whether a row is large enough, with its callees, for its callers to be listed unasked. */
bool row_is_hot_with_callees(const struct evidence *e, const struct row *row);

/*
 * In a recursion, the caller is that of the outermost call and the callee that of the innermost,
 * so that a row's callers, and likewise its callees, add up to its inclusive cost.
 */
enum direction {
    TO_CALLERS,
    TO_CALLEES
};

/* A neighbour is a caller or a callee of some row, with the cost that passes between the two. */
struct neighbour {
    /*
     * The row is NULL for the stacks that have no further caller or callee, and for the entry that
     * adds up the lesser neighbours.
     */
    const struct row *row;
    /* `summed` counts the lesser neighbours that this entry adds up, and is 0 for a single one. */
    size_t summed;
    double *costs; /* `costs` has each run's median, or NaN for a run that lacks the call. */
    double prominence;
};

typedef VEC(struct neighbour) neighbour_list;

/*
 * A link is a row's caller or callee in one run. Only the runs that have a call get a link for it,
 * since each of a thousand runs may have callers of its own, as under a just-in-time compiler.
 */
struct link {
    /* The row is NULL for the stacks that have no further caller or callee. */
    const struct row *row;
    size_t run;
    double cost;
};

typedef VEC(struct link) link_list;

/* A call graph has the callers, or the callees, of some rows. A zeroed graph has none. */
struct call_graph {
    struct map by_row;
    link_list *lists;
};

struct call_graph call_graph_make(struct pool *pool, const struct frame_index *index,
                                  const row_list *rows, enum direction direction);
/*
 * Returns a row's `most` neighbours that are most prominent, mainly by their change, and then the
 * sum of the others, or the other itself if only one is left. The list is empty if all stacks end
 * at the row.
 */
neighbour_list main_neighbours(struct pool *pool, const struct evidence *e,
                               const struct call_graph *graph, const struct row *row, size_t most);
/* Returns the callers or callees that a row has in one run, costliest first. */
link_list links_in_run(const struct call_graph *graph, const struct row *row, size_t run);
struct change neighbour_change(const struct frame_index *index, const struct neighbour *neighbour,
                               size_t run);

/*
 * Returns the one caller through which most of a function's change comes, or NULL. Where the
 * function has a single caller, the search goes up the stacks to where they fork.
 */
const struct row *find_main_caller(struct pool *pool, const struct evidence *e,
                                   const struct table *table, const struct row *row, size_t run);

struct flame {
    id_list runs;         /* The trees have a column for each run that has stacks. */
    const row_list *rows; /* A node's frame is an index into these rows. */
    struct merged_tree top_down, bottom_up;
    /* `noise` has a cost for each of `runs`. Sampling may have missed a path that costs less. */
    double *noise;
};

/* Merges the stacks of all runs by function. The trees are empty if there is nothing to draw. */
struct flame flame_make(struct pool *pool, const struct evidence *e, const struct table *functions);
