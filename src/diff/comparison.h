/* The finished comparison. Writers walk it, with the help of change.h, and decide nothing. */
#pragma once

#include "names/functions.h"

enum basis {
    BASIS_WALL_TIME,
    BASIS_PROFILED_TIME,
    BASIS_EVENTS,
    BASIS_SHARE
};

enum verdict {
    VERDICT_NONE, /* the runs cannot be ranked */
    VERDICT_BASELINE,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_TIE,
    VERDICT_FAILED
};

extern const char *const basis_names[], *const verdict_names[];

#define SIGNIFICANCE_LEVEL 0.05
#define NORMAL_QUANTILE 1.96 /* standard errors, at that level */
#define DEFAULT_THRESHOLD_PCT 5.0
#define PROBABLE_UP_TO_PCT 10.0
/* A function is hot from this share of a run's total. */
#define HOT_PCT 1.0
/* With this fraction of its share in another run, a function is as good as absent. */
#define NEXT_TO_NOTHING 0.01

/* One row of one profile. */
struct entry {
    uint32_t index;
    uint16_t run, repeat;
};

/* Whether a hot function's change in one run stands out from its repeats. */
struct function_test {
    double p_value; /* NaN if it was not tested */
    bool significant;
};

/* A row of the chosen grouping, or a runtime folded into one. */
struct row {
    const struct function *about; /* module and category are NULL where the row has several */
    const char *label;            /* its name, with the module if another row has that name */
    struct entry *entries;        /* by run, then repeat */
    struct function_test *tests;  /* one per run; NULL if none was made */
    double weight;                /* its largest cost in any run */
    float swing;                  /* its largest change, either way */
    float share;                  /* its largest percentage of a run's total */
    uint32_t count;
    bool is_listed;   /* a row of the grouping */
    bool contributes; /* a term of each change in total */
    bool is_runtime;
};

typedef VEC(struct row *) row_list;

/* A term of the change in total that is no function. */
struct remainder {
    const char *name, *kind;
    double baseline;
    double *deltas; /* one per run */
};

struct mover {
    const struct row *row;
    double delta;
};

/* How one run came out. */
struct outcome {
    const struct run *run;
    const char *name;
    enum verdict verdict;
    bool failed, is_cut, is_probable, by_rank_test;
    size_t rank;
    double total, lowest, highest; /* the median of the repeats, and their range */
    double delta, delta_pct;
    double rounding, row_rounding, sampling_error; /* of the total and of a row; 0 if none */
    double noise;   /* how much of the delta rounding or sampling could explain */
    double tie_pct; /* the threshold in force; NaN if none is */
    double p_value, adjusted_p_value;
    double gflops, listed_pct;
    double imbalance_pct;             /* of a sum: how far its largest part is above the mean */
    struct mover gains[2], losses[2]; /* the largest contributions each way */
    string_list flags_added, flags_removed;
    const char *build; /* the compiler and those flags, in brief; NULL if nothing differs */
};

/* A line of the table that people are shown: a row, or a sum of what is not shown. */
struct line {
    const struct row *row;
    const struct remainder *sum;
    bool is_nested; /* a part of the runtime above it */
};

typedef VEC(struct line) line_list;

struct ovdiff_comparison {
    struct pool *pool;
    const struct symbols *symbols;
    struct functions functions;
    enum grouping grouping;

    struct run *runs;
    struct outcome *outcomes;
    size_t run_count, baseline;
    id_list ranking; /* all runs: fastest first, failed ones last */

    enum basis basis;
    enum figure total;   /* FIGURE_COUNT under BASIS_SHARE */
    enum metric cost;    /* what explains the totals */
    const char *unit;    /* of both: "s", "cycles", "%" */
    const char *measure; /* the total in words: "profiled time" */
    int places;          /* decimals worth showing, where the unit is seconds */
    bool threads_slept, tested_functions;
    bool has_metric[METRIC_COUNT];
    double threshold;      /* in percent */
    size_t repeats_needed; /* on each side, for the rank test */

    row_list rows, contributors; /* heaviest first */
    row_list hot;                /* the contributors that are hot in some run */
    VEC(struct remainder) remainders;

    /* What the options chose to show. */
    enum metric metric;
    bool metric_was_chosen;
    row_list chosen;     /* for machine formats: the rows after --filter and --top */
    row_list tracked;    /* for dashboards: the contributors worth a series */
    row_list detailed;   /* by --function */
    line_list lines;     /* the table, in the chosen metric */
    line_list waterfall; /* a few lines that add up to each change in total */
    bool lines_add_up, shows_all;
    size_t top, hidden_rows;

    const char *summary;
    string_list explanations, notes;
    ovdiff_gate_result gate;
    const char *gate_reason;
};

typedef struct ovdiff_comparison comparison;

/* Whether the run has a delta: it is not the baseline, and did not fail. */
static inline bool is_compared(const comparison *c, size_t run)
{
    return run != c->baseline && !c->outcomes[run].failed;
}

static inline const char *row_module(const struct row *row)
{
    return row->about->module ? row->about->module->name : NULL;
}

static inline const char *line_label(const struct line *line)
{
    return line->row ? line->row->label : line->sum->name;
}

/* The cost that adds up to a profile's total, which the slowest threads' times do not. */
static inline enum metric additive_cost(const comparison *c)
{
    return c->cost == METRIC_MAX_TIME ? METRIC_TIME : c->cost;
}
