/* Finds what weakens the verdicts on a history's newest point. */
#include "compare/findings/findings.h"

static void find_level_doubt(struct pool *pool, struct diff *d, size_t run)
{
    const struct judgement *change = &d->ranking.outcomes[run].change;
    const struct total *level = &d->evidence->totals[baseline_of(d->evidence, run)];
    if (change->rule == RULE_THRESHOLD)
        ADD_NOTE(pool, d, "short_series", run, number_value("threshold_pct", d->ranking.threshold));
    else if (change->precedents)
        ADD_NOTE(pool, d, "usual_speed", run, number_value("count", (double)change->precedents),
                 number_value("points", (double)level->repeats.count),
                 text_value("speed", change->delta > 0 ? "slow" : "fast"));
    else if (change->rule == RULE_HISTORY && change->doubt == DOUBT_NOISE)
        ADD_NOTE(pool, d, "noisy_series", run,
                 number_value("error_pct", percent(change->noise, level->value)));
}

void find_level_doubts(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    if (strcmp(e->plan.title, LEVEL_TITLE) != 0)
        return;
    /* A level's repeats are earlier points, so advice on repeats does not apply. */
    findings_drop(&d->notes, "outlier repeats_vary few_repeats measured_once within_error "
                             "imprecise_tie medians_differ");
    for (size_t run = 0; run < e->plan.count; run++)
        if (is_compared(e, run))
            find_level_doubt(pool, d, run);
}
