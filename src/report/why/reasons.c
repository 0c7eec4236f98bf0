#include "report/why/reasons.h"

#include "compare/spot_rows.h"
#include "report/fit/labels.h"
#include "report/why/loop_code.h"
#include "report/wording.h"

/* A function's change is large from these parts of the baseline's total and of the run's change. */
static const double least_of_total = 0.02, least_of_change = 0.1;
/* A spot holds a change if it has this part of it. Far more shows that cost moved between spots. */
static const double least_held = 0.5, most_held = 2;

/* One function's change in one run. */
struct subject {
    const struct diff *d;
    size_t run, baseline;
    const struct row *function, *spot;
    struct change of_function, of_spot;
    struct spot_view before, after;
};

static bool is_large(const struct evidence *e, struct mover mover, size_t run)
{
    struct change change = row_change(e, mover.row, run, e->basis.cost);
    double size = fabs(mover.delta);
    if (mover.row->tests && is_known(mover.row->tests[run].p_value) && !change.significant &&
        size < 0.5 * fabs(total_delta(e, run)))
        return false;
    return size >= least_of_total * e->totals[baseline_of(e, run)].value &&
           size >= least_of_change * fabs(total_delta(e, run)) &&
           size > row_noise(e, or_zero(change.value), or_zero(change.baseline), run);
}

/* Finds the loop, the line or the rest of the function that holds its change. */
static bool find_spot(struct pool *pool, struct subject *subject)
{
    const struct evidence *e = subject->d->evidence;
    const struct table *spots = subject->d->spots;
    /* A run that lacks the function has no line of it to show, which is no gap in its data. */
    bool by_line = spots->grouping == GROUP_LINE;
    bool before_has_spots = by_line && subject->of_function.presence == PRESENT_NEW;
    bool after_has_spots = by_line && subject->of_function.presence == PRESENT_GONE;
    double held = 0;
    row_list rows = spot_rows_of(pool, spots, subject->function->about);
    VEC_EACH (row, rows) {
        struct change change = row_change(e, *row, subject->run, e->basis.cost);
        before_has_spots |= (*row)->is_spot && is_known(change.baseline);
        after_has_spots |= (*row)->is_spot && is_known(change.value);
        if (change.delta / subject->of_function.delta > held) {
            held = change.delta / subject->of_function.delta;
            subject->spot = *row;
            subject->of_spot = change;
        }
    }
    if (!subject->spot || !before_has_spots || !after_has_spots || held < least_held ||
        held > most_held)
        return false;
    subject->before = spot_view(e, spots, cell_at(e, subject->spot, subject->baseline));
    subject->after = spot_view(e, spots, cell_at(e, subject->spot, subject->run));
    /* The slowest threads of the loops differ, so what they leave is no time of the rest. */
    return subject->spot->is_spot || (!by_line && e->basis.cost != METRIC_MAX_TIME);
}

static const char *lines_text(struct pool *pool, struct source_range range, bool with_file)
{
    const char *lines = range.last > range.first
                            ? pool_printf(pool, "%u-%u", range.first, range.last)
                            : pool_printf(pool, "%u", range.first);
    return with_file ? pool_printf(pool, "%.*s:%s", SPAN_BRIEF(range.file), lines) : lines;
}

/* "a.c:12-15", or both places if they do not overlap, so that a wrong match can be seen. */
static const char *location_text(struct pool *pool, struct source_range old,
                                 struct source_range now)
{
    bool has_old = old.first, has_now = now.first;
    if (!has_old || !has_now)
        return has_old || has_now ? lines_text(pool, has_old ? old : now, true) : NULL;
    if (source_ranges_overlap(old, now)) {
        now.first = old.first < now.first ? old.first : now.first;
        now.last = old.last > now.last ? old.last : now.last;
        return lines_text(pool, now, true);
    }
    return pool_printf(pool, "%s (now %s)", lines_text(pool, old, true),
                       lines_text(pool, now, !span_equal(old.file, now.file)));
}

static void say_function(struct text *text, const struct subject *subject)
{
    const struct evidence *e = subject->d->evidence;
    double delta = subject->of_function.delta;
    const char *name = brief_label(text->pool, subject->d->functions, subject->function->label);
    const char *amount = amount_text(text->pool, e, fabs(delta), PLAIN);
    text_printf(text, "%s %s %s %s%s: ", name,
                metrics[e->basis.cost].unit == UNIT_SECONDS ? "takes" : "costs", amount,
                delta > 0 ? "more" : "less",
                e->basis.cost == METRIC_MAX_TIME ? " on its slowest thread" : "");
}

static void say_spot(struct text *text, const struct subject *subject)
{
    struct pool *pool = text->pool;
    const struct evidence *e = subject->d->evidence;
    struct change change = subject->of_spot;
    const char *location = location_text(pool, subject->before.source, subject->after.source);
    bool is_loop = subject->spot->is_spot && subject->d->spots->grouping == GROUP_LOOP;
    if (!subject->spot->is_spot)
        text_printf(text, "the code outside its innermost loops");
    else if (is_loop)
        text_printf(text, "its %s%s", location ? "loop at " : "loop", location ? location : "");
    else
        text_printf(text, "%s", location ? location : "one line");
    if (is_loop && change.presence != PRESENT_IN_BOTH)
        text_printf(text, " (%s) has no match in %s.",
                    amount_text(pool, e, fabs(change.delta), PLAIN),
                    e->plan.runs[change.delta > 0 ? subject->baseline : subject->run].name);
    else
        text_printf(text, " %s from %s to %s.", change.delta > 0 ? "rose" : "fell",
                    amount_text(pool, e, or_zero(change.baseline), PLAIN),
                    amount_text(pool, e, or_zero(change.value), PLAIN));
}

