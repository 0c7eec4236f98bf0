/* A scaling study in words, and its table. */
#include "report/fit/labels.h"
#include "report/plans/views.h"
#include "report/wording.h"

enum {
    MOST_ROWS = 12,
    MOST_VALUE_COLUMNS = 7,
    MOST_CURVES_EXPLAINED = 2
};

/* Returns a text such as "3.1 times as fast as at threads=1, an efficiency of 39%". */
static const char *speedup_text(struct pool *pool, const struct diff *d,
                                const struct scaling_point *point)
{
    const struct judgement *change = &d->ranking.outcomes[point->run].change;
    const char *base = title_in_plan(d, baseline_of(d->evidence, point->run));
    if (change->verdict == VERDICT_TIE)
        return pool_printf(pool, "not clearly faster than at %s", base);
    if (!is_known(point->speedup))
        return pool_printf(pool, "too fast to compare with %s", base);
    const char *doubt = change->verdict == VERDICT_UNCLEAR ? "perhaps " : probably(change);
    if (point->speedup < 1)
        return pool_printf(pool, "%sslower than at %s, with %s", doubt, base,
                           margin_text(pool, d->evidence, change, NULL));
    return pool_printf(pool, "%s%.*f times as fast as at %s, an efficiency of %.0f%%", doubt,
                       point->speedup < 2 ? 2 : 1, point->speedup, base, point->efficiency_pct);
}

static void say_curve(struct text *text, const struct diff *d, const struct curve *curve)
{
    const struct scaling_point *last = curve->last, *peak = curve->fastest;
    const char *name = d->scaling.curves.count > 1 && curve->title ? curve->title : "the program";
    if (!is_compared(d->evidence, last->run)) {
        SAY(text, "There is no result for %s above %s.", name, title_in_plan(d, last->run));
        return;
    }
    bool has_peak = peak && curve->has_peaked && is_compared(d->evidence, peak->run);
    const struct scaling_point *told = has_peak ? peak : last;
    SAY(text, "At %s, %s is %s.", title_in_plan(d, told->run), name,
        speedup_text(text->pool, d, told));
    if (has_peak)
        SAY(text, "By %s it is slower again.", title_in_plan(d, last->run));
}

static const char *summarise_scaling(struct pool *pool, const struct diff *d)
{
    struct text text = {.pool = pool};
    const struct curve *leader = &d->scaling.curves.at[0];
    if (d->scaling.curves.count > 1 && leader[1].fastest && leader->title && leader[1].title) {
        const char *best =
            amount_text(pool, d->evidence, d->evidence->totals[leader->fastest->run].value, PLAIN);
        if (d->scaling.has_clear_leader)
            SAY(&text, "%s reaches the lowest %s, %s.", leader->title, d->evidence->basis.measure,
                best);
        else
            SAY(&text, "%s and %s are too close to call for the lowest %s, about %s.",
                leader->title, leader[1].title, d->evidence->basis.measure, best);
    }
    /* The fastest build may have one point only, and so nothing to tell of scaling. */
    const struct curve *told = leader;
    VEC_EACH (curve, d->scaling.curves)
        if (!is_compared(d->evidence, told->last->run) && curve->last &&
            is_compared(d->evidence, curve->last->run))
            told = curve;
    say_curve(&text, d, told);
    say_failed(&text, d);
    return text_string(&text);
}

static const char *limit_text(struct pool *pool, const struct diff *d, const finding *limit)
{
    const char *lost = seconds_text(pool, finding_number(limit, "lost_s"));
    if (finding_is(limit, "waiting"))
        return pool_printf(
            pool, "%s in waiting: for other threads, for input and output, or for a free core.",
            lost);
    const char *source = finding_text(limit, "source"),
               *function = brief_label(pool, d->functions, finding_text(limit, "function")),
               *where = pool_printf(pool, "%s in %s%s%s%s", lost, function, source ? " (" : "",
                                    source ? source : "", source ? ")" : ""),
               *busiest = seconds_text(pool, finding_number(limit, "max_time_s")),
               *work = seconds_text(pool, finding_number(limit, "work_s"));
    if (finding_is(limit, "serial"))
        return pool_printf(pool, "%s, which is serial: it still takes %s.", where, busiest);
    if (finding_is(limit, "uneven"))
        return pool_printf(pool, "%s, which is uneven: one thread does %s of its %s of work.",
                           where, busiest, work);
    return pool_printf(pool, "%s, whose work grows from %s to %s, summed over the threads.", where,
                       seconds_text(pool, finding_number(limit, "baseline_work_s")), work);
}

static void explain_curve(struct pool *pool, const struct diff *d, const struct curve *curve,
                          explanation_list *explanations)
{
    struct explanation explanation = {0};
    VEC_EACH (limit, d->causes) {
        if (!curve->last || limit->run != curve->last->run)
            continue;
        explanation.run = limit->run;
        explanation.sentence =
            pool_printf(pool, "At %s, %s takes %s longer than perfect scaling would. It loses:",
                        title_in_plan(d, limit->run),
                        d->scaling.curves.count > 1 && curve->title ? curve->title : "it",
                        seconds_text(pool, finding_number(limit, "all_lost_s")));
        VEC_PUSH(pool, explanation.reasons, limit_text(pool, d, limit));
    }
    if (explanation.sentence)
        VEC_PUSH(pool, *explanations, explanation);
}

static void add_number(struct grid *grid, const char *format, double value, enum tone tone)
{
    grid_add(grid, is_known(value) ? pool_printf(grid->pool, format, value) : NULL, tone);
}

static void add_interval(struct grid *grid, const char *format, struct interval interval)
{
    grid_add(grid,
             is_known(interval.low + interval.high)
                 ? pool_printf(grid->pool, format, interval.low, interval.high)
                 : NULL,
             TONE_QUIET);
}

