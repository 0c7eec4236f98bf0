/* A history in words: the newest point, and then the steps. */
#include "report/history/history.h"
#include "report/sentences/phrases.h"
#include "report/wording.h"

enum {
    MOST_STEPS_TOLD = 6
};

/* Steps at one point that go the same way. */
struct step_group {
    size_t point;
    const struct history_series *series; /* that of its largest step */
    const struct step *step;
    string_list changes; /* "gcc (+8.10%)" */
    double least_pct;
};

typedef VEC(struct step_group) event_list;

static int latest_first(const void *first, const void *second)
{
    const struct step_group *a = first, *b = second;
    int order = ORDER(b->point, a->point);
    return order ? order : ORDER(step_change(b->step)->delta, step_change(a->step)->delta);
}

static event_list list_events(struct pool *pool, const struct history *history)
{
    event_list events = {0};
    struct map by_point = {0};
    VEC_EACH (series, history->series) {
        VEC_EACH (step, series->steps) {
            const struct judgement *change = step_change(step);
            uint32_t at = *map_insert(
                pool, &by_point, key_pair((uint32_t)step->point, change->delta > 0), events.count);
            if (at >= events.count)
                VEC_PUSH(pool, events,
                         (struct step_group){.point = step->point,
                                             .series = series,
                                             .step = step,
                                             .least_pct = INFINITY});
            struct step_group *event = &events.at[at];
            if (fabs(change->delta_pct) > fabs(step_change(event->step)->delta_pct)) {
                event->series = series;
                event->step = step;
            }
            event->least_pct = fmin(event->least_pct, fabs(change->delta_pct));
            VEC_PUSH(pool, event->changes,
                     pool_printf(pool, "%s (%s)", series->name,
                                 signed_change_text(pool, step->diff.evidence, change)));
        }
    }
    VEC_SORT(events, latest_first);
    return events;
}

static struct explanation tell_event(struct pool *pool, const struct history *history,
                                     const struct step_group *event)
{
    const struct judgement *change = step_change(event->step);
    size_t present = 0;
    VEC_EACH (series, history->series)
        present += is_known(series->totals[event->point]);
    struct text text = {.pool = pool};
    SAY(&text, "At %s, %s became %s.", history->points.at[event->point],
        text_list(pool, &event->changes, 4), change->delta > 0 ? "slower" : "faster");
    if (present > 1 && event->changes.count == present &&
        changes_are_alike(event->least_pct, fabs(change->delta_pct)))
        SAY(&text, "All moved alike, which points to the source or the machine.");
    struct explanation cause = explain_change(pool, &event->step->diff, STEP_AFTER);
    if (cause.sentence)
        SAY(&text, "%s", cause.sentence);
    return (struct explanation){
        .run = event->series->newest, .sentence = text_string(&text), .reasons = cause.reasons};
}

static const char *summarise_history(struct pool *pool, const struct history *history,
                                     const struct diff *d, const event_list *events)
{
    struct text text = {.pool = pool};
    size_t points = history->points.count;
    if (d->campaigns.count) {
        SAY(&text, "%s against the level before it:", VEC_LAST(history->points));
        say_builds_changed(&text, d, &d->campaigns.at[0]);
    }
    if (points == 1)
        SAY(&text, "A history of one point shows no change.");
    else if (!events->count)
        SAY(&text, "The %zu points have no step in %s.", points, d->evidence->basis.measure);
    else if (events->count == 1)
        SAY(&text, "The %zu points have one step, at %s.", points,
            history->points.at[events->at[0].point]);
    else
        SAY(&text, "The %zu points have %zu steps, the last at %s.", points, events->count,
            history->points.at[events->at[0].point]);
    return text_string(&text);
}

static void note_history(struct notes *notes, const struct history *history, const struct diff *d,
                         size_t untold)
{
    string_list short_ones = {0};
    bool any_judged = false;
    VEC_EACH (series, history->series) {
        if (series->newest == NO_INDEX || !is_compared(d->evidence, series->newest))
            continue;
        any_judged |= d->ranking.outcomes[series->newest].change.rule == RULE_HISTORY;
        if (d->ranking.outcomes[series->newest].change.rule != RULE_HISTORY)
            VEC_PUSH(notes->pool, short_ones, series->name);
    }
    if (untold)
        NOTE(notes, "%zu earlier step%s left out: see --all.", untold,
             untold > 1 ? "s are" : " is");
    if (any_judged)
        NOTE(notes, "The newest point is judged by the noise of its series. It may be a stray: it "
                    "counts as a step only once it lasts.");
    if (short_ones.count)
        NOTE(notes,
             "%s %s too few points to show %s noise, so changes under %g%% are too close to call.",
             text_list(notes->pool, &short_ones, 3), short_ones.count > 1 ? "have" : "has",
             short_ones.count > 1 ? "their" : "its", d->ranking.threshold);
}

struct story history_story(struct pool *pool, const struct history *history, const struct diff *d,
                           bool tells_all)
{
    event_list events = list_events(pool, history);
    size_t told = tells_all || events.count <= MOST_STEPS_TOLD ? events.count : MOST_STEPS_TOLD;
    explanation_list changes = explain_changes(pool, d);
    for (size_t i = 0; i < told; i++) {
        struct explanation step = tell_event(pool, history, &events.at[i]);
        VEC_PUSH(pool, changes, step);
    }
    /* A level's "repeats" are earlier points, so the notes on repeats do not apply. */
    struct diff of_points = *d;
    of_points.notes = (finding_list){0};
    VEC_EACH (found, d->notes)
        if (!span_in(span_of(found->kind), "outlier repeats_vary few_repeats measured_once"))
            VEC_PUSH(pool, of_points.notes, *found);
    struct notes notes = {pool, word_findings(pool, &of_points, &changes)};
    note_history(&notes, history, d, events.count - told);
    return story_from(pool, summarise_history(pool, history, d, &events), changes, notes.list);
}
