/* Finds what weakens a verdict, and what would settle it. */
#include "compare/findings/findings.h"
#include "compare/precision.h"

/* Beyond this change, the noise of a single measurement no longer matters to the verdict. */
static const double beyond_noise_pct = 25;

/* A smaller gap between two percentages is lost in their rounding. */
static const double least_gap_pct = 0.5;

void find_lost_samples(struct pool *pool, struct diff *d)
{
    const struct plan *plan = &d->evidence->plan;
    for (size_t run = 0; run < plan->count; run++) {
        double lost = 0, kept = 0;
        VEC_EACH (profile, plan->runs[run].repeats) {
            lost += or_zero((*profile)->figures[FIGURE_LOST_SAMPLES]);
            kept += (*profile)->symbols.count ? (*profile)->figures[FIGURE_SAMPLES] : 0;
        }
        /* A reader that knows why samples are missing has said so itself. */
        bool is_explained = findings_have(&d->notes, "setuid", run) ||
                            findings_have(&d->notes, "throttled", run) ||
                            findings_have(&d->notes, "overwritten", run) ||
                            findings_have(&d->notes, "stopped_early", run);
        if (run_has_trait(&plan->runs[run], TRAIT_UNDERCOUNTED) && !is_explained)
            ADD_NOTE(pool, d, "lost_samples", run, NO_VALUES);
        else if (lost > 0)
            ADD_NOTE(pool, d, "lost_samples", run, number_value("count", lost),
                     number_value("share_pct", percent(lost, lost + kept)));
    }
}

static void find_doubt(struct pool *pool, struct diff *d, size_t run)
{
    const struct evidence *e = d->evidence;
    const struct total *before = &e->totals[baseline_of(e, run)], *after = &e->totals[run];
    const struct judgement *change = &d->ranking.outcomes[run].change;
    double fewest = fmin((double)before->repeats.count, (double)after->repeats.count);
    /* A recording that ran out of time has better advice of its own. */
    bool has_advice =
        run_has_remark(after->run, "out_of_time") || run_has_remark(after->run, "try_lockstep");
    if (change->doubt == DOUBT_REPEATS && !has_advice)
        ADD_NOTE(pool, d, "repeats_vary", run,
                 number_value("repeats_needed", fmax(2 * fewest, LEAST_ROUNDS)));
    else if (change->doubt == DOUBT_NOISE)
        ADD_NOTE(pool, d, "within_error", run, number_value("error_cost", change->noise));
    else if (change->doubt == DOUBT_PARTS)
        ADD_NOTE(pool, d, "different_parts", run, number_value("before", before->parts),
                 number_value("after", after->parts));
    else if (change->doubt == DOUBT_SPANS)
        ADD_NOTE(pool, d, "spans_disagree", run, NO_VALUES);

    if (change->may_be_chance)
        ADD_NOTE(pool, d, "may_be_chance", run, NO_VALUES);
    /* Readers would be puzzled if the totals shown differ by an amount outside the interval. */
    double pct_of_totals = percent(change->delta, before->value);
    if (pct_of_totals < change->interval_pct.low - least_gap_pct ||
        pct_of_totals > change->interval_pct.high + least_gap_pct)
        ADD_NOTE(pool, d, "medians_differ", run, NO_VALUES);

    double error_pct = percent(change->noise, before->value);
    if (change->verdict == VERDICT_TIE && error_pct > d->ranking.threshold)
        ADD_NOTE(pool, d, "imprecise_tie", run, number_value("error_pct", error_pct));
}

static void find_outlier(struct pool *pool, struct diff *d, size_t run)
{
    const struct evidence *e = d->evidence;
    const struct run *owner = &e->plan.runs[run];
    for (size_t repeat = 0; repeat < owner->repeats.count; repeat++) {
        const struct profile *profile = owner->repeats.at[repeat];
        if (profile->figures[e->basis.total] == e->totals[run].outlier)
            ADD_NOTE(pool, d, "outlier", run, number_value("repeat", (double)repeat + 1),
                     text_value("input", profile->facts[FACT_INPUT]),
                     number_value("cost", e->totals[run].outlier),
                     number_value("median_cost", e->totals[run].value));
    }
}

void find_doubts(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    for (size_t run = 0; run < e->plan.count && is_ranked(e); run++) {
        if (is_compared(e, run))
            find_doubt(pool, d, run);
        find_outlier(pool, d, run);
    }
}

static bool is_close(const struct judgement *change)
{
    return change->rule == RULE_THRESHOLD && !change->doubt &&
           fabs(change->delta_pct) < beyond_noise_pct;
}

/* Finds a verdict that the threshold alone decided, and that more repeats could overturn. */
void find_too_few_repeats(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    bool is_in_doubt = false, has_repeats = false;
    for (size_t run = 0; run < e->plan.count && is_ranked(e); run++) {
        const struct outcome *outcome = &d->ranking.outcomes[run];
        is_in_doubt |= is_compared(e, run) && is_close(&outcome->change);
        is_in_doubt |= plan_has_one_baseline(&e->plan) && d->leads[run].runner_up != NO_INDEX &&
                       is_close(&d->leads[run].margin);
        has_repeats |= e->totals[run].repeats.count > 1;
    }
    /* The note on an imprecise tie gives a wider limit, and already asks for repeats. */
    VEC_EACH (note, d->notes)
        is_in_doubt &= !finding_is(note, "imprecise_tie");
    if (!is_in_doubt)
        return;
    struct finding_value threshold = number_value("threshold_pct", d->ranking.threshold);
    struct finding_value needed = number_value("repeats_needed", LEAST_ROUNDS);
    if (has_repeats)
        ADD_NOTE(pool, d, "few_repeats", NO_INDEX, threshold, needed);
    else if (e->basis.kind == BASIS_EVENTS &&
             run_figure(&e->plan.runs[e->plan.baseline], FIGURE_SAMPLING_ERROR) == 0)
        ADD_NOTE(pool, d, "exact_counts", NO_INDEX, threshold);
    else
        ADD_NOTE(pool, d, "measured_once", NO_INDEX, threshold, needed);
}
