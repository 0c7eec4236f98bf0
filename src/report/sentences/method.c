/* Notes on how the verdicts were reached, and on what would settle an unclear one. */
#include "base/text.h"
#include "report/sentences/story.h"
#include "report/wording.h"

/* More notes of one kind than this would fill the screen. */
enum {
    MOST_ALIKE = 3
};

static const char *name_of(const struct evidence *e, size_t run)
{
    return e->plan.runs[run].name;
}

static const char *error_name(const struct total *total)
{
    return total->sampling_error > 0 ? "Sampling error"
           : total->row_rounding > 0 ? "Rounding error"
                                     : "The error that the input states";
}

static void note_doubt(struct notes *notes, const struct diff *d, size_t run)
{
    const struct evidence *e = d->evidence;
    struct pool *pool = notes->pool;
    size_t base = baseline_of(e, run);
    const struct total *before = &e->totals[base], *after = &e->totals[run];
    const struct judgement *change = &d->ranking.outcomes[run].change;
    size_t fewest =
        before->repeats.count < after->repeats.count ? before->repeats.count : after->repeats.count;
    if (change->doubt == DOUBT_REPEATS)
        NOTE(notes,
             "The repeats of %s and %s vary too much to confirm the change. Record %zu or more of "
             "each, in turns and on a quiet machine.%s",
             name_of(e, run), name_of(e, base),
             fewest < d->ranking.repeats_needed ? d->ranking.repeats_needed + 1 : 2 * fewest,
             e->basis.cost == METRIC_WALL_TIME ? " On a busy one, --rank-by cpu is steadier." : "");
    else if (change->doubt == DOUBT_NOISE)
        NOTE(notes,
             "%s alone could explain the change in %s (up to %s either way). A longer run or "
             "repeats would settle it.",
             error_name(after), name_of(e, run), amount_text(pool, e, change->noise, PLAIN));
    else if (change->doubt == DOUBT_PARTS)
        NOTE(notes,
             "%s adds up %.0f part%s and %s %.0f, so their counts do not compare. Give every part "
             "of both.",
             name_of(e, base), before->parts, before->parts > 1 ? "s" : "", name_of(e, run),
             after->parts);
    else if (change->doubt == DOUBT_SPANS)
        NOTE(notes,
             "For %s, the span of the samples and the %s disagree, as sleep or more threads would "
             "make them. --rank-by wall ranks by the spans, and --rank-by cpu by the count.",
             name_of(e, run), metric_is_count(e->basis.cost) ? "count" : e->basis.measure);
}

static void note_doubts(struct notes *notes, const struct diff *d)
{
    size_t most = notes->list.count + MOST_ALIKE;
    for (size_t i = d->ranking.order.count; i-- && notes->list.count < most;)
        note_doubt(notes, d, d->ranking.order.at[i]);
}

void note_lost_samples(struct notes *notes, const struct evidence *e)
{
    struct pool *pool = notes->pool;
    string_list losing = {0};
    for (size_t run = 0; run < e->plan.count; run++) {
        double lost = 0, kept = 0;
        VEC_EACH (profile, e->plan.runs[run].repeats) {
            lost += or_zero((*profile)->figures[FIGURE_LOST_SAMPLES]);
            kept += (*profile)->symbols.count ? (*profile)->figures[FIGURE_SAMPLES] : 0;
        }
        if (run_has_trait(&e->plan.runs[run], TRAIT_UNDERCOUNTED))
            VEC_PUSH(pool, losing, pool_printf(pool, "%s lost samples", name_of(e, run)));
        else if (lost > 0)
            VEC_PUSH(pool, losing,
                     pool_printf(pool, "%s lost %.0f samples%s", name_of(e, run), lost,
                                 is_known(kept) ? pool_printf(pool, " (%.2g%%)",
                                                              fmin(99, percent(lost, lost + kept)))
                                                : ""));
    }
    if (losing.count)
        NOTE(notes, "%s, so %s. Record again at a lower frequency, or with a larger buffer.",
             text_list(pool, &losing, MOST_ALIKE),
             e->basis.kind == BASIS_WALL_TIME ? "the functions' shares are less sure"
                                              : "the count is a lower bound");
}

