/* Judges one run's total against another's. No third run's total has a say in the verdict. */
#include "compare/ranking.h"

const char *const verdict_names[] = {
    [VERDICT_NONE] = NULL,         [VERDICT_BASELINE] = "baseline", [VERDICT_FASTER] = "faster",
    [VERDICT_SLOWER] = "slower",   [VERDICT_TIE] = "tie",           [VERDICT_FAILED] = "failed",
    [VERDICT_UNCLEAR] = "unclear",
};

const char *const doubt_names[] = {
    [DOUBT_NONE] = NULL,       [DOUBT_REPEATS] = "repeats",
    [DOUBT_NOISE] = "noise",   [DOUBT_LOST_SAMPLES] = "lost_samples",
    [DOUBT_PARTS] = "parts",   [DOUBT_SPANS] = "spans",
    [DOUBT_OUTPUT] = "output",
};

const char *const rule_names[] = {
    [RULE_THRESHOLD] = "threshold", [RULE_INTERVAL] = "interval", [RULE_HISTORY] = "history"};

static double change_between(double before, double after)
{
    if (before > 0)
        return percent(difference(after, before), before);
    return after > 0 ? (double)INFINITY : 0;
}

struct judgement judgement_new(enum verdict verdict, double delta, double delta_pct)
{
    return (struct judgement){.verdict = verdict,
                              .delta = delta,
                              .delta_pct = delta_pct,
                              .interval_pct = {ABSENT, ABSENT},
                              .tie_pct = ABSENT,
                              .p_value = ABSENT,
                              .adjusted_p_value = ABSENT};
}

static struct judgement change_of_medians(const struct total *baseline, const struct total *run)
{
    double delta = difference(run->value, baseline->value);
    return judgement_new(VERDICT_TIE, delta, percent(delta, baseline->value));
}

/*
 * Noise multiplies a time, so totals are compared as logarithms. If some repeat is 0 they are
 * compared as multiples of `unit`, which is the baseline's total.
 */
struct scale {
    bool is_logarithmic;
    double unit;
};

static struct sample rescaled(struct pool *pool, struct sample sample, struct scale scale)
{
    double *values = POOL_ARRAY(pool, double, sample.count);
    for (size_t i = 0; i < sample.count; i++)
        values[i] = scale.is_logarithmic ? log(sample.values[i]) : sample.values[i] / scale.unit;
    return (struct sample){values, sample.count};
}

static double scaled_to_pct(double change, struct scale scale)
{
    return round_ratio(
        100 * (scale.is_logarithmic ? expm1(fmin(change, log(LARGEST_NUMBER))) : fmax(change, -1)));
}

static double relative_rounding(const struct total *total, struct scale scale)
{
    return total->rounding / (scale.is_logarithmic ? total->value : scale.unit);
}

struct judgement estimate_change(struct pool *parent, const struct total *baseline,
                                 const struct total *run)
{
    struct judgement j = change_of_medians(baseline, run);
    if (!is_known(j.delta_pct) || baseline->repeats.count < LEAST_FOR_INTERVAL ||
        run->repeats.count < LEAST_FOR_INTERVAL)
        return j;
    struct pool *pool = pool_child(parent);
    struct scale scale = {baseline->lowest > 0 && run->lowest > 0, baseline->value};
    index_pairs rounds = shared_rounds(pool, baseline->run, run->run);
    struct estimate estimate =
        estimate_difference(pool, rescaled(pool, baseline->by_repeat, scale),
                            rescaled(pool, run->by_repeat, scale), &rounds, LEAST_OUTLIER_GAP);
    pool_free(pool);
    /* The spread of the repeats shows sampling error, but not rounding that they all share. */
    estimate.least_half_width = relative_rounding(baseline, scale) + relative_rounding(run, scale);
    double half_width = estimate_half_width(&estimate), p_value = estimate_p_value(&estimate);
    j.interval_pct = (struct interval){scaled_to_pct(estimate.difference - half_width, scale),
                                       scaled_to_pct(estimate.difference + half_width, scale)};
    j.p_value = p_value < SMALLEST_NUMBER ? 0 : round_ratio(p_value);
    j.pairs = estimate.pairs;
    /*
     * Users can check the change between the medians by hand, so that is reported, unless the
     * repeats were compared in pairs or that change lies outside the interval.
     */
    if (estimate.pairs || j.delta_pct < j.interval_pct.low || j.delta_pct > j.interval_pct.high)
        j.delta_pct = scaled_to_pct(estimate.difference, scale);
    return j;
}

struct question {
    const struct total *baseline, *run;
    double threshold_pct;
    double small_pct; /* A change that may be larger than this percentage cannot be a tie. */
    size_t comparisons;
};

