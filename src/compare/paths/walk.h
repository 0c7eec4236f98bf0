/* Visits the stacks of a profile as rows of a table, with costs in the comparison's unit. */
#pragma once

#include "compare/paths/paths.h"

struct stack_walk {
    struct pool *pool;
    const struct frame_index *index;
    const struct call_tree *tree;
    const struct row *leaf; /* Set this to visit only the stacks that end in one row. */
    double cost_per_weight, cost_per_wall_time;
    size_t next;

    struct call_path path;
    double cost;
    /*
     * The current stack's frames are listed outermost first. An inlined call gets a frame only if
     * its function also has a symbol of its own in some run. Adjacent frames can have the same row,
     * as when a function calls its own clone.
     */
    VEC(struct frame_rows) frames;
};

struct stack_walk walk_stacks(struct pool *pool, const struct frame_index *index,
                              const struct profile *profile);
/* Moves to the next stack. After the last, it frees the frames and returns false. */
bool walk_next(struct stack_walk *walk);

/* Returns what all of a profile's stacks cost together. */
double stacks_cost(const struct evidence *e, const struct profile *profile);

void add_inclusive_figures(struct pool *pool, const struct frame_index *index);

static inline bool frame_counts_for(const struct frame_index *index, struct frame_rows frame,
                                    const struct row *row)
{
    return index->rows.at[frame.listed] == row ||
           (frame.sum != NO_INDEX && index->rows.at[frame.sum] == row);
}

/* Returns a frame's row. OpenMP runtimes differ between compilers, so all their frames are one. */
static inline uint32_t comparable_row(const struct frame_index *index, struct frame_rows frame)
{
    bool is_openmp = frame.sum != NO_INDEX && index->rows.at[frame.sum]->fold == FOLD_OPENMP;
    return is_openmp ? frame.sum : frame.listed;
}
