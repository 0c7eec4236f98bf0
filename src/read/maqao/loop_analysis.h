/* What CQA, MAQAO's static analyser, found in the loops of one experiment, by module and id. */
#pragma once

#include "base/map.h"
#include "base/vec.h"
#include "io/sheet.h"
#include "model/places.h"

struct analysed_loop {
    struct loop code;
    bool is_outer;
    bool sought; /* Its CQA file has been looked for. */
};

/* The caller sets `pool`, and `cqa_directory` if there is one. */
struct loop_analysis {
    struct pool *pool;
    const char *cqa_directory;
    VEC(struct analysed_loop) loops;
    struct map by_module_and_id;
    struct cqa_header *cqa_header; /* It is that of the last CQA file. */
};

/* Returns the number in "12" or "Loop 12". */
double loop_id(const struct input *input, struct span cell);

/* The result is good until the next call. It is blank for a loop that no table has listed. */
struct analysed_loop *loop_analysis_get(struct loop_analysis *analysis, struct span module,
                                        double id);

/* Reads expert_loops.csv. */
void loop_analysis_read_csv(struct loop_analysis *analysis, struct input *input);
/* Reads loops_index.html. */
void loop_analysis_read_page(struct loop_analysis *analysis, struct input *input);
/* Adds what one loop's own file says, if it has one. */
void loop_analysis_deepen(struct loop_analysis *analysis, struct span module, double id);

/* This has each feature's column, which is past the last one if the table lacks it. */
struct feature_columns {
    size_t of[LOOP_PROFILER_FEATURES];
};

struct feature_columns feature_columns_find(struct cells titles);
/* Sets the features that the row has. */
void feature_columns_read(const struct feature_columns *columns, const struct input *input,
                          struct number_style *style, struct cells row, struct loop *loop);
