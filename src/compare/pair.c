#include "compare/pair.h"

const char *const verdict_names[] = {
    [VERDICT_NONE] = NULL,         [VERDICT_BASELINE] = "baseline", [VERDICT_FASTER] = "faster",
    [VERDICT_SLOWER] = "slower",   [VERDICT_TIE] = "tie",           [VERDICT_FAILED] = "failed",
    [VERDICT_UNCLEAR] = "unclear",
};

const char *const doubt_names[] = {
    [DOUBT_NONE] = NULL,     [DOUBT_REPEATS] = "repeats",
    [DOUBT_NOISE] = "noise", [DOUBT_LOST_SAMPLES] = "lost_samples",
    [DOUBT_PARTS] = "parts", [DOUBT_SPANS] = "spans",
};

/* Of two repeats that differ by this factor, either could be the stray. */
static const double wide_apart = 1.2;

static bool can_test(size_t first, size_t second, struct standard standard)
{
    /* A hair above the level, for a floor that is exactly on it. */
    return rank_test_floor(first, second) <=
           SIGNIFICANCE_LEVEL * (1 + 1e-9) / fmax(1, standard.comparisons);
}

size_t repeats_needed(struct standard standard)
{
    size_t count = 1;
    while (!can_test(count, count, standard))
        count++;
    return count;
}

static struct standard alone(struct standard standard)
{
    return (struct standard){standard.threshold_pct, 1};
}

static double small_pct(struct standard standard)
{
    return larger(SMALL_CHANGE_PCT, standard.threshold_pct);
}

static double change_between(double before, double after)
{
    return before > 0  ? percent(difference(after, before), before)
           : after > 0 ? (double)INFINITY
                       : 0;
}

/* The repeats of two runs, with strays set aside. */
struct typical {
    struct sample baseline, run;
};

/* Noise only ever adds time, so a repeat that is far too fast gives way to a large change alone. */
static struct sample typical_repeats(const struct total *total, bool change_is_large)
{
    return total->stray > total->value || change_is_large ? sample_without_stray(total->repeats)
                                                          : total->repeats;
}

static struct typical without_strays(const struct total *baseline, const struct total *run)
{
    bool is_large = fabs(change_between(baseline->value, run->value)) >= SMALL_CHANGE_PCT;
    return (struct typical){typical_repeats(baseline, is_large), typical_repeats(run, is_large)};
}

/* With and without the strays, so that one neither hides a change nor takes evidence away. */
static double smallest_p_value(struct pool *pool, const struct total *baseline,
                               const struct total *run)
{
    struct typical typical = without_strays(baseline, run);
    double p = rank_test(pool, run->repeats, baseline->repeats);
    if (typical.run.count + typical.baseline.count < run->repeats.count + baseline->repeats.count)
        p = fmin(p, rank_test(pool, typical.run, typical.baseline));
    return round_ratio(p);
}

double pair_p_value(struct pool *pool, const struct total *baseline, const struct total *run,
                    struct standard standard)
{
    return can_test(run->repeats.count, baseline->repeats.count, standard)
               ? smallest_p_value(pool, baseline, run)
               : ABSENT;
}

struct judgement judgement_without_change(enum verdict verdict, double delta, double delta_pct)
{
    return (struct judgement){.verdict = verdict,
                              .delta = delta,
                              .delta_pct = delta_pct,
                              .interval_pct = {ABSENT, ABSENT},
                              .tie_pct = ABSENT,
                              .p_value = ABSENT,
                              .adjusted_p_value = ABSENT};
}

/* The smallest and the largest change, in percent, between any two repeats. */
static struct interval extremes(struct typical typical)
{
    struct sample before = typical.baseline, after = typical.run;
    return (struct interval){change_between(before.values[before.count - 1], after.values[0]),
                             change_between(before.values[0], after.values[after.count - 1])};
}

static bool has_two_wide_apart(const struct total *total)
{
    return total->repeats.count == 2 && total->highest > wide_apart * total->lowest;
}

/* Whether the repeats bear a change out. It does not depend on how many runs are compared. */
static bool repeats_agree(struct pool *pool, const struct total *baseline, const struct total *run,
                          struct standard standard)
{
    struct typical typical = without_strays(baseline, run);
    if (can_test(run->repeats.count, baseline->repeats.count, alone(standard)) &&
        smallest_p_value(pool, baseline, run) <= SIGNIFICANCE_LEVEL)
        return true;
    if (can_test(typical.run.count, typical.baseline.count, alone(standard)))
        return false;
    struct interval range = extremes(typical);
    double margin = has_two_wide_apart(baseline) || has_two_wide_apart(run)
                        ? threshold_or_default(standard.threshold_pct)
                        : 0;
    return range.low > margin || range.high < -margin;
}

