/* Notes what weakens a verdict or makes it surprising, and how many repeats would settle it. */
#include "compare/findings/finders.h"
#include "compare/precision.h"

/*
 * A change of this percentage is beyond the noise of a single measurement, so no note asks for more
 * repeats.
 */
static const double beyond_noise_pct = 25;
/* A smaller gap between two percentages is lost in their rounding. */
static const double least_gap_pct = 0.5;

static void find_outlier(struct search s)
{
    const struct total *total = &s.e->totals[s.run];
    for (size_t repeat = 0; repeat < s.own->repeats.count; repeat++) {
        const struct profile *profile = s.own->repeats.at[repeat];
        if (profile->figures[s.e->basis.total] == total->outlier)
            ADD_NOTE(s, "outlier", number_value("repeat", (double)repeat + 1),
                     text_value("input", profile->facts[FACT_INPUT]),
                     number_value("cost", total->outlier),
                     number_value("median_cost", total->value));
    }
}

/* Finds what weakens a run's verdict, and what would settle it. */
static void find_doubts(struct search s)
{
    const struct total *before = &s.e->totals[s.baseline], *after = &s.e->totals[s.run];
    const struct judgement *change = s.change;
    double fewest = (double)at_most(before->repeats.count, after->repeats.count);
    /* A recording that ran out of time has left better advice in a remark. */
    if (change->doubt == DOUBT_REPEATS && !run_has_remark(s.own, "out_of_time try_lockstep"))
        ADD_NOTE(s, "repeats_vary", number_value("repeats_needed", fmax(2 * fewest, LEAST_ROUNDS)));
    else if (change->doubt == DOUBT_NOISE)
        ADD_NOTE(s, "within_error", number_value("error_cost", change->noise));
    else if (change->doubt == DOUBT_PARTS)
        ADD_NOTE(s, "different_parts", number_value("before", before->parts),
                 number_value("after", after->parts));
    else if (change->doubt == DOUBT_SPANS)
        ADD_NOTE(s, "spans_disagree", NO_VALUES);

    if (change->may_be_chance)
        ADD_NOTE(s, "may_be_chance", NO_VALUES);
    /*
     * The interval comes from means or pairs, so the change between the two medians that the report
     * shows can lie outside it. Users would be puzzled by that without a note.
     */
    double pct_of_totals = percent(change->delta, before->value);
    if (pct_of_totals < change->interval_pct.low - least_gap_pct ||
        pct_of_totals > change->interval_pct.high + least_gap_pct)
        ADD_NOTE(s, "medians_differ", NO_VALUES);

    double error_pct = percent(change->noise, before->value);
    if (change->verdict == VERDICT_TIE && error_pct > s.d->ranking.threshold)
        ADD_NOTE(s, "imprecise_tie", number_value("error_pct", error_pct));
    find_outlier(s);
}

/* Tells whether the threshold alone decided a verdict, so that more repeats could overturn it. */
static bool is_close(const struct judgement *change)
{
    return change->rule == RULE_THRESHOLD && !change->doubt &&
           fabs(change->delta_pct) < beyond_noise_pct;
}

static void find_too_few_repeats(struct search s)
{
    const struct evidence *e = s.e;
    bool is_in_doubt = false, has_repeats = false;
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct winner *winner = &s.d->winners[run];
        is_in_doubt |= is_compared(e, run) && is_close(&s.d->ranking.outcomes[run].change);
        is_in_doubt |= plan_has_one_baseline(&e->plan) && winner->runner_up != NO_INDEX &&
                       is_close(&winner->margin);
        has_repeats |= e->totals[run].repeats.count > 1;
    }
    /* An "imprecise_tie" note already asks for more repeats, so a second note would add nothing. */
    if (!is_in_doubt || findings_have(&s.d->notes, "imprecise_tie", NO_INDEX))
        return;
    struct finding_value threshold = number_value("threshold_pct", s.d->ranking.threshold);
    if (!has_repeats && e->basis.kind == BASIS_EVENTS &&
        run_figure(&e->plan.runs[e->plan.baseline], FIGURE_SAMPLING_ERROR) == 0)
        ADD_NOTE(s, "exact_counts", threshold);
    else
        ADD_NOTE(s, has_repeats ? "few_repeats" : "measured_once", threshold,
                 number_value("repeats_needed", LEAST_ROUNDS));
}

