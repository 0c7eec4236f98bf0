/* Judges one run's total against another's, and puts the runs in order. */
#pragma once

#include "compare/evidence.h"

enum verdict {
    VERDICT_NONE, /* The run has no baseline that worked, or the runs have no total in common. */
    VERDICT_BASELINE,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_TIE,
    VERDICT_FAILED,
    VERDICT_UNCLEAR
};

/* A doubt says why a verdict is unclear. */
enum doubt {
    DOUBT_NONE,
    DOUBT_REPEATS, /* The repeats vary too much. */
    DOUBT_NOISE,   /* Rounding or sampling could explain the change. */
    DOUBT_LOST_SAMPLES,
    DOUBT_PARTS, /* The two totals add up different numbers of parts, such as MPI ranks. */
    DOUBT_SPANS, /* The times from the first sample to the last give another verdict. */
    DOUBT_OUTPUT /* One run did next to no work, and its output says that it may have quit. */
};

enum verdict_rule {
    RULE_THRESHOLD, /* There are too few repeats for an interval. */
    RULE_INTERVAL,
    RULE_HISTORY /* A history's newest point is judged by the noise of the points before it. */
};

extern const char *const verdict_names[], *const doubt_names[], *const rule_names[];

/* Without --threshold, a change must reach 5% where the noise is unknown, and 1% elsewhere. */
#define DEFAULT_THRESHOLD_PCT 5.0
#define LEAST_CHANGE_PCT 1.0
/*
 * A tie promises that any change is under this percentage, or under --threshold if that is larger.
 * A change up to this percentage that has no interval to support it is only called probable.
 */
#define SMALL_CHANGE_PCT 10.0

struct judgement {
    enum verdict verdict;
    enum doubt doubt;
    enum verdict_rule rule;
    bool may_be_slower; /* The verdict is unclear, and a regression is not ruled out. */
    bool is_probable;
    bool may_be_chance; /* The change is not significant once corrected for the number of runs. */
    double delta;       /* The delta is the difference between the two runs' median totals. */
    /*
     * `delta_pct` is the change between the medians, or the t-test's estimate if the repeats were
     * paired or the medians' change lies outside the interval.
     */
    double delta_pct;
    struct interval interval_pct;
    double p_value, adjusted_p_value;
    /* `pairs` is the number of rounds that the t-test paired, or 0 if it paired none. */
    size_t pairs;
    /*
     * A history's newest point is not called a change if earlier points were often about as far
     * from the level. `precedents` counts those points in that case, and is otherwise 0.
     */
    size_t precedents;
    /*
     * Rounding, sampling or the scatter of a history's series could explain this much of the delta.
     */
    double noise;
    double tie_pct;      /* A change under this threshold is a tie. */
    double tie_band_pct; /* The tie band is the threshold, widened where the noise is larger. */
};

/* Wraps a verdict and a change in total as a judgement, with no confidence interval. */
struct judgement judgement_new(enum verdict verdict, double delta, double delta_pct);

/* Measures the change, with an interval if there are enough repeats, but reaches no verdict. */
struct judgement estimate_change(struct pool *parent, const struct total *baseline,
                                 const struct total *run);

/* `threshold_pct` is NaN for the default. The p-value is corrected for `comparisons` in all. */
struct judgement pair_judge(struct pool *pool, const struct total *baseline,
                            const struct total *run, double threshold_pct, size_t comparisons);

/* Judges any run against any other, with no correction for further comparisons. */
static inline struct judgement judge_runs(struct pool *pool, const struct evidence *e,
                                          size_t baseline, size_t run)
{
    return pair_judge(pool, &e->totals[baseline], &e->totals[run], e->threshold_pct, 1);
}

static inline bool is_clearly_faster(struct pool *pool, const struct evidence *e, size_t run,
                                     size_t other)
{
    return judge_runs(pool, e, other, run).verdict == VERDICT_FASTER;
}

/*
 * Returns the verdict once corrected for the number of runs. A change that could be chance among so
 * many becomes a tie if its interval rules out a large change, and otherwise becomes unclear.
 */
enum verdict corrected_verdict(const struct judgement *change);

/* The interval of a change need not be symmetric, so the length of its longer side is returned. */
static inline double half_width_pct(const struct judgement *change)
{
    return fmax(change->interval_pct.high - change->delta_pct,
                change->delta_pct - change->interval_pct.low);
}

static inline bool verdict_is_change(enum verdict verdict)
{
    return verdict == VERDICT_FASTER || verdict == VERDICT_SLOWER;
}

static inline double threshold_or_default(double threshold_pct)
{
    return is_known(threshold_pct) ? threshold_pct : DEFAULT_THRESHOLD_PCT;
}

static inline double threshold_or_least(double threshold_pct)
{
    return is_known(threshold_pct) ? threshold_pct : LEAST_CHANGE_PCT;
}

struct outcome {
    const struct run *run;
    const char *name;
    const struct total *total;
    bool failed;
    size_t rank; /* Ranks count from 1 within a group. A run that is not ranked has 0. */
    struct judgement change;
};

struct ranking {
    const struct outcome *outcomes; /* The outcomes are indexed by run. */
    /*
     * `order` lists the runs group by group, each group's fastest run first and its failures last.
     */
    id_list order;
    /* `threshold` is the percentage that --threshold gives, or else DEFAULT_THRESHOLD_PCT. */
    double threshold;
};

struct ranking ranking_make(struct pool *pool, const struct evidence *e);

/*
 * Returns the other runs of its group that `run` is not clearly faster than, fastest first. Failed
 * runs are left out.
 */
id_list ranking_rivals(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       size_t run);

/* Tells whether an element of `ranking->order` starts a new group. */
static inline bool is_first_in_group(const struct evidence *e, const struct ranking *ranking,
                                     const uint32_t *run)
{
    return run == ranking->order.at ||
           e->plan.entries[run[-1]].group != e->plan.entries[*run].group;
}