static double noise_of(const struct total *baseline, const struct total *run,
                       struct standard standard)
{
    double noise = run->rounding + baseline->rounding;
    /* Enough repeats measure the sampling error along with all other noise. */
    if (!can_test(run->repeats.count, baseline->repeats.count, alone(standard)))
        noise += NORMAL_QUANTILE *
                 hypot(run->sampling_error / sqrt((double)run->repeats.count),
                       baseline->sampling_error / sqrt((double)baseline->repeats.count));
    return round_ratio(noise);
}

static struct interval interval_of(struct pool *pool, const struct total *baseline,
                                   const struct total *run, double delta_pct)
{
    struct typical typical = without_strays(baseline, run);
    struct interval ratio = ratio_interval(pool, typical.baseline, typical.run);
    if (!is_known(ratio.low))
        return ratio;
    /* The change is between medians, which the interval is not centred on. */
    return (struct interval){fmin(delta_pct, round_places(100 * (ratio.low - 1), 6)),
                             fmax(delta_pct, round_places(100 * (ratio.high - 1), 6))};
}

static void put_in_doubt(struct judgement *j, enum doubt doubt, bool may_be_slower)
{
    j->may_be_slower |= may_be_slower;
    j->verdict = VERDICT_UNCLEAR;
    j->doubt = doubt;
    j->is_probable = false;
}

/* A change that was not confirmed is a tie if it is small. */
static void settle_unconfirmed(struct judgement *j, const struct total *baseline,
                               const struct total *run, struct standard standard)
{
    double small = small_pct(standard), pct = change_between(baseline->value, run->value);
    struct interval range = extremes(without_strays(baseline, run));
    /* A baseline that is mostly error can hide a slowdown of any size. */
    bool baseline_is_void =
        baseline->value > 0 && NORMAL_QUANTILE * baseline->sampling_error >= baseline->value;
    j->verdict = VERDICT_TIE;
    if ((has_two_wide_apart(baseline) || has_two_wide_apart(run)) &&
        fmax(range.high, -range.low) >= small)
        put_in_doubt(j, DOUBT_REPEATS, range.high >= small);
    else if (fabs(pct) >= small)
        put_in_doubt(j, fabs(j->delta) <= j->noise ? DOUBT_NOISE : DOUBT_REPEATS,
                     pct > 0 || baseline_is_void);
}

/* One more point of a series is a change if it lies outside the prediction interval. */
static struct judgement judge_against_level(const struct total *level, const struct total *run,
                                            struct standard standard)
{
    double delta = difference(run->value, level->value),
           pct = change_between(level->value, run->value);
    struct judgement j = judgement_without_change(VERDICT_TIE, delta, percent(delta, level->value));
    /* The level is a median, whose variance is pi/2 times that of a mean. */
    double error = level->scatter.deviation * sqrt(1 + M_PI_2 / (double)level->repeats.count);
    double reach = error * student_quantile(SIGNIFICANCE_LEVEL / fmax(1, standard.comparisons),
                                            level->scatter.freedom);
    j.by_history = true;
    j.tie_pct = level_threshold(standard.threshold_pct);
    j.noise = round_ratio(
        fmax(level->value * fabs(expm1(fmin(delta < 0 ? -reach : reach, log(LARGEST_NUMBER)))),
             run->rounding + level->rounding));
    j.tie_band_pct = fmax(j.tie_pct, fmin(small_pct(standard), percent(j.noise, level->value)));
    if (fabs(delta) > j.noise && fabs(pct) >= j.tie_pct)
        j.verdict = delta > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    else if (fabs(pct) >= small_pct(standard))
        put_in_doubt(&j, DOUBT_NOISE, delta > 0);
    return j;
}