/* Over real repeats, a loop's time varied by up to 14%, and by 25% if it had under 5% of the run.
 */
static bool is_clear(const struct subject *subject)
{
    const double large_share_pct = 5, noise_pct = 20, small_loop_noise_pct = 30;
    struct change change = subject->of_spot;
    return change.significant ||
           percent(fabs(change.delta), fmin(change.value, change.baseline)) >=
               (subject->spot->share >= large_share_pct ? noise_pct : small_loop_noise_pct) ||
           fmin(change.value, change.baseline) <= 0;
}

/* One stray sample adds a thread to a function's count, so a small difference means nothing. */
static bool threads_differ(struct change threads, const struct run *run, const struct run *baseline)
{
    const double clear_factor = 3;
    return fabs(threads.delta) > 0 &&
           (fabs(run_figure(run, FIGURE_THREADS) - run_figure(baseline, FIGURE_THREADS)) > 0 ||
            fmax(threads.value, threads.baseline) >=
                clear_factor * fmin(threads.value, threads.baseline));
}

static void say_code(struct text *text, const struct subject *subject)
{
    const struct evidence *e = subject->d->evidence;
    const struct run *run = &e->plan.runs[subject->run], *base = &e->plan.runs[subject->baseline];
    struct change threads = row_change(e, subject->function, subject->run, METRIC_THREADS);
    const char *processor = run_fact(run, FACT_PROCESSOR), *other = run_fact(base, FACT_PROCESSOR);
    struct loop_change change = {.before = subject->before.loop,
                                 .after = subject->after.loop,
                                 .speedup = subject->of_spot.baseline / subject->of_spot.value,
                                 .is_clear = is_clear(subject),
                                 .same_processor =
                                     !processor || !other || !strcmp(processor, other),
                                 .same_threads = !threads_differ(threads, run, base)};
    bool is_alike = describe_loop_code(text, &change);
    if (change.is_clear && !change.same_threads && threads.delta * subject->of_spot.delta < 0)
        text_printf(text, " It runs on %.0f thread%s, against %.0f.", threads.value,
                    threads.value == 1 ? "" : "s", threads.baseline);
    if (!change.is_clear && !is_alike && run->repeats.count == 1 && base->repeats.count == 1)
        text_printf(text, " At %.0f%%, the change is close to the noise of a single run.",
                    fabs(change_pct(subject->of_spot)));
}

static void say_flags_score(struct text *text, const struct evidence *e, size_t run)
{
    const double least_points = 25;
    double before = run_figure(&e->plan.runs[baseline_of(e, run)], FIGURE_FLAGS_SCORE),
           after = run_figure(&e->plan.runs[run], FIGURE_FLAGS_SCORE);
    if ((total_delta(e, run) < 0 ? after - before : before - after) >= least_points)
        text_printf(text, " The compilation score %s from %g%% to %g%%.",
                    after > before ? "rose" : "fell", round_places(before, 1),
                    round_places(after, 1));
}

static int largest_first(const void *a, const void *b)
{
    return ORDER(fabs(((const struct mover *)b)->delta), fabs(((const struct mover *)a)->delta));
}

string_list reasons_for_change(struct pool *pool, const struct diff *d, size_t run, size_t most)
{
    const struct evidence *e = d->evidence;
    const struct movers *both = &d->functions->movers[run];
    struct mover movers[] = {both->gains[0], both->gains[1], both->losses[0], both->losses[1]};
    qsort(movers, COUNT_OF(movers), sizeof *movers, largest_first);
    string_list reasons = {0};
    for (size_t i = 0; d->spots && i < COUNT_OF(movers) && reasons.count < most; i++) {
        if (!movers[i].row || !is_large(e, movers[i], run))
            continue;
        struct subject subject = {.d = d,
                                  .run = run,
                                  .baseline = baseline_of(e, run),
                                  .function = movers[i].row,
                                  .of_function = row_change(e, movers[i].row, run, e->basis.cost)};
        if (!find_spot(pool, &subject))
            continue;
        struct text text = {.pool = pool};
        say_function(&text, &subject);
        say_spot(&text, &subject);
        if (subject.before.loop && subject.after.loop)
            say_code(&text, &subject);
        if (!reasons.count && movers[i].delta * total_delta(e, run) > 0 &&
            (e->plan.count == 2 || run == d->ranking.order.at[0]))
            say_flags_score(&text, e, run);
        VEC_PUSH(pool, reasons, text_string(&text));
    }
    return reasons;
}

const char *remaining_gain(struct pool *pool, const struct diff *d, size_t run)
{
    const double least_share = 0.05, least_speedup = 1.2;
    const struct evidence *e = d->evidence;
    if (!d->spots || d->spots->grouping != GROUP_LOOP)
        return NULL;
    struct cell hottest = {0};
    double cost = least_share * e->totals[run].value;
    VEC_EACH (row, d->spots->hot) {
        struct cell cell = cell_at(e, *row, run);
        if ((*row)->is_spot && cell_value(cell, e->basis.cost) > cost) {
            cost = cell_value(cell, e->basis.cost);
            hottest = cell;
        }
    }
    struct spot_view view = spot_view(e, d->spots, hottest);
    if (!view.loop || !(view.loop->features[LOOP_SPEEDUP_IF_VECTORIZED] >= least_speedup))
        return NULL;
    const char *location = location_text(pool, NO_RANGE, view.source);
    return pool_printf(
        pool,
        "Fully vectorised, the hottest loop of %s (%s%s%s) could be up to %s times as "
        "fast, by MAQAO's estimate.",
        e->plan.runs[run].name, location ? location : "", location ? ", " : "",
        amount_text(pool, e, cost, PLAIN),
        factor_text(pool, view.loop->features[LOOP_SPEEDUP_IF_VECTORIZED]));
}