static void put_in_doubt(struct judgement *j, enum doubt doubt, bool may_be_slower)
{
    j->may_be_slower |= may_be_slower;
    j->verdict = VERDICT_UNCLEAR;
    j->doubt = doubt;
    j->is_probable = j->may_be_chance = false;
}

static void judge_by_interval(struct judgement *j, struct question q)
{
    struct interval interval = j->interval_pct;
    j->rule = RULE_INTERVAL;
    /* Multiplying by the number of comparisons is Bonferroni's correction. */
    j->adjusted_p_value = round_ratio(fmin(1, j->p_value * (double)q.comparisons));
    j->tie_pct = threshold_or_least(q.threshold_pct);
    if ((interval.low > 0 || interval.high < 0) && fabs(j->delta_pct) >= j->tie_pct) {
        j->verdict = j->delta_pct > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
        j->may_be_chance = j->adjusted_p_value > SIGNIFICANCE_LEVEL;
    } else if (interval.low < -q.small_pct || interval.high > q.small_pct) {
        bool is_rounding = percent(j->noise, q.baseline->value) >= q.small_pct;
        put_in_doubt(j, is_rounding ? DOUBT_NOISE : DOUBT_REPEATS, interval.high > q.small_pct);
    }
}

/* If a run's only two repeats differ by over a fifth, either of them could be an outlier. */
static bool has_two_far_apart(const struct total *total)
{
    return total->repeats.count == 2 && total->highest > 1.2 * total->lowest;
}

/* Without an interval, a change must be large, and the two runs' repeats must not overlap. */
static void judge_by_threshold(struct judgement *j, struct question q)
{
    struct sample before = q.baseline->typical, after = q.run->typical;
    double least = change_between(before.values[before.count - 1], after.values[0]),
           most = change_between(before.values[0], after.values[after.count - 1]),
           pct = change_between(q.baseline->value, q.run->value);
    double sampling = hypot(q.run->sampling_error / sqrt((double)q.run->repeats.count),
                            q.baseline->sampling_error / sqrt((double)q.baseline->repeats.count));
    j->noise = round_ratio(j->noise + NORMAL_QUANTILE * sampling);
    j->tie_pct = threshold_or_default(q.threshold_pct);
    bool is_erratic = has_two_far_apart(q.baseline) || has_two_far_apart(q.run),
         is_past_noise = fabs(j->delta) > j->noise;
    double margin = is_erratic ? j->tie_pct : 0;
    if (is_past_noise && fabs(pct) >= j->tie_pct && (least > margin || most < -margin)) {
        j->verdict = j->delta > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
        j->is_probable = fabs(pct) <= SMALL_CHANGE_PCT;
    } else if (is_erratic && fmax(most, -least) >= q.small_pct) {
        put_in_doubt(j, DOUBT_REPEATS, most >= q.small_pct);
    } else if (fabs(pct) >= q.small_pct) {
        /*
         * If the baseline's total is within sampling error of 0, even a run that looks faster may
         * be slower.
         */
        bool is_mostly_error = NORMAL_QUANTILE * q.baseline->sampling_error >= q.baseline->value;
        put_in_doubt(j, is_past_noise ? DOUBT_REPEATS : DOUBT_NOISE, pct > 0 || is_mostly_error);
    }
}

/*
 * Counts the level's points that were about as extreme as `value`, the newest total. Such a point
 * lies outside the level's prediction interval on the side of `value`, and is at most `half_width`
 * nearer to the level, in logarithms.
 */
static size_t count_precedents(const struct total *level, double value, double half_width)
{
    double direction = value > level->value ? 1 : -1;
    size_t count = 0;
    for (size_t i = 0; i < level->repeats.count; i++) {
        double point = level->repeats.values[i];
        count += direction * log(point / level->value) > half_width &&
                 direction * log(value / point) <= half_width;
    }
    return count;
}

/*
 * The newest point of a series is a change if it lies outside the prediction interval of the level
 * before it, unless earlier points have often been as far out.
 */
