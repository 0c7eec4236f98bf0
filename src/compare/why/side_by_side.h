/* Aligns the instructions that two builds have for one loop, by source line. */
#pragma once

#include "compare/table.h"

enum side {
    SIDE_BASELINE,
    SIDE_RUN,
    SIDE_COUNT
};

/* Holds the instructions that one build has for one source line, and their cost. */
struct line_code {
    bool is_present;
    uint32_t line;            /* Code that the compiler gave no line has line 0. */
    double cost;              /* A line that drew no samples costs 0. */
    string_list instructions; /* Only the hottest loops of a recording keep their instructions. */
    VEC(struct reference) references;
};

struct aligned_line {
    struct line_code sides[SIDE_COUNT];
};

struct side_by_side {
    size_t runs[SIDE_COUNT];
    /*
     * A side's loop is the compiled version that did most work, or the outer loop if the hotspot is
     * a nest. It is NULL if the side has no decoded loop.
     */
    const struct loop *loops[SIDE_COUNT];
    struct span files[SIDE_COUNT];
    VEC(struct aligned_line) lines; /* The lines are in source order, with line 0 last. */
    bool has_same_instructions;
};

/* Aligns one loop in a run with the same loop in its baseline. A baseline has only one side. */
struct side_by_side side_by_side_of(struct pool *pool, const struct evidence *e,
                                    const struct table *loops, const struct row *hotspot,
                                    size_t run);

/* Keeps up to `most` of the costliest lines, in their order. Returns how many it drops. */
size_t side_by_side_keep_hottest(struct pool *pool, struct side_by_side *both, size_t most);

/* Returns the run in which a row differs most from its baseline, or else a run that has it. */
size_t most_changed_run(const struct evidence *e, const struct row *row);
