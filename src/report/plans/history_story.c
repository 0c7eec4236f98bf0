/* A history in words: the newest point, any drift, and then the steps. */
#include "report/plans/views.h"
#include "report/wording.h"

enum {
    MOST_STEPS_TOLD = 4,
    MOST_NAMES = 4
};

/* The steps of all series at one point that go the same way. */
struct event {
    size_t point;
    const struct step *largest;
    string_list changes; /* Each reads like "gcc (+8.10%)". */
    double least_pct;
};

typedef VEC(struct event) event_list;

static int latest_first(const void *first, const void *second)
{
    const struct event *a = first, *b = second;
    int order = ORDER(b->point, a->point);
    return order ? order : ORDER(step_change(b->largest)->delta, step_change(a->largest)->delta);
}

/* The steps of a drift are arbitrary, so they are told only on request. */
static event_list list_events(struct pool *pool, const struct history *history, bool tells_all)
{
    event_list events = {0};
    struct map by_point = {0};
    VEC_EACH (series, history->series) {
        for (size_t i = 0; i < series->steps.count && (tells_all || !series->drift); i++) {
            const struct step *step = &series->steps.at[i];
            const struct judgement *change = step_change(step);
            uint32_t at = *map_insert(
                pool, &by_point, key_pair((uint32_t)step->point, change->delta > 0), events.count);
            if (at >= events.count)
                VEC_PUSH(pool, events, (struct event){step->point, step, .least_pct = INFINITY});
            struct event *event = &events.at[at];
            if (fabs(change->delta_pct) > fabs(step_change(event->largest)->delta_pct))
                event->largest = step;
            event->least_pct = fmin(event->least_pct, fabs(change->delta_pct));
            VEC_PUSH(pool, event->changes,
                     pool_printf(pool, "%s (%s)", series->name,
                                 signed_change_text(pool, step->diff.evidence, change)));
        }
    }
    VEC_SORT(events, latest_first);
    return events;
}

/* Adds where the step lies. It belongs to none of the newest point's runs. */
static struct explanation explain_step(struct text *text, const struct step *step)
{
    struct explanation cause = explain_change(text->pool, &step->diff, STEP_AFTER);
    if (cause.sentence)
        SAY(text, "%s", cause.sentence);
    return (struct explanation){
        .run = NO_INDEX, .sentence = text_string(text), .reasons = cause.reasons};
}

static struct explanation tell_event(struct pool *pool, const struct history *history,
                                     const struct event *event)
{
    const struct judgement *change = step_change(event->largest);
    size_t present = 0;
    VEC_EACH (series, history->series)
        present += is_known(series->totals[event->point]);
    struct text text = {.pool = pool};
    SAY(&text, "At %s, %s became %s.", history->points.at[event->point],
        text_list(pool, &event->changes, MOST_NAMES), change->delta > 0 ? "slower" : "faster");
    if (present > 1 && event->changes.count == present &&
        changes_are_alike(event->least_pct, fabs(change->delta_pct)))
        SAY(&text, "All moved alike, which points to the source or the machine.");
    return explain_step(&text, event->largest);
}

/* Returns the series that has drifted most, or NULL. */
static const struct history_series *say_drift(struct text *text, const struct history *history)
{
    const struct history_series *most = NULL;
    string_list names = {0};
    VEC_EACH (series, history->series) {
        if (!series->drift || !is_known(series->overall_pct))
            continue;
        if (!most || fabs(series->overall_pct) > fabs(most->overall_pct))
            most = series;
        VEC_PUSH(text->pool, names,
                 pool_printf(text->pool, "%s (%s)", series->name,
                             change_text(text->pool, series->overall_pct)));
    }
    if (names.count > 1)
        SAY(text, "Since their first points, %s have drifted, a little at a time.",
            text_list(text->pool, &names, MOST_NAMES));
    else if (most)
        SAY(text, "Since the first point, %s, %s has drifted by %s, a little at a time.",
            history->points.at[most->first_point], most->name,
            change_text(text->pool, most->overall_pct));
    return most;
}

bool view_history(struct pool *pool, const comparison *c, struct view *view)
{
    const struct history *history = c->history;
    const struct diff *d = &c->diff;
    if (!history)
        return false;
    event_list events = list_events(pool, history, c->shown.shows_all);
    size_t told = c->shown.shows_all ? events.count : at_most(events.count, MOST_STEPS_TOLD);
    struct text summary = {.pool = pool};
    size_t changed = 0;
    VEC_EACH (newest, d->campaigns) {
        changed += newest->slower.count + newest->faster.count + newest->unclear.count;
        SAY(&summary, "%s against the points before it:", VEC_LAST(history->points));
        say_builds_changed(&summary, d, newest);
    }
    const struct history_series *drifted = say_drift(&summary, history);
    if (history->points.count == 1)
        SAY(&summary, "A history of one point shows no change.");
    else if (events.count == 1)
        SAY(&summary, "The %zu points have one lasting change.", history->points.count);
    else if (events.count > told)
        SAY(&summary, "The %zu points have %zu lasting changes; --all tells the earlier ones.",
            history->points.count, events.count);
    else if (events.count)
        SAY(&summary, "The %zu points have %zu lasting changes.", history->points.count,
            events.count);
    else if (!drifted && !changed)
        SAY(&summary, "The %zu points show no lasting change.", history->points.count);

    *view =
        (struct view){.subject = pool_printf(pool, "A history of %s, up to %s",
                                             d->evidence->basis.measure, VEC_LAST(history->points)),
                      .summary = text_string(&summary),
                      .changes = explain_largest_changes(pool, c),
                      .table = history_grid(pool, c),
                      /* The screen is for the steps, unless the newest point has changed. */
                      .hides_functions = !changed,
                      .has_fixed_baselines = true};

    if (drifted && drifted->drift->diff.main_terms[STEP_AFTER].has_functions) {
        struct text text = {.pool = pool};
        SAY(&text, "Over the whole drift,");
        VEC_PUSH(pool, view->changes, explain_step(&text, drifted->drift));
    }
    for (size_t i = 0; i < told; i++)
        VEC_PUSH(pool, view->changes, tell_event(pool, history, &events.at[i]));
    return true;
}
