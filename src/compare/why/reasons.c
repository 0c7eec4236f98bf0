/* Traces the largest changes of each run to a loop or a line. */
#include "compare/findings/findings.h"
#include "compare/why/causes.h"

enum {
    MOST_REASONS = 2,
    /* A longer loop is too vague a place, unless its code shows a cause. */
    LONGEST_PLAIN_LOOP = 30
};

/*
 * A function's change is worth tracing if it is at least these fractions of the baseline's total
 * and of the run's change.
 */
static const double least_of_total = 0.02, least_of_change = 0.1;
/* A loop or line holds a change if it has this part of it. Far more means that cost only moved. */
static const double least_held = 0.5, most_held = 2;

static bool is_large(const struct evidence *e, struct mover mover, size_t run)
{
    struct change change = row_change(e, mover.row, run, e->basis.cost);
    double size = fabs(mover.delta);
    bool failed_its_test =
        mover.row->tests && is_known(mover.row->tests[run].p_value) && !change.significant;
    if (failed_its_test && size < 0.5 * fabs(total_delta(e, run)))
        return false;
    return size >= least_of_total * e->totals[baseline_of(e, run)].value &&
           size >= least_of_change * fabs(total_delta(e, run)) &&
           (change.significant || exceeds_noise(e, change, run));
}

/* Whether the input tells the run's loops or lines at all. Only then is a missing one absent. */
static bool run_has_hotspots(const struct diff *d, const struct table *table, const row_list *rows,
                             const struct row *function, size_t run)
{
    const struct evidence *e = d->evidence;
    struct cell cell = cell_at(e, function, run);
    VEC_EACH (row, *rows)
        if ((*row)->is_hotspot && cell_at(e, *row, run).count)
            return true;
    return table == d->lines && !cell.count;
}

/* Compilers split a nest into loops differently, so time can move between its levels. */
static bool moved_within_nest(const struct evidence *e, const struct table *table,
                              const row_list *rows, const struct reason *reason)
{
    const double most_offset = 0.25;
    double offset = 0;
    VEC_EACH (row, *rows) {
        double part =
            row_change(e, *row, reason->run, e->basis.cost).delta / reason->of_hotspot.delta;
        size_t faster = reason_is_gain(reason) ? reason->run : baseline_of(e, reason->run);
        struct source_range own =
            reason_is_gain(reason) ? reason->after.source : reason->before.source;
        if (part < 0 && own.first &&
            source_ranges_overlap(hotspot_view(e, table, cell_at(e, *row, faster)).source, own))
            offset -= part;
    }
    return offset > most_offset;
}

/* Finds the row of the table that holds most of the function's change. */
static bool find_hotspot(struct pool *pool, const struct diff *d, const struct table *table,
                         struct reason *reason)
{
    const struct evidence *e = d->evidence;
    size_t run = reason->run, baseline = baseline_of(e, run);
    row_list rows = hotspot_rows_of(pool, table, reason->function->about);
    double held = 0;
    VEC_EACH (row, rows) {
        struct change change = row_change(e, *row, run, e->basis.cost);
        if (change.delta / reason->of_function.delta > held) {
            held = change.delta / reason->of_function.delta;
            reason->hotspot = *row;
            reason->of_hotspot = change;
        }
    }
    if (!reason->hotspot || held < least_held || held > most_held ||
        !hotspot_match_is_sure(e, table, reason->hotspot, run))
        return false;
    reason->before = hotspot_view(e, table, cell_at(e, reason->hotspot, baseline));
    reason->after = hotspot_view(e, table, cell_at(e, reason->hotspot, run));
    reason->place = table == d->lines ? IN_LINE : IN_LOOP;
    if (!reason->hotspot->is_hotspot)
        reason->place = OUTSIDE_LOOPS;
    if (reason->place == IN_LOOP && reason->of_hotspot.presence != PRESENT_IN_BOTH &&
        find_call_in_place_of_loop(pool, d, reason))
        return true;
    if (!run_has_hotspots(d, table, &rows, reason->function, run) ||
        !run_has_hotspots(d, table, &rows, reason->function, baseline))
        return false;
    /* The slowest threads of the loops differ, so what they leave is no time of the rest. */
    if (reason->place == OUTSIDE_LOOPS)
        return table == d->loops && e->basis.costs_add_up;
    if (reason->place == IN_LOOP && moved_within_nest(e, table, &rows, reason))
        return false;
    if (reason->before.loop && reason->after.loop)
        find_code_causes(pool, e, reason);
    return true;
}

