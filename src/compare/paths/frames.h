/* Turns the frames of a stack into rows of a table, so that the stacks of all builds compare. */
#pragma once

#include "compare/table.h"

/* Both are indices into frame_index.rows. */
struct frame_rows {
    uint32_t listed;
    uint32_t term; /* the row that contributes in its place, such as its runtime; or NO_INDEX */
};

typedef VEC(struct frame_rows) frame_list;

struct frame_index {
    const struct evidence *e;
    row_list rows;
    struct frame_rows *of_symbol;   /* `listed` is NO_INDEX for a place, or a symbol with no row */
    struct frame_rows *of_place;    /* by symbol too, for a place that is a leaf */
    struct frame_rows *of_function; /* for inlined calls; NULL where they count for their caller */
};

/* NULL if no run has a call tree. */
const struct frame_index *index_frames(struct pool *pool, const struct evidence *e,
                                       const struct table *table);

/*
 * Replaces `frames` with those of the path, outermost first. A call that was inlined is a frame if
 * its function is a real frame in any run. Neighbours may be equal, as a function and its clone.
 */
void path_frames(struct pool *pool, const struct frame_index *index, struct call_path path,
                 frame_list *frames);

static inline bool frame_is_openmp(const struct frame_index *index, struct frame_rows frame)
{
    return frame.term != NO_INDEX && index->rows.at[frame.term]->fold == FOLD_OPENMP;
}