static void judge_by_history(struct judgement *j, struct question q)
{
    const struct total *level = q.baseline;
    double size = fabs(change_between(level->value, q.run->value));
    /* The level is a median, whose variance is pi/2 times that of a mean. */
    double error = level->scatter.deviation * sqrt(1 + M_PI_2 / (double)level->repeats.count),
           half_width = error * student_quantile(SIGNIFICANCE_LEVEL / (double)q.comparisons,
                                                 level->scatter.degrees_of_freedom);
    double bound = fmin(j->delta < 0 ? -half_width : half_width, log(LARGEST_NUMBER));
    j->rule = RULE_HISTORY;
    j->tie_pct = threshold_or_least(q.threshold_pct);
    j->noise = round_ratio(fmax(j->noise, level->value * fabs(expm1(bound))));
    bool is_outside = fabs(j->delta) > j->noise && size >= j->tie_pct;
    size_t precedents = is_outside ? count_precedents(level, q.run->value, half_width) : 0;
    j->precedents = is_rare(precedents, level->repeats.count) ? 0 : precedents;
    if (is_outside && !j->precedents)
        j->verdict = j->delta > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    else if (size >= q.small_pct)
        put_in_doubt(j, DOUBT_NOISE, j->delta > 0);
}

/* Judges the totals at face value, without asking whether samples are missing from them. */
static struct judgement judge_totals(struct pool *pool, struct question q)
{
    bool is_level = q.baseline->scatter.degrees_of_freedom > 0;
    struct judgement j =
        is_level ? change_of_medians(q.baseline, q.run) : estimate_change(pool, q.baseline, q.run);
    j.noise = round_ratio(q.run->rounding + q.baseline->rounding);
    if (is_level)
        judge_by_history(&j, q);
    else if (is_known(j.p_value))
        judge_by_interval(&j, q);
    else
        judge_by_threshold(&j, q);
    j.tie_band_pct =
        fmax(j.tie_pct, fmin(q.small_pct, or_zero(percent(j.noise, q.baseline->value))));
    return j;
}

static bool suggests_slower(const struct judgement *j)
{
    return j->verdict == VERDICT_SLOWER || j->may_be_slower;
}

/* A count with lost samples is a lower bound, so a verdict must hold for the full count too. */
static void check_lost_samples(struct pool *pool, struct judgement *j, struct question q)
{
    bool was_slower = suggests_slower(j);
    if (q.baseline->with_lost || q.run->with_lost) {
        struct question with_lost = q;
        with_lost.baseline = q.baseline->with_lost ? q.baseline->with_lost : q.baseline;
        with_lost.run = q.run->with_lost ? q.run->with_lost : q.run;
        struct judgement full = judge_totals(pool, with_lost);
        bool is_small = fmax(fabs(full.delta_pct), fabs(j->delta_pct)) < q.small_pct;
        /*
         * If counting the lost samples alters the verdict but the change is small either way, the
         * runs tie. A verdict that came from an interval becomes unclear instead.
         */
        if (full.verdict != j->verdict && is_small && j->rule != RULE_INTERVAL) {
            j->verdict = VERDICT_TIE;
            j->is_probable = false;
        } else if (full.verdict != j->verdict || full.verdict == VERDICT_UNCLEAR) {
            put_in_doubt(j, DOUBT_LOST_SAMPLES, was_slower || suggests_slower(&full));
        }
    }
    if ((q.run->is_lower_bound && j->verdict != VERDICT_SLOWER) ||
        (q.baseline->is_lower_bound && j->verdict != VERDICT_FASTER))
        put_in_doubt(j, DOUBT_LOST_SAMPLES, was_slower || q.run->is_lower_bound);
}

/*
 * The time from the first sample to the last misses any sleep at either end, so it gives no verdict
 * of its own. A large change in that time does make a verdict that disagrees with it unclear.
 */
static void check_spans(struct pool *pool, struct judgement *j, struct question q)
{
    struct question spans = {q.baseline->span, q.run->span, q.small_pct, q.small_pct, 1};
    enum verdict by_span = judge_totals(pool, spans).verdict;
    if (!verdict_is_change(by_span) || by_span == j->verdict)
        return;
    bool leans_alike = (by_span == VERDICT_SLOWER) == (j->delta > 0);
    bool keeps_doubt = j->doubt == DOUBT_LOST_SAMPLES || (j->doubt && leans_alike);
    put_in_doubt(j, keeps_doubt ? j->doubt : DOUBT_SPANS,
                 suggests_slower(j) || by_span == VERDICT_SLOWER);
}

struct judgement pair_judge(struct pool *pool, const struct total *baseline,
                            const struct total *run, double threshold_pct, size_t comparisons)
{
    struct question q = {baseline, run, threshold_pct, larger(SMALL_CHANGE_PCT, threshold_pct),
                         comparisons};
    struct judgement j = judge_totals(pool, q);
    check_lost_samples(pool, &j, q);
    if (baseline->span && run->span)
        check_spans(pool, &j, q);
    if (baseline->parts != run->parts)
        put_in_doubt(&j, DOUBT_PARTS, true);
    if (baseline->skipped_work != run->skipped_work)
        put_in_doubt(&j, DOUBT_OUTPUT, true);
    return j;
}
