/* Two builds of one decoded loop, aligned by source line. */
#pragma once

#include "compare/table.h"

enum side {
    SIDE_BASELINE,
    SIDE_RUN,
    SIDE_COUNT
};

/* What one build made of one line. */
struct line_code {
    bool is_present;
    uint32_t line;            /* It is 0 for the code that the compiler gave no line. */
    double cost;              /* It is 0 if the line drew no samples. */
    string_list instructions; /* They are known only for the hottest loops of a recording. */
};

struct aligned_line {
    struct line_code sides[SIDE_COUNT];
};

struct side_by_side {
    size_t runs[SIDE_COUNT];
    /* Each is the version that did most of the work. It is NULL if the run has no decoded loop. */
    const struct loop *loops[SIDE_COUNT];
    struct span files[SIDE_COUNT];
    VEC(struct aligned_line) lines; /* They are in the order of the source, with line 0 last. */
    bool has_same_instructions;
};

/* Aligns a row of the table by loop in a run with its baseline. A baseline alone has one side. */
struct side_by_side side_by_side_of(struct pool *pool, const struct evidence *e,
                                    const struct table *loops, const struct row *hotspot,
                                    size_t run);

/* Keeps at most `most` lines, in a list of its own, and returns how many colder ones it drops. */
size_t side_by_side_keep_hottest(struct pool *pool, struct side_by_side *both, size_t most);

/* Returns the run in which the row differs most from its baseline, or else one that has it. */
size_t most_changed_run(const struct evidence *e, const struct row *row);
