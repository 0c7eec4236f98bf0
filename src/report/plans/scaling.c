/*
 * Makes the headline and the table for --scale, which shows each build's speed-up and efficiency.
 */
#include "report/plans/overviews.h"
#include "report/sentences/phrases.h"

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
    const struct scaling_point *cited = has_peak ? peak : last;
    SAY(text, "At %s, %s is %s.", title_in_plan(d, cited->run), name,
        speedup_text(text->pool, d, cited));
    if (has_peak)
        SAY(text, "By %s it is slower again.", title_in_plan(d, last->run));
}

static const char *summarise_scaling(struct pool *pool, const struct diff *d)
{
    struct text text = {.pool = pool};
    const struct curve *leader = &d->scaling.curves.at[0];
    if (d->scaling.curves.count > 1 && leader[1].fastest && leader->title && leader[1].title) {
        const char *best = total_text(pool, d->evidence, leader->fastest->run);
        if (d->scaling.has_clear_leader)
            SAY(&text, "%s reaches the lowest %s, %s.", leader->title, d->evidence->basis.measure,
                best);
        else
            SAY(&text, "%s and %s are too close to call for the lowest %s, about %s.",
                leader->title, leader[1].title, d->evidence->basis.measure, best);
    }
    /* The fastest build is cited, unless it was run at only one value and so shows no scaling. */
    const struct curve *cited = leader;
    VEC_EACH (curve, d->scaling.curves)
        if (!is_compared(d->evidence, cited->last->run) && curve->last &&
            is_compared(d->evidence, curve->last->run))
            cited = curve;
    say_curve(&text, d, cited);
    say_failed(&text, d);
    return text_string(&text);
}

static const struct phrase limits[] = {
    {"waiting",
     "{lost_s} in waiting: for other threads, for input and output, or for a free core."},
    {"serial",
     "{lost_s} in {function}[ ({source})], which is serial: it still takes {max_time_s}."},
    {"uneven", "{lost_s} in {function}[ ({source})], which is uneven: one thread does {max_time_s} "
               "of its {work_s} of work."},
    {"growing_work",
     "{lost_s} in {function}[ ({source})], whose work grows from {baseline_work_s} to "
     "{work_s}, summed over the threads."},
    {0}};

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
        struct subject subject = subject_of_finding(pool, d, limit);
        VEC_PUSH(pool, explanation.reasons, fill_from_table(limits, limit->kind, &subject, 1));
    }
    if (explanation.sentence)
        VEC_PUSH(pool, *explanations, explanation);
}

/* Prints two numbers with a format such as "%.2f to %.2f", or returns NULL if either is NaN. */
static const char *pair_text(struct pool *pool, const char *format, double first, double second)
{
    return is_known(first + second) ? pool_printf(pool, format, first, second) : NULL;
}

static struct titled_cell total_cell(struct pool *pool, const struct evidence *e, const char *title,
                                     const struct scaling_point *point)
{
    if (!point || e->plan.entries[point->run].failed)
        return (struct titled_cell){title, ROLE_NUMBER, TONE_BAD, "failed"};
    return (struct titled_cell){title, ROLE_NUMBER, TONE_PLAIN, total_text(pool, e, point->run)};
}

/* A long curve shows evenly spaced points, with its first, its last and its fastest. */
static bool is_shown(const struct curve *curve, const struct scaling_point *point)
{
    size_t index = (size_t)(point - curve->points.at), steps = curve->points.count - 1;
    return !index || point == curve->fastest ||
           index * (MOST_ROWS - 1) / steps != (index - 1) * (MOST_ROWS - 1) / steps;
}

