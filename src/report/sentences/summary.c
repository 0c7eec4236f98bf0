/* The verdict in words. */
#include "report/sentences/story.h"
#include "report/wording.h"

enum {
    MOST_NAMES = 3
};

/*
 * The headline names only a change that holds up to the correction for the number of runs. Any
 * other is a tie if its interval rules out a large change, and is otherwise unclear.
 */
static enum verdict headline_verdict(const struct judgement *change)
{
    if (!change->may_be_chance)
        return change->verdict;
    double small = larger(SMALL_CHANGE_PCT, change->tie_pct);
    bool is_small = change->interval_pct.low >= -small && change->interval_pct.high <= small;
    return is_small ? VERDICT_TIE : VERDICT_UNCLEAR;
}

/* Returns the runs that have a verdict, fastest first. */
static id_list runs_with(struct pool *pool, const struct diff *d, enum verdict verdict)
{
    id_list runs = {0};
    VEC_EACH (run, d->ranking.order)
        if (headline_verdict(&d->ranking.outcomes[*run].change) == verdict)
            VEC_PUSH(pool, runs, *run);
    return runs;
}

static const char *names_of(struct pool *pool, const struct diff *d, const id_list *runs)
{
    string_list names = {0};
    VEC_EACH (run, *runs)
        VEC_PUSH(pool, names, d->ranking.outcomes[*run].name);
    return text_list(pool, &names, MOST_NAMES);
}

static const char *baseline_name(const struct diff *d, size_t run)
{
    return d->ranking.outcomes[baseline_of(d->evidence, run)].name;
}

static void say_change(struct text *text, const struct diff *d, size_t run)
{
    const struct outcome *outcome = &d->ranking.outcomes[run];
    SAY(text, "%s is %s%s than %s: %s.", outcome->name, probably(&outcome->change),
        verdict_names[outcome->change.verdict], baseline_name(d, run),
        margin_text(text->pool, d->evidence, &outcome->change, NULL));
}

/* `run` is the fastest of those that beat the baseline. */
static void say_winner(struct text *text, const struct diff *d, uint32_t run)
{
    const struct evidence *e = d->evidence;
    struct pool *pool = text->pool;
    const struct outcome *best = &d->ranking.outcomes[run];
    const struct lead *lead = &d->leads[run];
    bool has_third = d->ranking.order.count - runs_with(pool, d, VERDICT_FAILED).count > 2;
    id_list leaders = {0};
    VEC_PUSH(pool, leaders, run);
    VEC_EACH (rival, lead->rivals)
        if (*rival != baseline_of(e, run))
            VEC_PUSH(pool, leaders, *rival);
    if (leaders.count > 1) {
        SAY(text, "%s are too close to call for first place.", names_of(pool, d, &leaders));
        say_change(text, d, run);
    } else if (lead->runner_up == NO_INDEX || !has_third) {
        say_change(text, d, run);
    } else if (lead->runner_up == baseline_of(e, run)) {
        SAY(text, "%s is %sfastest: %s.", best->name, probably(&best->change),
            margin_text(pool, e, &best->change, baseline_name(d, run)));
    } else {
        SAY(text, "%s is %sfastest: %s, and %s.", best->name, probably(&lead->margin),
            margin_text(pool, e, &lead->margin, d->ranking.outcomes[lead->runner_up].name),
            brief_margin_text(pool, &best->change, baseline_name(d, run)));
    }
}

/* Says what the ties rule out. The limits are rounded outwards, so that the sentence stays true. */
static void say_limits(struct text *text, const struct diff *d, const id_list *ties)
{
    double slower = 0, faster = 0;
    VEC_EACH (run, *ties) {
        struct interval pct = d->ranking.outcomes[*run].change.interval_pct;
        if (!is_known(pct.low))
            return;
        slower = fmax(slower, ceil(10 * pct.high) / 10);
        faster = fmax(faster, ceil(-10 * pct.low) / 10);
    }
    string_list limits = {0};
    if (slower > 0)
        VEC_PUSH(text->pool, limits, pool_printf(text->pool, "%.1f%% slower", slower));
    if (faster > 0)
        VEC_PUSH(text->pool, limits, pool_printf(text->pool, "%.1f%% faster", faster));
    if (limits.count)
        SAY(text, "%s %s no more than %s%s%s.", names_of(text->pool, d, ties),
            ties->count > 1 ? "are" : "is", limits.at[0], limits.count > 1 ? " or " : "",
            limits.count > 1 ? limits.at[1] : "");
}

static void say_no_winner(struct text *text, const struct diff *d, size_t slower, size_t unclear)
{
    const struct evidence *e = d->evidence;
    struct pool *pool = text->pool;
    const struct outcome *baseline = &d->ranking.outcomes[e->plan.baseline];
    id_list ties = runs_with(pool, d, VERDICT_TIE);
    if (ties.count == 1 && !slower && !unclear) {
        const struct outcome *tie = &d->ranking.outcomes[ties.at[0]];
        SAY(text, "%s and %s are too close to call: %s in %s.", tie->name, baseline->name,
            signed_change_text(pool, e, &tie->change), e->basis.measure);
    } else if (ties.count && !slower && !unclear) {
        SAY(text, "No build clearly beats %s in %s.", baseline->name, e->basis.measure);
    } else if (ties.count) {
        SAY(text, "No build clearly beats %s.", baseline->name);
    } else if (slower > 1 && !unclear) {
        SAY(text, "%s is fastest.", baseline->name);
    } else if (!slower && !unclear) {
        SAY(text, "%s: %s %s %s.", baseline->name,
            amount_text(pool, e, baseline->total->value, PLAIN),
            metric_is_count(e->basis.cost) ? "in" : "of", e->basis.measure);
    }
    say_limits(text, d, &ties);
}