void find_limits_of_verdicts(struct search s)
{
    if (!is_ranked(s.e))
        return;
    for_each_run(s, find_doubts);
    find_too_few_repeats(s);
}

/* Time off the CPU may be sleep or a busy machine. One recording cannot tell, but repeats can. */
void find_time_off_cpu(struct search s)
{
    double delta = s.d->functions->remainders.at[0].deltas[s.run];
    if (s.e->basis.cost == METRIC_WALL_TIME && verdict_is_change(s.change->verdict) &&
        s.change->rule != RULE_INTERVAL && delta / s.change->delta > 0.5 &&
        !findings_have(&s.d->causes, "imbalance", s.run))
        ADD_NOTE(s, "change_off_cpu", number_value("delta", delta));
}

static bool is_clearly_more(struct search s, double more, double less)
{
    return percent(more - less, more) >= s.d->ranking.threshold;
}

/* Finds the two runs whose order by profiled time is most at odds with their order by wall time. */
void find_flipped_order(struct search s)
{
    const struct evidence *e = s.e;
    if (e->basis.kind != BASIS_WALL_TIME || e->basis.cost == METRIC_WALL_TIME ||
        !plan_has_one_baseline(&e->plan))
        return;
    size_t busiest = NO_INDEX, faster = NO_INDEX;
    double most = 0, widest = 0;
    VEC_EACH (run, s.d->ranking.order) {
        double profiled = run_figure(&e->plan.runs[*run], FIGURE_PROFILED_TIME);
        if (e->plan.entries[*run].failed || !is_known(profiled))
            continue;
        if (profiled > most) {
            most = profiled;
            busiest = *run;
        } else if (most - profiled > widest && is_clearly_more(s, most, profiled) &&
                   is_clearly_more(s, e->totals[*run].value, e->totals[busiest].value)) {
            widest = most - profiled;
            faster = busiest;
            s = search_run(s, *run);
        }
    }
    if (faster == NO_INDEX)
        return;
    double profiled = run_figure(s.own, FIGURE_PROFILED_TIME);
    ADD_NOTE(s, "flipped_order", text_value("other_run", e->plan.runs[faster].name),
             number_value("cost", profiled), number_value("other_cost", profiled + widest),
             number_value("outside_cost", difference(e->totals[s.run].value, profiled)));
}

/* Finds what weakens the verdict on a history's newest point. */
static void find_history_doubt(struct search s)
{
    const struct total *level = &s.e->totals[s.baseline];
    if (!is_compared(s.e, s.run))
        return;
    if (s.change->rule == RULE_THRESHOLD)
        ADD_NOTE(s, "short_series", number_value("threshold_pct", s.d->ranking.threshold));
    else if (s.change->precedents)
        ADD_NOTE(s, "usual_speed", number_value("count", (double)s.change->precedents),
                 number_value("points", (double)level->repeats.count),
                 text_value("speed", s.change->delta > 0 ? "slow" : "fast"));
    else if (s.change->rule == RULE_HISTORY && s.change->doubt == DOUBT_NOISE)
        ADD_NOTE(s, "noisy_series",
                 number_value("error_pct", percent(s.change->noise, level->value)));
}

void find_limits_of_history(struct search s)
{
    /* The repeats of a history's baseline are earlier points, so advice to add repeats is wrong. */
    findings_drop(&s.d->notes, "outlier repeats_vary few_repeats measured_once within_error "
                               "imprecise_tie medians_differ");
    for_each_run(s, find_history_doubt);
}