static void add_points(struct grid *grid, const comparison *c, const struct curve *curve)
{
    const struct evidence *e = c->diff.evidence;
    struct pool *pool = grid->pool;
    VEC_EACH (point, curve->points) {
        if (!c->shown.shows_all && !is_shown(curve, point)) {
            grid->footnote = "--all shows every point.";
            continue;
        }
        bool is_named = c->diff.scaling.curves.count > 1 && point == curve->points.at;
        struct interval speedup = point->speedup_interval, pct = point->efficiency_interval_pct;
        const struct titled_cell cells[] = {
            {"Build", ROLE_NAME, TONE_PLAIN, is_named ? curve->title : NULL},
            {e->plan.scale, ROLE_NUMBER, TONE_PLAIN, known_text(pool, "%.15g", point->value)},
            total_cell(pool, e, measure_title(pool, e), point),
            {"Speed-up", ROLE_NUMBER, point == curve->fastest ? TONE_STRONG : TONE_PLAIN,
             known_text(pool, "%.2f", point->speedup)},
            {"95% interval", ROLE_NUMBER, TONE_QUIET,
             pair_text(pool, "%.2f to %.2f", speedup.low, speedup.high)},
            {"Efficiency", ROLE_NUMBER, TONE_PLAIN,
             known_text(pool, "%.0f%%", point->efficiency_pct)},
            {"95% interval", ROLE_NUMBER, TONE_QUIET,
             pair_text(pool, "%.0f%% to %.0f%%", pct.low, pct.high)}};
        grid_add_row(grid, cells, COUNT_OF(cells));
    }
}

static const char *speedup_at(struct pool *pool, const struct curve *curve, double value)
{
    VEC_EACH (point, curve->points)
        if (point->value == value)
            return known_text(pool, "%.2f", point->speedup);
    return NULL;
}

/*
 * Adds a build's whole curve as one row, for a study too large to have a row for each run. The
 * columns are speed-ups at a few of the values that the fastest build was run with.
 */
static void add_curve(struct grid *grid, const struct diff *d, const struct curve *curve)
{
    const struct evidence *e = d->evidence;
    struct pool *pool = grid->pool;
    const struct curve *leader = &d->scaling.curves.at[0];
    const struct scaling_point *fastest = curve->fastest, *last = curve->last;
    size_t steps = leader->points.count - 1, columns = at_most(steps, MOST_VALUE_COLUMNS),
           count = 3;
    struct titled_cell cells[MOST_VALUE_COLUMNS + 4] = {
        {"Build", ROLE_NAME, TONE_PLAIN, curve->title},
        total_cell(pool, e, "Lowest", fastest),
        {pool_printf(pool, "At %s", e->plan.scale), ROLE_NUMBER, TONE_QUIET,
         fastest ? known_text(pool, "%.15g", fastest->value) : NULL}};
    for (size_t i = 0; i < columns; i++) {
        double value = leader->points.at[(i + 1) * steps / columns].value;
        cells[count++] =
            (struct titled_cell){known_text(pool, i ? "%.15g" : "Speed-up at %.15g", value),
                                 ROLE_NUMBER, TONE_PLAIN, speedup_at(pool, curve, value)};
    }
    cells[count++] = (struct titled_cell){
        "Efficiency", ROLE_NUMBER, TONE_PLAIN,
        last ? pair_text(pool, "%.0f%% at %.15g", last->efficiency_pct, last->value) : NULL};
    grid_add_row(grid, cells, count);
}

void scaling_overview(struct pool *pool, comparison *c)
{
    const struct diff *d = &c->diff;
    const struct evidence *e = d->evidence;
    size_t curves = d->scaling.curves.count;
    bool is_compact = curves > 1 && e->plan.count > MOST_ROWS && !c->shown.shows_all;
    struct grid grid = {.pool = pool};
    VEC_EACH (curve, d->scaling.curves) {
        if (!is_compact)
            add_points(&grid, c, curve);
        else if (curve < d->scaling.curves.at + MOST_ROWS)
            add_curve(&grid, d, curve);
        if (c->sentences.changes.count < MOST_CURVES_EXPLAINED || c->shown.shows_all)
            explain_curve(pool, d, curve, &c->sentences.changes);
    }
    if (is_compact)
        grid.footnote = curves > MOST_ROWS
                            ? pool_printf(pool, "--all shows every point, and %zu slower builds.",
                                          curves - MOST_ROWS)
                            : "--all shows every point.";
    replace_ranking(c, &grid,
                    pool_printf(pool, "How %s scales with %s", e->basis.measure, e->plan.scale));
    c->sentences.summary = summarise_scaling(pool, d);
}