static void add_total(struct grid *grid, const struct evidence *e,
                      const struct scaling_point *point)
{
    if (!point || e->plan.entries[point->run].failed)
        grid_add(grid, "failed", TONE_BAD);
    else
        grid_add(grid, amount_text(grid->pool, e, e->totals[point->run].value, PLAIN), TONE_PLAIN);
}

/* A long curve shows evenly spaced points, with its first, its last and its fastest. */
static bool is_shown(const struct curve *curve, const struct scaling_point *point)
{
    size_t index = (size_t)(point - curve->points.at), steps = curve->points.count - 1;
    return !index || point == curve->fastest ||
           index * (MOST_ROWS - 1) / steps != (index - 1) * (MOST_ROWS - 1) / steps;
}

static struct grid grid_of_points(struct pool *pool, const struct diff *d, bool shows_all)
{
    const struct evidence *e = d->evidence;
    struct grid grid = {.pool = pool};
    grid_column(&grid, "Build", ROLE_NAME);
    grid_column(&grid, e->plan.scale, ROLE_NUMBER);
    grid_column(&grid, measure_title(pool, e), ROLE_NUMBER);
    grid_column(&grid, "Speed-up", ROLE_NUMBER);
    grid_column(&grid, "95% interval", ROLE_NUMBER);
    grid_column(&grid, "Efficiency", ROLE_NUMBER);
    grid_column(&grid, "95% interval", ROLE_NUMBER);
    VEC_EACH (curve, d->scaling.curves) {
        VEC_EACH (point, curve->points) {
            if (!shows_all && !is_shown(curve, point)) {
                grid.footnote = "--all shows every point.";
                continue;
            }
            bool is_named = d->scaling.curves.count > 1 && point == curve->points.at;
            grid_add(&grid, is_named ? curve->title : NULL, TONE_PLAIN);
            add_number(&grid, "%.15g", point->value, TONE_PLAIN);
            add_total(&grid, e, point);
            add_number(&grid, "%.2f", point->speedup,
                       point == curve->fastest ? TONE_STRONG : TONE_PLAIN);
            add_interval(&grid, "%.2f to %.2f", point->speedup_interval);
            add_number(&grid, "%.0f%%", point->efficiency_pct, TONE_PLAIN);
            add_interval(&grid, "%.0f%% to %.0f%%", point->efficiency_interval_pct);
        }
    }
    return grid_finish(&grid);
}

static const struct scaling_point *point_at(const struct curve *curve, double value)
{
    VEC_EACH (point, curve->points)
        if (point->value == value)
            return point;
    return NULL;
}

/*
 * Makes the compact table of a large study: a row for each build, and a column for each of the
 * fastest build's values.
 */
static struct grid grid_of_curves(struct pool *pool, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    const struct curve *leader = &d->scaling.curves.at[0];
    size_t steps = leader->points.count - 1, columns = at_most(steps, MOST_VALUE_COLUMNS);
    double values[MOST_VALUE_COLUMNS];
    struct grid grid = {.pool = pool};
    grid_column(&grid, "Build", ROLE_NAME);
    grid_column(&grid, "Lowest", ROLE_NUMBER);
    grid_column(&grid, pool_printf(pool, "At %s", e->plan.scale), ROLE_NUMBER);
    for (size_t i = 0; i < columns; i++) {
        values[i] = leader->points.at[(i + 1) * steps / columns].value;
        grid_column(&grid, pool_printf(pool, "%s%.15g", i ? "" : "Speed-up at ", values[i]),
                    ROLE_NUMBER);
    }
    grid_column(&grid, "Efficiency", ROLE_NUMBER);
    for (const struct curve *curve = leader;
         curve < leader + d->scaling.curves.count && curve < leader + MOST_ROWS; curve++) {
        grid_add(&grid, curve->title, TONE_PLAIN);
        add_total(&grid, e, curve->fastest);
        add_number(&grid, "%.15g", curve->fastest ? curve->fastest->value : ABSENT, TONE_QUIET);
        for (size_t i = 0; i < columns; i++) {
            const struct scaling_point *point = point_at(curve, values[i]);
            add_number(&grid, "%.2f", point ? point->speedup : ABSENT, TONE_PLAIN);
        }
        grid_add(&grid,
                 curve->last && is_known(curve->last->efficiency_pct)
                     ? pool_printf(pool, "%.0f%% at %.15g", curve->last->efficiency_pct,
                                   curve->last->value)
                     : NULL,
                 TONE_PLAIN);
    }
    grid.footnote = d->scaling.curves.count > MOST_ROWS
                        ? pool_printf(pool, "--all shows every point, and %zu slower builds.",
                                      d->scaling.curves.count - MOST_ROWS)
                        : "--all shows every point.";
    return grid_finish(&grid);
}

bool view_scaling(struct pool *pool, const comparison *c, struct view *view)
{
    const struct diff *d = &c->diff;
    const struct evidence *e = d->evidence;
    if (!d->scaling.curves.count)
        return false;
    bool is_long = d->scaling.curves.count > 1 && e->plan.count > MOST_ROWS;
    *view = (struct view){
        .subject = pool_printf(pool, "How %s scales with %s", e->basis.measure, e->plan.scale),
        .summary = summarise_scaling(pool, d),
        .table = is_long && !c->shown.shows_all ? grid_of_curves(pool, d)
                                                : grid_of_points(pool, d, c->shown.shows_all),
        .hides_functions = true,
        .has_fixed_baselines = true};
    VEC_EACH (curve, d->scaling.curves)
        if (view->changes.count < MOST_CURVES_EXPLAINED || c->shown.shows_all)
            explain_curve(pool, d, curve, &view->changes);
    return true;
}