static const char *stray_name(struct pool *pool, const struct evidence *e, size_t run)
{
    const struct run *owner = &e->plan.runs[run];
    size_t repeat = 0;
    while (owner->repeats.at[repeat]->figures[e->basis.total] != e->totals[run].stray)
        repeat++;
    const char *input = owner->repeats.at[repeat]->facts[FACT_INPUT];
    return pool_printf(pool, "repeat %zu of %s (%s%s%s against a median of %s)", repeat + 1,
                       owner->name, input ? input : "", input ? ": " : "",
                       amount_text(pool, e, e->totals[run].stray, PLAIN),
                       amount_text(pool, e, e->totals[run].value, PLAIN));
}

static void note_strays(struct notes *notes, const struct evidence *e)
{
    string_list strays = {0};
    for (size_t run = 0; run < e->plan.count; run++)
        if (is_known(e->totals[run].stray))
            VEC_PUSH(notes->pool, strays, stray_name(notes->pool, e, run));
    if (strays.count)
        NOTE(notes, "%s: %s.",
             strays.count > 1 ? "Strays, far from the other repeats"
                              : "One stray, far from the other repeats",
             text_list(notes->pool, &strays, MOST_ALIKE));
}

void note_method(struct notes *notes, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    struct pool *pool = notes->pool;
    size_t tested = 0, once = 0, too_few = 0, noisiest = 0;
    double most_noise_pct = d->ranking.threshold;
    for (size_t run = 0; run < e->plan.count && e->basis.kind != BASIS_SHARE; run++) {
        const struct judgement *change = &d->ranking.outcomes[run].change;
        const struct total *baseline = &e->totals[baseline_of(e, run)];
        if (!is_compared(e, run) || (change->doubt && !change->by_rank_test))
            continue;
        bool repeated = e->totals[run].repeats.count > 1 || baseline->repeats.count > 1;
        (*(change->by_rank_test ? &tested : repeated ? &too_few : &once))++;
        if (change->verdict == VERDICT_TIE &&
            percent(change->noise, baseline->value) > most_noise_pct) {
            most_noise_pct = percent(change->noise, baseline->value);
            noisiest = run;
        }
    }
    if (tested)
        NOTE(notes,
             "Totals are medians of the repeats, and a rank test decides at the 5%% level%s%s.",
             tested + once + too_few > 1 ? ", corrected for the number of runs" : "",
             is_known(d->ranking.given_threshold)
                 ? pool_printf(pool, "; changes under %g%% are ties", d->ranking.threshold)
                 : "");
    if (too_few)
        NOTE(notes,
             "There are too few repeats for a rank test, which takes %zu a side here, so a change "
             "counts only from %g%% and where the repeats do not overlap.",
             d->ranking.repeats_needed, d->ranking.threshold);
    if (once && e->basis.kind == BASIS_EVENTS &&
        run_figure(&e->plan.runs[e->plan.baseline], FIGURE_SAMPLING_ERROR) == 0)
        NOTE(notes,
             "The counts are exact, but changes under %g%% are taken as ties: see --threshold.",
             d->ranking.threshold);
    else if (once)
        NOTE(notes,
             "Each build %s, so changes under %g%% are too close to call; %zu repeats of each "
             "allow a real test.",
             d->functions->contributors.count ? "ran once" : "has one time", d->ranking.threshold,
             d->ranking.repeats_needed);
    if (most_noise_pct > d->ranking.threshold)
        NOTE(notes, "%s could hide a change of up to %.0f%% in %s.",
             error_name(&e->totals[noisiest]), most_noise_pct, name_of(e, noisiest));
    if (d->table->has_tests)
        NOTE(notes, "* marks a hot function whose change is significant (Welch's test, with false "
                    "discoveries held to 5%%).");
}

void note_unclear(struct notes *notes, const struct diff *d)
{
    note_lost_samples(notes, d->evidence);
    note_doubts(notes, d);
    note_strays(notes, d->evidence);
}
