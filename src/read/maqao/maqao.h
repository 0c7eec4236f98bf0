/* Declares what the readers of MAQAO ONE View's files share. docs/maqao.md lists those files. */
#pragma once

#include "io/paths.h"
#include "read/maqao/html.h"
#include "read/readers.h"

/* figures.c reads the figures of functions and loops from any table. */

/* Returns the metric that a column's title names, or NO_METRIC. */
enum metric column_metric(struct span title);

struct metric_columns {
    size_t count;
    struct {
        enum metric metric;
        size_t index;
    } at[METRIC_COUNT];
};

/* Adds a column, unless its metric is NO_METRIC or has a column already. */
void metric_columns_add(struct metric_columns *columns, enum metric metric, size_t index);
/* Finds each metric's column among the titles from `first` to `end`, counting `first` as 0. */
struct metric_columns metric_columns_find(struct sheet_row titles, size_t first, size_t end);
/*
 * Reads the metrics in the sheet's current row into `values`. `offset` is added to each column's
 * index, to select one of several runs in the row. Returns false if all the fields are absent.
 */
bool metric_columns_read(const struct metric_columns *columns, struct sheet *sheet, size_t offset,
                         struct values *values);

/*
 * Returns the symbol for a function whose code has the given source ranges, "a.c:1-9,b.h:3-3". If
 * the coverage is at least 0.1%, returns that symbol's extent instead, which is a place that keeps
 * all the ranges.
 */
uint32_t function_with_ranges(struct reading *reading, const struct input *input, struct span name,
                              struct span module, struct span ranges, double coverage);
/*
 * Derives a profile's missing totals and its traits, before its loops are split off. A profile with
 * no wall time gets a remark of the given kind, which tells the user where MAQAO keeps that time.
 */
void maqao_finish_profile(struct profile *profile, const struct number_style *style,
                          const char *remark);
/*
 * Tells whether the runs from `first` on differ in their counts of threads or processes, as in a
 * scalability study. If so, each run gets its counts as parameters, and `build` too if not NULL.
 */
bool maqao_set_scaling_parameters(struct reading *reading, size_t first, const char *build);

/* loops.c reads what CQA, MAQAO's static analyser, found in loops, and gives loops their rows. */

struct analysed_loop {
    struct loop code;
    bool is_outer, looked_for_cqa_file;
};

/* A loop analysis holds the loops of one experiment. The caller sets the first two members. */
struct loop_analysis {
    struct pool *pool;
    const char *cqa_directory; /* The directory of the CQA files may be NULL. */
    VEC(struct analysed_loop) loops;
    struct map by_module_and_id;
    struct sheet first_cqa_file;
};

/* Returns the loop that a field such as "12" or "Loop 12" names, with no features yet. */
struct loop loop_parse(const struct input *input, struct span id);
/*
 * Sets a loop's features, such as its vectorization, from the sheet's current row. `offset` is
 * added to each column's index, to select one of several runs in the row.
 */
void loop_read_features(struct sheet *sheet, size_t offset, struct loop *loop);
/* Tells whether the current row's Level is Innermost or Single. Fails on an unknown level. */
bool loop_is_innermost(struct sheet *sheet);
void loops_check_count(const struct input *input, size_t count);
/*
 * Moves a loop's cost out of its function's row into a new row. Fails if the loop costs clearly
 * more than that row has left.
 */
void loop_split_off(struct reading *reading, const struct input *input, struct profile *profile,
                    size_t row, const struct loop *loop, struct values values);

/* Finds a loop's analysis by its module and id, or adds it. The result lasts to the next call. */
struct analysed_loop *loop_analysis_get(struct loop_analysis *analysis, struct span module,
                                        struct loop loop);
/* Reads expert_loops.csv. */
void loop_analysis_read_csv(struct loop_analysis *analysis, struct input *input);
/* Reads loops_index.html. */
void loop_analysis_read_page(struct loop_analysis *analysis, struct input *input);
/* Adds the features from a loop's own CQA file, if it has one. */
void loop_analysis_read_cqa(struct loop_analysis *analysis, struct span module,
                            struct analysed_loop *loop);

/* summary.c reads what MAQAO records about a whole run: times, compiler, flags and machine. */

struct run_setup {
    /*
     * The run's name in MAQAO's configuration is NULL if it is missing or a default such as run_0.
     */
    const char *name;
    bool is_repeat; /* The run is one repeat of a stability study. */
};

/*
 * Reads the files in `run`, which is shared/run_N, and then those that MAQAO 2.12 keeps in the
 * directory `experiment`, unless that is NULL.
 */
struct run_setup summary_read(struct pool *pool, const char *run, const char *experiment,
                              struct profile *profile);
/* Reads index.html into the runs that were read from the page of functions beside it. */
void index_page_describe(struct reading *reading, struct input *input);
/* Reads the index.html of a stability report, whose repeats have wall times and no rows. */
void index_page_read_repeats(struct reading *reading, struct input *input);

/* pages.c and compare.c read HTML reports. */

#define COMPARISON_PAGE "functions.html"

/* Returns the page in a directory that lists functions or repeats, or NULL. */
const char *page_find(struct pool *pool, const char *directory);
/* Reads the page Compare Functions, and any index.html and loops.html beside it. */
void compare_page_read(struct reading *reading, struct input *input);

/* experiment.c reads experiments. `directory` is one, or its shared/ or shared/lprof* folder. */

bool experiment_exists(struct pool *pool, const char *directory);
void experiment_read(struct reading *reading, const char *directory);