/* A loop is a better place than a line, because samples land just after the slow instruction. */
static bool is_precise(const struct reason *reason)
{
    struct source_range lines = reason->after.source;
    return reason->causes.count || (reason->before.loop && reason->after.loop &&
                                    lines.last - lines.first < LONGEST_PLAIN_LOOP);
}

static bool trace(struct pool *pool, struct diff *d, struct reason *reason)
{
    struct reason by_line = *reason;
    if (find_vector_call(pool, d, reason) || find_inlined_call(pool, d, reason))
        return true;
    *reason = by_line;
    bool has_loop = d->loops && find_hotspot(pool, d, d->loops, reason);
    if (has_loop && is_precise(reason))
        return true;
    diff_add_lines(pool, d);
    if (!d->lines || !find_hotspot(pool, d, d->lines, &by_line))
        return has_loop;
    *reason = by_line;
    return true;
}

static void add_flags_score(struct pool *pool, const struct diff *d, struct reason *reason)
{
    const double least_points = 25;
    const struct evidence *e = d->evidence;
    size_t run = reason->run;
    double before = run_figure(&e->plan.runs[baseline_of(e, run)], FIGURE_FLAGS_SCORE),
           after = run_figure(&e->plan.runs[run], FIGURE_FLAGS_SCORE);
    if (reason->of_function.delta * total_delta(e, run) > 0 &&
        (e->plan.count == 2 || run == d->ranking.order.at[0]) &&
        (total_delta(e, run) < 0 ? after - before : before - after) >= least_points)
        ADD_REASON_CAUSE(pool, reason, "compilation_score", number_value("before", before),
                         number_value("after", after));
}

static int largest_first(const void *a, const void *b)
{
    return ORDER(fabs(((const struct mover *)b)->delta), fabs(((const struct mover *)a)->delta));
}

static reason_list reasons_of_run(struct pool *pool, struct diff *d, size_t run)
{
    const struct evidence *e = d->evidence;
    const struct movers *both = &d->functions->movers[run];
    struct mover movers[] = {both->gains[0], both->gains[1], both->losses[0], both->losses[1]};
    qsort(movers, COUNT_OF(movers), sizeof *movers, largest_first);
    reason_list reasons = {0};
    for (size_t i = 0; i < COUNT_OF(movers) && reasons.count < MOST_REASONS; i++) {
        if (!movers[i].row || !is_large(e, movers[i], run))
            continue;
        struct reason reason = {.run = run,
                                .function = movers[i].row,
                                .of_function = row_change(e, movers[i].row, run, e->basis.cost)};
        if ((reasons.count && reasons.at[0].partner == reason.function) || !trace(pool, d, &reason))
            continue;
        if (!reasons.count)
            add_flags_score(pool, d, &reason);
        VEC_PUSH(pool, reasons, reason);
    }
    return reasons;
}

void find_reasons(struct pool *pool, struct diff *d)
{
    d->reasons = POOL_ARRAY(pool, reason_list, d->evidence->plan.count);
    for (size_t run = 0; run < d->evidence->plan.count && (d->loops || d->has_lines); run++) {
        enum verdict verdict = d->ranking.outcomes[run].change.verdict;
        d->reasons[run] = reasons_of_run(pool, d, run);
        VEC_EACH (reason, d->reasons[run])
            VEC_EACH (cause, reason->causes)
                if (verdict_is_change(verdict))
                    findings_add(pool, &d->causes, cause);
    }
}

/* Some profilers estimate what a loop would gain if all of it were vectorised. */
void find_vector_headroom(struct pool *pool, struct diff *d)
{
    (void)pool;
    const double least_share = 0.05, least_speedup = 1.2;
    const struct evidence *e = d->evidence;
    if (!d->loops || !d->ranking.order.count || !plan_has_one_baseline(&e->plan))
        return;
    size_t winner = d->ranking.order.at[0];
    struct cell hottest = {0};
    double cost = least_share * e->totals[winner].value;
    VEC_EACH (row, d->loops->hot) {
        struct cell cell = cell_at(e, *row, winner);
        if ((*row)->is_hotspot && cell_value(cell, e->basis.cost) > cost) {
            cost = cell_value(cell, e->basis.cost);
            hottest = cell;
        }
    }
    struct hotspot_view view = hotspot_view(e, d->loops, hottest);
    if (view.loop && view.loop->features[LOOP_SPEEDUP_IF_VECTORIZED] >= least_speedup)
        d->headroom = (struct vector_headroom){winner, view.source, cost,
                                               view.loop->features[LOOP_SPEEDUP_IF_VECTORIZED]};
}
