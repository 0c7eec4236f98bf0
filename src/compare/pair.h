/* Compares two runs' totals. It knows nothing of any other run. */
#pragma once

#include "compare/total.h"

enum verdict {
    VERDICT_NONE, /* the runs cannot be ranked */
    VERDICT_BASELINE,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_TIE,
    VERDICT_FAILED,
    VERDICT_UNCLEAR
};

/* Why a verdict is unclear. */
enum doubt {
    DOUBT_NONE,
    DOUBT_REPEATS, /* they overlap, or two of them disagree */
    DOUBT_NOISE,   /* rounding or sampling could explain the change */
    DOUBT_LOST_SAMPLES,
    DOUBT_PARTS, /* the counts add different numbers of parts */
    DOUBT_SPANS  /* the spans of the samples give another verdict */
};

extern const char *const verdict_names[], *const doubt_names[];

#define DEFAULT_THRESHOLD_PCT 5.0
/* Up to this, one measurement shows a change only probably, and one that is not shown is a tie. */
#define SMALL_CHANGE_PCT 10.0

/* How strict to be. */
struct standard {
    double threshold_pct; /* NaN unless the user gave one */
    double comparisons;   /* how many share the significance level */
};

static inline double threshold_or_default(double threshold_pct)
{
    return is_known(threshold_pct) ? threshold_pct : DEFAULT_THRESHOLD_PCT;
}

/* Where a history knows its own noise, only a change too small to matter needs a threshold. */
static inline double level_threshold(double threshold_pct)
{
    return is_known(threshold_pct) ? threshold_pct : 1;
}

struct judgement {
    enum verdict verdict;
    enum doubt doubt;
    bool may_be_slower; /* it is unclear, and could be a regression */
    bool is_probable, by_rank_test, by_history;
    double delta, delta_pct;
    struct interval interval_pct; /* the 95% interval of delta_pct; NaN without repeats */
    double noise;                 /* how much of the delta rounding or sampling could explain */
    double tie_pct;               /* the threshold in force; NaN if none is */
    double tie_band_pct;          /* a smaller change is a tie; 0 where the repeats alone decide */
    double p_value, adjusted_p_value;
};

/* The rank test's p-value, or NaN where it has too few repeats to reach the level. */
double pair_p_value(struct pool *pool, const struct total *baseline, const struct total *run,
                    struct standard standard);

/* `adjusted_p_value` is that of pair_p_value, corrected for the other comparisons. */
struct judgement pair_judge(struct pool *pool, const struct total *baseline,
                            const struct total *run, struct standard standard,
                            double adjusted_p_value);

/* The same, where no other comparison is made. */
struct judgement pair_judge_alone(struct pool *pool, const struct total *baseline,
                                  const struct total *run, double threshold_pct);

/* For a run that is not compared. */
struct judgement judgement_without_change(enum verdict verdict, double delta, double delta_pct);

/* How many repeats a side the rank test takes. */
size_t repeats_needed(struct standard standard);
