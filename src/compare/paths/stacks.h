/* Turns stacks into rows of a table and costs in one unit, so that those of all builds compare. */
#pragma once

#include "compare/table.h"

/* Both are indices into frame_index.rows. */
struct frame_rows {
    uint32_t listed;
    uint32_t
        term; /* This row, such as its runtime, contributes in its place. It may be NO_INDEX. */
};

struct frame_index {
    const struct evidence *e;
    row_list rows;
    struct frame_rows *of_symbol;   /* `listed` is NO_INDEX for a place, or a symbol with no row. */
    struct frame_rows *of_place;    /* This is by symbol too, for a place that is a leaf. */
    struct frame_rows *of_function; /* It is NULL where inlined calls count for their caller. */
};

/* Returns NULL if no run has a call tree. */
const struct frame_index *index_frames(struct pool *pool, const struct evidence *e,
                                       const struct table *table);

/* Tells whether the frame counts for the row, itself or through its runtime. */
static inline bool frame_is(const struct frame_index *index, struct frame_rows frame,
                            const struct row *row)
{
    return index->rows.at[frame.listed] == row ||
           (frame.term != NO_INDEX && index->rows.at[frame.term] == row);
}

/* Each compiler's OpenMP runtime has its own names, so seen from outside it is one function. */
static inline uint32_t frame_seen_from_outside(const struct frame_index *index,
                                               struct frame_rows frame)
{
    bool is_openmp = frame.term != NO_INDEX && index->rows.at[frame.term]->fold == FOLD_OPENMP;
    return is_openmp ? frame.term : frame.listed;
}

/* A walk visits each stack of one profile. */
struct stack_walk {
    struct pool *pool;
    const struct frame_index *index;
    const struct call_tree *tree;
    const struct row *leaf; /* If the caller sets this, only stacks that end in it are visited. */
    double per_weight, per_wall_time;
    size_t next;

    struct call_path path;
    double cost;
    /*
     * The outermost frame comes first. An inlined call is a frame if its function is a real frame
     * in any run. Neighbours may be equal, as a function and its clone are.
     */
    VEC(struct frame_rows) frames;
};

struct stack_walk walk_stacks(struct pool *pool, const struct frame_index *index,
                              const struct profile *profile);
/* Moves to the next stack. After the last, it frees the frames and returns false. */
bool walk_next(struct stack_walk *walk);

/* Returns what all of a profile's stacks cost together. */
double stacks_cost(const struct evidence *e, const struct profile *profile);
/* Tells whether the run did not fail, and each of its repeats has a call tree. */
bool run_has_paths(const struct evidence *e, size_t run);
/* Returns the largest percentage of a repeat that lies on paths that were pruned when saved. */
double run_pruned_pct(const struct run *run);
