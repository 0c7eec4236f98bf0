/* Puts the runs in order, and judges each against its baseline. */
#pragma once

#include "compare/evidence.h"

enum verdict {
    VERDICT_NONE, /* The runs cannot be ranked. */
    VERDICT_BASELINE,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_TIE,
    VERDICT_FAILED,
    VERDICT_UNCLEAR
};

static inline bool verdict_is_change(enum verdict verdict)
{
    return verdict == VERDICT_FASTER || verdict == VERDICT_SLOWER;
}

/* A doubt says why a verdict is unclear. */
enum doubt {
    DOUBT_NONE,
    DOUBT_REPEATS, /* The repeats vary too much. */
    DOUBT_NOISE,   /* Rounding or sampling could explain the change. */
    DOUBT_LOST_SAMPLES,
    DOUBT_PARTS, /* The counts add different numbers of parts. */
    DOUBT_SPANS, /* The spans of the samples give another verdict. */
    DOUBT_OUTPUT /* One run did next to no work, and its output says that it may have quit. */
};

enum verdict_rule {
    RULE_THRESHOLD, /* There are too few repeats for an interval. */
    RULE_INTERVAL,
    RULE_HISTORY
};

extern const char *const verdict_names[], *const doubt_names[], *const rule_names[];

/*
 * Without --threshold, a change must be this large: 5% if the noise is unknown, and 1% otherwise.
 */
#define DEFAULT_THRESHOLD_PCT 5.0
#define LEAST_CHANGE_PCT 1.0
/*
 * A tie promises that the change is below this. A smaller change that was measured only once is
 * called probable.
 */
#define SMALL_CHANGE_PCT 10.0

static inline double threshold_or_default(double threshold_pct)
{
    return is_known(threshold_pct) ? threshold_pct : DEFAULT_THRESHOLD_PCT;
}

static inline double threshold_or_least(double threshold_pct)
{
    return is_known(threshold_pct) ? threshold_pct : LEAST_CHANGE_PCT;
}

struct estimated_change {
    double pct;
    struct interval interval_pct; /* It is NaN where there are too few repeats. */
    double p_value;
    size_t pairs; /* This many rounds were compared in pairs. */
};

struct estimated_change estimate_change(struct pool *parent, const struct total *baseline,
                                        const struct total *run);

struct judgement {
    enum verdict verdict;
    enum doubt doubt;
    enum verdict_rule rule;
    bool may_be_slower; /* The verdict is unclear, and a regression is not ruled out. */
    bool is_probable;   /* The change is small, and rests on the threshold alone. */
    bool may_be_chance; /* The change does not hold up to the correction for the number of runs. */
    double delta;       /* This is the difference of the totals, which are medians. */
    double delta_pct;   /* With repeats this is the estimate, which pairs of rounds may sharpen. */
    struct interval interval_pct;
    size_t pairs;
    size_t precedents; /* In a history, this many earlier points make the change a usual one. */
    double p_value, adjusted_p_value;
    double noise;        /* Rounding or sampling could explain this much of the delta. */
    double tie_pct;      /* This is the threshold in force. */
    double tie_band_pct; /* This is the same, widened by the noise. */
};

/* `threshold_pct` is NaN unless the user gave one. `comparisons` counts this one too. */
struct judgement pair_judge(struct pool *pool, const struct total *baseline,
                            const struct total *run, double threshold_pct, size_t comparisons);

/* Judges any run against any other, with no correction for further comparisons. */
static inline struct judgement judge_runs(struct pool *pool, const struct evidence *e,
                                          size_t baseline, size_t run)
{
    return pair_judge(pool, &e->totals[baseline], &e->totals[run], e->threshold_pct, 1);
}

/* Makes the judgement of a run that is not compared. */
struct judgement judgement_without_change(enum verdict verdict, double delta, double delta_pct);

struct outcome {
    const struct run *run;
    const char *name;
    const struct total *total;
    bool failed;
    size_t rank; /* It counts within the group, and is 0 if the run has none. */
    struct judgement change;
};

struct ranking {
    const struct outcome *outcomes; /* There is one for each run. */
    id_list order;    /* Within each group the fastest run is first, and failed ones are last. */
    double threshold; /* This is the same, or the default for single runs. */
};

/* Returns the runs of its group that a run is not clearly faster than, fastest first. */
id_list ranking_rivals(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       size_t run);

/* Tells whether an entry of `ranking->order` is the first of its group. */
static inline bool is_first_in_group(const struct evidence *e, const struct ranking *ranking,
                                     const uint32_t *run)
{
    return run == ranking->order.at ||
           e->plan.entries[run[-1]].group != e->plan.entries[*run].group;
}

struct ranking ranking_make(struct pool *pool, const struct evidence *e);
