/* The verdict in words. */
#include "base/text.h"
#include "report/sentences/story.h"
#include "report/wording.h"

struct standings {
    const struct outcome *best, *worst;  /* of those with the verdicts faster and slower */
    const struct outcome *tie, *unclear; /* the last of each */
    size_t slower, ties;
    string_list failed, unclear_names;
};

static struct standings survey(struct pool *pool, const struct diff *d)
{
    struct standings standings = {0};
    VEC_EACH (run, d->ranking.order) {
        const struct outcome *outcome = &d->ranking.outcomes[*run];
        enum verdict verdict = outcome->change.verdict;
        standings.best = verdict == VERDICT_FASTER && !standings.best ? outcome : standings.best;
        standings.worst = verdict == VERDICT_SLOWER ? outcome : standings.worst;
        standings.tie = verdict == VERDICT_TIE ? outcome : standings.tie;
        standings.unclear = verdict == VERDICT_UNCLEAR ? outcome : standings.unclear;
        standings.slower += verdict == VERDICT_SLOWER;
        standings.ties += verdict == VERDICT_TIE;
        if (outcome->failed)
            VEC_PUSH(pool, standings.failed, outcome->name);
        if (verdict == VERDICT_UNCLEAR)
            VEC_PUSH(pool, standings.unclear_names, outcome->name);
    }
    return standings;
}

static void announce_winner(const struct diff *d, const struct standings *standings,
                            struct text *text)
{
    const struct evidence *e = d->evidence;
    struct pool *pool = text->pool;
    const struct outcome *best = standings->best;
    id_list rivals = ranking_rivals(pool, e, &d->ranking, (size_t)(best - d->ranking.outcomes));
    string_list close = {0};
    VEC_EACH (run, rivals)
        if (*run != e->plan.baseline && d->ranking.outcomes[*run].change.verdict != VERDICT_UNCLEAR)
            VEC_PUSH(pool, close, e->plan.runs[*run].name);
    bool beats_all =
        !close.count && !standings->unclear && e->plan.count - standings->failed.count > 2;
    SAY(text, "%s is %s%s %s: %s.", best->name, probably(&best->change),
        beats_all ? "fastest, ahead of" : "faster than", e->plan.runs[e->plan.baseline].name,
        margin_text(pool, e, &best->change));
    if (close.count)
        SAY(text, "%s %s too close to it to call.", text_list(pool, &close, 3),
            close.count > 1 ? "are" : "is");
}

static void announce_no_winner(const struct evidence *e, const struct standings *standings,
                               struct text *text)
{
    const char *baseline = e->plan.runs[e->plan.baseline].name;
    bool has_others = standings->slower || standings->unclear;
    if (standings->ties == 1 && !has_others)
        SAY(text, "%s and %s are too close to call: %s in %s.", standings->tie->name, baseline,
            signed_change_text(text->pool, e, &standings->tie->change), e->basis.measure);
    else if (standings->ties)
        SAY(text, "No run clearly beats %s%s%s.", baseline, has_others ? "" : " in ",
            has_others ? "" : e->basis.measure);
    else if (standings->slower > 1 && !standings->unclear)
        SAY(text, "No run beats %s.", baseline);
    else if (!has_others)
        SAY(text, "%s: %s %s %s.", baseline,
            amount_text(text->pool, e, e->totals[e->plan.baseline].value, PLAIN),
            metric_is_count(e->basis.cost) ? "in" : "of", e->basis.measure);
}

static void announce_losers(const struct evidence *e, const struct standings *standings,
                            struct text *text)
{
    const struct outcome *worst = standings->worst;
    const char *than =
        text->bytes.count && !standings->best
            ? ""
            : pool_printf(text->pool, " than %s", e->plan.runs[e->plan.baseline].name);
    if (standings->slower == 1)
        SAY(text, "%s is %sslower%s: %s.", worst->name, probably(&worst->change), than,
            margin_text(text->pool, e, &worst->change));
    else if (worst)
        SAY(text, "%zu runs are %sslower%s, %s most of all: %s.", standings->slower,
            probably(&worst->change), than, worst->name,
            margin_text(text->pool, e, &worst->change));
}

static void announce_unclear(const struct evidence *e, const struct standings *standings,
                             struct text *text)
{
    const char *baseline = e->plan.runs[e->plan.baseline].name;
    const struct outcome *last = standings->unclear;
    if (standings->unclear_names.count == 1)
        SAY(text, "It is unclear how %s compares with %s: %s in %s, but %s.", last->name, baseline,
            signed_change_text(text->pool, e, &last->change), e->basis.measure,
            doubt_text(text->pool, &last->change, &e->totals[e->plan.baseline], last->total));
    else if (last)
        SAY(text, "It is unclear how %s compare with %s.",
            text_list(text->pool, &standings->unclear_names, 3), baseline);
}

static void announce_shares(const struct evidence *e, struct text *text)
{
    const struct run *baseline = &e->plan.runs[e->plan.baseline];
    const char *unit = profile_unit(text->pool, baseline->repeats.at[0]);
    for (size_t run = 0; run < e->plan.count; run++) {
        const char *other = e->plan.entries[run].failed
                                ? unit
                                : profile_unit(text->pool, e->plan.runs[run].repeats.at[0]);
        if (strcmp(unit, other) != 0) {
            SAY(text,
                "These runs cannot be ranked: %s counts %s and %s counts %s, which are different "
                "units. Only shares are compared.",
                baseline->name, unit, e->plan.runs[run].name, other);
            return;
        }
    }
    if (e->plan.count == 1)
        SAY(text, "%s has shares but no total.", baseline->name);
    else
        SAY(text,
            "These runs cannot be ranked: they have no total in common. Only shares are compared.");
}

const char *summarise(struct pool *pool, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    if (d->campaigns.count && e->basis.kind != BASIS_SHARE)
        return summarise_campaigns(pool, d);
    struct text text = {.pool = pool};
    struct standings standings = survey(pool, d);
    if (e->basis.kind == BASIS_SHARE) {
        announce_shares(e, &text);
    } else {
        if (standings.best)
            announce_winner(d, &standings, &text);
        else
            announce_no_winner(e, &standings, &text);
        announce_losers(e, &standings, &text);
        announce_unclear(e, &standings, &text);
    }
    if (standings.failed.count)
        SAY(&text, "%s failed.", text_list(pool, &standings.failed, 4));
    return text_string(&text);
}