/* Takes the totals as they stand. */
static struct judgement judge_totals(struct pool *pool, const struct total *baseline,
                                     const struct total *run, struct standard standard,
                                     double adjusted_p_value)
{
    if (baseline->scatter.freedom > 0)
        return judge_against_level(baseline, run, standard);
    struct judgement j = {.delta = difference(run->value, baseline->value),
                          .p_value = pair_p_value(pool, baseline, run, standard),
                          .noise = noise_of(baseline, run, standard)};
    j.delta_pct = percent(j.delta, baseline->value);
    j.interval_pct = interval_of(pool, baseline, run, j.delta_pct);
    j.by_rank_test = is_known(j.p_value);
    j.adjusted_p_value = j.by_rank_test ? adjusted_p_value : ABSENT;
    j.tie_pct =
        j.by_rank_test ? standard.threshold_pct : threshold_or_default(standard.threshold_pct);
    j.tie_band_pct = is_known(j.tie_pct)
                         ? larger(j.tie_pct, fmin(small_pct(standard),
                                                  or_zero(percent(j.noise, baseline->value))))
                         : 0;
    double size = fabs(change_between(baseline->value, run->value));
    bool passes_test = j.adjusted_p_value <= SIGNIFICANCE_LEVEL && !(size < standard.threshold_pct);
    bool passes_threshold = size >= threshold_or_default(standard.threshold_pct) &&
                            repeats_agree(pool, baseline, run, standard);
    if (fabs(j.delta) > j.noise && (passes_test || passes_threshold)) {
        j.verdict = j.delta > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
        j.is_probable = !passes_test && size <= SMALL_CHANGE_PCT;
    } else {
        settle_unconfirmed(&j, baseline, run, standard);
    }
    return j;
}

static bool suggests_slower(const struct judgement *j)
{
    return j->verdict == VERDICT_SLOWER || j->may_be_slower;
}

/* A count with lost samples is a lower bound, so a verdict must hold for the full count too. */
static void heed_lost_samples(struct pool *pool, struct judgement *j, const struct total *baseline,
                              const struct total *run, struct standard standard)
{
    bool was_slower = suggests_slower(j);
    if (baseline->with_lost || run->with_lost) {
        struct total before = *(baseline->with_lost ? baseline->with_lost : baseline);
        const struct total *after = run->with_lost ? run->with_lost : run;
        before.scatter = baseline->scatter;
        double p = fmin(1, pair_p_value(pool, &before, after, standard) *
                               larger(1, j->adjusted_p_value / j->p_value));
        struct judgement full = judge_totals(pool, &before, after, standard, p);
        if (full.verdict != j->verdict &&
            fmax(fabs(full.delta_pct), fabs(j->delta_pct)) < small_pct(standard)) {
            j->verdict = VERDICT_TIE;
            j->is_probable = false;
        } else if (full.verdict != j->verdict || full.verdict == VERDICT_UNCLEAR) {
            put_in_doubt(j, DOUBT_LOST_SAMPLES, was_slower || suggests_slower(&full));
        }
    }
    if ((run->is_lower_bound && j->verdict != VERDICT_SLOWER) ||
        (baseline->is_lower_bound && j->verdict != VERDICT_FASTER))
        put_in_doubt(j, DOUBT_LOST_SAMPLES, was_slower || run->is_lower_bound);
}

/* A span misses sleep at either end, so it can only cast doubt, and only if it differs widely. */
static void heed_spans(struct pool *pool, struct judgement *j, const struct total *baseline,
                       const struct total *run, struct standard standard)
{
    enum verdict by_span =
        judge_totals(pool, baseline, run, (struct standard){small_pct(standard), 1}, ABSENT)
            .verdict;
    if ((by_span != VERDICT_FASTER && by_span != VERDICT_SLOWER) || by_span == j->verdict)
        return;
    bool leans_alike = (by_span == VERDICT_SLOWER) == (j->delta > 0);
    bool keeps_doubt = j->doubt == DOUBT_LOST_SAMPLES || (j->doubt && leans_alike);
    put_in_doubt(j, keeps_doubt ? j->doubt : DOUBT_SPANS,
                 suggests_slower(j) || by_span == VERDICT_SLOWER);
}

struct judgement pair_judge(struct pool *pool, const struct total *baseline,
                            const struct total *run, struct standard standard,
                            double adjusted_p_value)
{
    struct judgement j = judge_totals(pool, baseline, run, standard, adjusted_p_value);
    heed_lost_samples(pool, &j, baseline, run, standard);
    if (baseline->span && run->span)
        heed_spans(pool, &j, baseline->span, run->span, standard);
    if (baseline->parts != run->parts)
        put_in_doubt(&j, DOUBT_PARTS, true);
    return j;
}

struct judgement pair_judge_alone(struct pool *pool, const struct total *baseline,
                                  const struct total *run, double threshold_pct)
{
    struct standard standard = {threshold_pct, 1};
    return pair_judge(pool, baseline, run, standard, pair_p_value(pool, baseline, run, standard));
}
