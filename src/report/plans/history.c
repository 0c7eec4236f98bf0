/*
 * Makes a history's table, and its sentences: on the newest point, on any drift, and on the steps.
 */
#include "report/plans/overviews.h"

enum {
    MOST_STEPS = 4,
    MOST_NAMES = 4
};

/* Completes a sentence about a step with the functions that explain the step. */
static struct explanation explain_step(struct text *text, const struct step *step)
{
    struct explanation cause = explain_change(text->pool, &step->diff, STEP_AFTER, 1);
    if (cause.sentence)
        SAY(text, "%s", cause.sentence);
    return (struct explanation){
        .run = NO_INDEX, .sentence = text_string(text), .reasons = cause.reasons};
}

static struct explanation explain_steps(struct pool *pool, const struct history *history,
                                        const struct step_group *group)
{
    string_list changes = {0};
    VEC_EACH (step, group->steps) {
        const struct evidence *e = (*step)->diff.evidence;
        VEC_PUSH(pool, changes,
                 pool_printf(pool, "%s (%s)", e->plan.runs[STEP_AFTER].name,
                             signed_change_text(pool, e, step_change(*step))));
    }
    struct text text = {.pool = pool};
    SAY(&text, "At %s, %s became %s.", history->points.at[group->largest->point],
        text_list(pool, &changes, MOST_NAMES), verdict_names[step_verdict(group->largest)]);
    if (group->moved_alike)
        SAY(&text, "All moved alike, which points to the source or the machine.");
    return explain_step(&text, group->largest);
}

/* Says which series have changed gradually. Returns the one that has drifted most, or NULL. */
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

static const char *sparkline(struct pool *pool, const struct history_series *series)
{
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t top = COUNT_OF(blocks) - 1;
    const double low = series->sparkline_range.low, high = series->sparkline_range.high;
    struct text line = {.pool = pool};
    for (size_t i = 0; i < series->sparkline.count; i++) {
        double value = series->sparkline.values[i],
               height = high > low ? fmin((value - low) / (high - low), 1) : 0;
        text_append(&line, span_of(is_known(value) ? blocks[lround(height * (double)top)] : "·"));
    }
    return text_string(&line);
}

static void add_series(struct grid *grid, const comparison *c, const struct history_series *series)
{
    const struct evidence *e = c->diff.evidence;
    struct pool *pool = grid->pool;
    const char *overall = NULL, *change = NULL, *verdict = "gone";
    enum tone tone = TONE_QUIET;
    /* The change since the first point is only noise unless the series has a step or a drift. */
    if ((series->steps.count || series->drift) && is_known(series->overall_pct))
        overall = change_text(pool, series->overall_pct);
    if (series->newest != NO_INDEX) {
        const struct outcome *newest = &c->diff.ranking.outcomes[series->newest];
        change =
            is_compared(e, series->newest) ? signed_change_text(pool, e, &newest->change) : NULL;
        verdict = verdict_word(c, series->newest);
        tone = verdict_tone(newest);
    }
    const struct titled_cell cells[] = {
        {"Build", ROLE_NAME, TONE_PLAIN, series->name},
        {measure_title(pool, e), ROLE_WORD, TONE_PLAIN, sparkline(pool, series)},
        {"Since first", ROLE_NUMBER, TONE_PLAIN, overall},
        {"Noise", ROLE_NUMBER, TONE_QUIET, known_text(pool, "%.1f%%", series->noise_pct)},
        {"Before", ROLE_NUMBER, TONE_PLAIN, total_text(pool, e, series->level)},
        {"Newest", ROLE_NUMBER, TONE_PLAIN, total_text(pool, e, series->newest)},
        {"Change", ROLE_NUMBER, series->newest == NO_INDEX ? TONE_PLAIN : tone, change},
        {"Verdict", ROLE_WORD, tone, verdict}};
    grid_add_row(grid, cells, COUNT_OF(cells));
}

void history_overview(struct pool *pool, comparison *c)
{
    const struct diff *d = &c->diff;
    const struct history *history = d->history;
    step_group_list steps = group_steps(pool, history, c->shown.shows_all);
    size_t shown = c->shown.shows_all ? steps.count : at_most(steps.count, MOST_STEPS),
           points = history->points.count, changed = 0;
    struct text summary = {.pool = pool};
    VEC_EACH (newest, d->campaigns) {
        changed += newest->slower.count + newest->faster.count + newest->unclear.count;
        SAY(&summary, "%s against the points before it:", VEC_LAST(history->points));
        say_builds_changed(&summary, d, newest);
    }
    const struct history_series *drifted = say_drift(&summary, history);
    if (points == 1)
        SAY(&summary, "A history of one point shows no change.");
    else if (steps.count == 1)
        SAY(&summary, "The %zu points have one lasting change.", points);
    else if (steps.count)
        SAY(&summary, "The %zu points have %zu lasting changes%s.", points, steps.count,
            steps.count > shown ? "; --all tells the earlier ones" : "");
    else if (!drifted && !changed)
        SAY(&summary, "The %zu points show no lasting change.", points);
    c->sentences.summary = text_string(&summary);

    c->sentences.changes = explain_changes(pool, d, c->shown.shows_all);
    if (drifted && drifted->drift->diff.main_terms[STEP_AFTER].has_functions) {
        struct text text = {.pool = pool};
        SAY(&text, "Over the whole drift,");
        VEC_PUSH(pool, c->sentences.changes, explain_step(&text, drifted->drift));
    }
    for (size_t i = 0; i < shown; i++)
        VEC_PUSH(pool, c->sentences.changes, explain_steps(pool, history, &steps.at[i]));

    struct grid grid = {.pool = pool};
    VEC_EACH (series, history->series)
        add_series(&grid, c, series);
    replace_ranking(c, &grid,
                    pool_printf(pool, "A history of %s, up to %s", d->evidence->basis.measure,
                                VEC_LAST(history->points)));
    /*
     * The table of functions is about the newest point, so by default it is shown only if some
     * build has changed there, or may have.
     */
    c->overview.hides_functions = !changed;
    c->overview.hides_waterfalls = false;
    /*
     * A history's plan has artificial runs that merge several points, so the page's list of input
     * files must come from the runs as they were read.
     */
    c->overview.inputs = c->profiles->runs.at;
    c->overview.input_count = c->profiles->runs.count;
    c->overview.words = (struct page_words){
        VEC_LAST(history->points),
        "history",
        "Over time",
        pool_printf(pool, "The newest point by %s", grouping_names[d->table->grouping]),
        {"waterfalls", "Newest", "What explains the newest point"},
        "the level before it"};
}
