/* Words the headline of a ranking: which build is fastest, and how the others compare. */
#include "report/sentences/phrases.h"
#include "report/wording.h"

static const char change_phrase[] = "{run} is {probably}{verdict} than {baseline}: {margin}.";

/* Returns why a verdict is unclear, in words that can follow "but". */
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

void say_about(struct text *text, const struct diff *d, id_list runs, const char *phrase)
{
    struct pool *pool = text->pool;
    subject_list subjects = {0};
    VEC_EACH (run, runs) {
        const struct judgement *change = &d->ranking.outcomes[*run].change;
        struct subject s = subject_of_run(pool, d, *run);
        /*
         * A list names up to three runs, or four if the plan has several baselines, as campaigns
         * do.
         */
        if (!plan_has_one_baseline(&d->evidence->plan))
            s.most_listed = 4;
        subject_text(&s, "title", d->evidence->plan.entries[*run].title);
        subject_text(&s, "probably", probably(change));
        subject_text(&s, "verdict", verdict_names[change->verdict]);
        subject_text(&s, "change", signed_change_text(pool, d->evidence, change));
        subject_text(&s, "margin", margin_text(pool, d->evidence, change, NULL));
        subject_text(&s, "doubt", doubt_text(pool, d, *run));
        VEC_PUSH(pool, subjects, s);
    }
    if (runs.count)
        SAY(text, "%s", fill_phrase(phrase, subjects.at, subjects.count));
}

/* Returns the runs whose corrected_verdict is the given one, fastest first. */
static id_list runs_with(struct pool *pool, const struct diff *d, enum verdict verdict)
{
    id_list runs = {0};
    VEC_EACH (run, d->ranking.order)
        if (corrected_verdict(&d->ranking.outcomes[*run].change) == verdict)
            VEC_PUSH(pool, runs, *run);
    return runs;
}

/* `run` is the fastest of the runs that beat the baseline. */
static void say_winner(struct text *text, const struct diff *d, uint32_t run)
{
    const struct evidence *e = d->evidence;
    struct pool *pool = text->pool;
    const struct judgement *change = &d->ranking.outcomes[run].change;
    const struct winner *winner = &d->winners[run];
    const char *name = e->plan.runs[run].name, *baseline = baseline_title(e, run);
    bool has_third = e->plan.count - runs_with(pool, d, VERDICT_FAILED).count > 2;
    id_list leaders = {0};
    VEC_PUSH(pool, leaders, run);
    VEC_EACH (rival, winner->rivals)
        if (*rival != baseline_of(e, run))
            VEC_PUSH(pool, leaders, *rival);
    if (leaders.count > 1)
        say_about(text, d, leaders, "<{run}> are too close to call for first place.");
    if (leaders.count > 1 || winner->runner_up == NO_INDEX || !has_third)
        say_about(text, d, leaders, change_phrase);
    else if (winner->runner_up == baseline_of(e, run))
        SAY(text, "%s is %sfastest: %s.", name, probably(change),
            margin_text(pool, e, change, baseline));
    else
        SAY(text, "%s is %sfastest: %s, and %s.", name, probably(&winner->margin),
            margin_text(pool, e, &winner->margin, e->plan.runs[winner->runner_up].name),
            brief_margin_text(pool, change, baseline));
}

/*
 * Says how much slower or faster the tied runs can be at most, by their intervals. The bounds are
 * rounded outwards, so that the sentence stays true.
 */
static void say_limits(struct text *text, const struct diff *d, id_list ties)
{
    double slower = 0, faster = 0;
    VEC_EACH (run, ties) {
        struct interval pct = d->ranking.outcomes[*run].change.interval_pct;
        if (!is_known(pct.low))
            return;
        slower = fmax(slower, ceil(10 * pct.high) / 10);
        faster = fmax(faster, ceil(-10 * pct.low) / 10);
    }
    if (slower == 0 && faster == 0)
        return;
    say_about(text, d, ties, "<{run}> {is|are} no more than");
    if (slower > 0)
        SAY(text, "%.1f%% slower%s", slower, faster > 0 ? " or" : ".");
    if (faster > 0)
        SAY(text, "%.1f%% faster.", faster);
}

static void say_no_winner(struct text *text, const struct diff *d, size_t slower, size_t unclear)
{
    const struct evidence *e = d->evidence;
    const char *baseline = e->plan.runs[e->plan.baseline].name;
    id_list ties = runs_with(text->pool, d, VERDICT_TIE);
    if (slower || unclear)
        say_about(text, d, ties, "No build clearly beats {baseline}.");
    else if (ties.count > 1)
        say_about(text, d, ties, "No build clearly beats {baseline} in {measure}.");
    else if (ties.count)
        say_about(text, d, ties,
                  "{run} and {baseline} are too close to call: {change} in {measure}.");
    else
        SAY(text, "%s: %s %s %s.", baseline, total_text(text->pool, e, e->plan.baseline),
            metric_is_count(e->basis.cost) ? "in" : "of", e->basis.measure);
    if (slower > 1 && !unclear && !ties.count)
        SAY(text, "%s is fastest.", baseline);
    say_limits(text, d, ties);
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
    id_list_reverse(&slower);
    say_about(text, d, slower,
              slower.count > 1
                  ? "<{run} ({change})> are {probably}slower than {baseline} in {measure}."
                  : change_phrase);
    say_about(text, d, unclear,
              unclear.count > 1
                  ? "It is unclear how <{run}> compare with {baseline}."
                  : "It is unclear how {run} compares with {baseline}: {change} in {measure}, but "
                    "{doubt}.");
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

void say_failed(struct text *text, const struct diff *d)
{
    say_about(text, d, runs_with(text->pool, d, VERDICT_FAILED), "<{run}> failed.");
}

const char *summarise(struct pool *pool, const struct diff *d)
{
    struct text text = {.pool = pool};
    if (is_ranked(d->evidence))
        say_ranked(&text, d);
    else
        say_unranked(&text, d->evidence);
    say_failed(&text, d);
    id_list differing = {0};
    VEC_EACH (run, d->ranking.order)
        if (run_has_remark(&d->evidence->plan.runs[*run], "output_differs"))
            VEC_PUSH(pool, differing, *run);
    say_about(&text, d, differing, "The output of <{run}> differs.");
    return text_string(&text);
}