static void say_slower(struct text *text, const struct diff *d, const id_list *runs)
{
    struct pool *pool = text->pool;
    string_list items = {0};
    for (size_t i = runs->count; i--;) {
        const struct outcome *outcome = &d->ranking.outcomes[runs->at[i]];
        VEC_PUSH(pool, items,
                 pool_printf(pool, "%s (%s)", outcome->name,
                             signed_change_text(pool, d->evidence, &outcome->change)));
    }
    if (runs->count == 1)
        say_change(text, d, runs->at[0]);
    else if (runs->count)
        SAY(text, "%s are %sslower than %s in %s.", text_list(pool, &items, MOST_NAMES),
            probably(&d->ranking.outcomes[VEC_LAST(*runs)].change), baseline_name(d, runs->at[0]),
            d->evidence->basis.measure);
}

/* The text follows "but". */
static const char *doubt_text(struct pool *pool, const struct diff *d, size_t run)
{
    static const char *const texts[] = {
        [DOUBT_NONE] = "that could be chance",
        [DOUBT_REPEATS] = "the repeats vary too much",
        [DOUBT_NOISE] = "that is within the error of the measurement",
        [DOUBT_LOST_SAMPLES] = "samples were lost",
        [DOUBT_PARTS] = "they add up different numbers of parts",
        [DOUBT_OUTPUT] = "the faster one may have quit early",
    };
    const struct evidence *e = d->evidence;
    enum doubt doubt = d->ranking.outcomes[run].change.doubt;
    if (doubt != DOUBT_SPANS)
        return texts[doubt];
    return pool_printf(pool, "its samples span %s against %s",
                       seconds_text(pool, e->totals[run].span->value),
                       seconds_text(pool, e->totals[baseline_of(e, run)].span->value));
}

static void say_unclear(struct text *text, const struct diff *d, const id_list *runs)
{
    if (!runs->count)
        return;
    size_t run = runs->at[0];
    if (runs->count > 1)
        SAY(text, "It is unclear how %s compare with %s.", names_of(text->pool, d, runs),
            baseline_name(d, run));
    else
        SAY(text, "It is unclear how %s compares with %s: %s in %s, but %s.",
            d->ranking.outcomes[run].name, baseline_name(d, run),
            signed_change_text(text->pool, d->evidence, &d->ranking.outcomes[run].change),
            d->evidence->basis.measure, doubt_text(text->pool, d, run));
}

static void say_ranked(struct text *text, const struct diff *d)
{
    id_list faster = runs_with(text->pool, d, VERDICT_FASTER);
    id_list slower = runs_with(text->pool, d, VERDICT_SLOWER);
    id_list unclear = runs_with(text->pool, d, VERDICT_UNCLEAR);
    if (faster.count)
        say_winner(text, d, faster.at[0]);
    else
        say_no_winner(text, d, slower.count, unclear.count);
    say_slower(text, d, &slower);
    say_unclear(text, d, &unclear);
}

static void say_unranked(struct text *text, const struct evidence *e)
{
    const struct run *baseline = &e->plan.runs[e->plan.baseline];
    const char *unit = profile_unit(text->pool, baseline->repeats.at[0]);
    for (size_t run = 0; run < e->plan.count; run++) {
        const char *other = profile_unit(text->pool, e->plan.runs[run].repeats.at[0]);
        if (!e->plan.entries[run].failed && strcmp(unit, other) != 0) {
            SAY(text,
                "These builds cannot be ranked: %s counts %s and %s counts %s, which are different "
                "units. Only shares are compared.",
                baseline->name, unit, e->plan.runs[run].name, other);
            return;
        }
    }
    if (e->plan.count == 1)
        SAY(text, "%s has shares but no total.", baseline->name);
    else
        SAY(text, "These builds cannot be ranked: they have no total in common. Only shares are "
                  "compared.");
}

const char *summarise(struct pool *pool, const struct diff *d)
{
    const struct evidence *e = d->evidence;

    struct text text = {.pool = pool};
    if (!is_ranked(e))
        say_unranked(&text, e);
    else
        say_ranked(&text, d);
    id_list failed = runs_with(pool, d, VERDICT_FAILED);
    if (failed.count)
        SAY(&text, "%s failed.", names_of(pool, d, &failed));
    id_list differing = {0};
    VEC_EACH (run, d->ranking.order)
        if (findings_have(&d->notes, "output_differs", *run))
            VEC_PUSH(pool, differing, *run);
    if (differing.count)
        SAY(&text, "The output of %s differs.", names_of(pool, d, &differing));
    return text_string(&text);
}
