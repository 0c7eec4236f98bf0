/*
 * Finds what keeps a curve's last point from the ideal speed-up. With N times the threads, a
 * function's busiest thread should take 1/N of the time. Any excess is work that has grown, or work
 * that is not shared out. Whatever no function explains is waiting.
 */
#include "compare/findings/finders.h"

/* A build that scales with at least this parallel efficiency needs no explanation. */
static const double good_efficiency_pct = 90;
/* A cause of poor scaling is named only if it has this share of the time that is lost. */
static const double least_share_pct = 15;
/*
 * A function is serial if its parallelism, which is its time over all threads divided by its
 * busiest thread's time, has grown by less than this factor.
 */
static const double serial_growth = 1.1;
static const size_t most_limits = 3;

/* A function's seconds in one run: summed over the threads, and on the busiest one. */
struct load {
    double work, busiest;
};

static const struct load unknown_load = {ABSENT, ABSENT};

static struct load load_of(const struct evidence *e, const struct row *row, size_t run)
{
    struct cell cell = cell_at(e, row, run);
    if (!cell.count)
        return e->plan.entries[run].is_truncated ? unknown_load : (struct load){0};
    double work = cell_value(cell, METRIC_COVERAGE) / 100 * run_active_time(cell.run),
           busiest = cell_value(cell, METRIC_MAX_TIME);
    if (!is_known(busiest) && run_figure(cell.run, FIGURE_THREADS) == 1)
        busiest = work;
    /*
     * The work is estimated from a share, and cannot exceed the busiest thread's time multiplied by
     * the function's threads.
     */
    double most_work = busiest * cell_value(cell, METRIC_THREADS);
    return (struct load){work > most_work ? most_work : work, busiest};
}

struct limit {
    const char *kind;
    const char *function, *source; /* A limit of the kind "waiting" has NULL for both. */
    double lost;
    struct load before, after;
};

typedef VEC(struct limit) limit_list;

/*
 * Returns the time that a function loses against the ideal speed-up, or NaN if that is not known.
 * Adds two limits that split the loss: one for work that has grown, and one for work that is not
 * shared out.
 */
static double add_limits(struct search s, const struct row *row, double ideal_speedup,
                         limit_list *limits)
{
    struct load before = load_of(s.e, row, s.baseline), after = load_of(s.e, row, s.run);
    double ideal = before.busiest / ideal_speedup, lost = after.busiest - ideal;
    if (!is_known(lost + before.work + after.work))
        return ABSENT;
    double grown = before.work > 0 ? fmin(lost, ideal * (after.work / before.work - 1)) : lost;
    bool is_serial = after.work * before.busiest < serial_growth * before.work * after.busiest;
    /* A serial function that has also grown a little is reported only as serial. */
    if (grown < 0 || (is_serial && grown < lost / 2))
        grown = 0;
    struct limit limit = {"growing_work", row->label, row->about->source, grown, before, after};
    VEC_PUSH(s.pool, *limits, limit);
    limit.kind = is_serial ? "serial" : "uneven";
    limit.lost = lost - grown;
    VEC_PUSH(s.pool, *limits, limit);
    return lost;
}

static int largest_first(const void *first, const void *second)
{
    const struct limit *a = first, *b = second;
    int order = ORDER(b->lost, a->lost);
    return order ? order : text_order(a->function, b->function);
}

static void explain_point(struct search s, double ideal_speedup)
{
    double lost = s.e->totals[s.run].value - s.e->totals[s.baseline].value / ideal_speedup;
    double explained = 0;
    limit_list limits = {0};
    VEC_EACH (row, s.d->functions->rows) {
        if ((*row)->about->is_waiting || (*row)->fold != FOLD_NONE)
            continue;
        double own = add_limits(s, *row, ideal_speedup, &limits);
        if (is_known(own) || (*row)->share >= HOT_PCT)
            explained += own;
    }
    /*
     * Lost time that no function explains counts as waiting. If the loss of some hot function is
     * not known, `explained` is NaN and no waiting is reported.
     */
    struct limit waiting = {"waiting", NULL, NULL, lost - explained, unknown_load, unknown_load};
    if (limits.count && is_known(explained))
        VEC_PUSH(s.pool, limits, waiting);
    VEC_SORT(limits, largest_first);
    limits.count = at_most(limits.count, most_limits);
    VEC_EACH (limit, limits)
        if (lost > 0 && percent(limit->lost, lost) >= least_share_pct)
            ADD_CAUSE(s, limit->kind, text_value("function", limit->function),
                      text_value("source", limit->source),
                      number_value("lost_s", round_ratio(fmin(limit->lost, lost))),
                      number_value("all_lost_s", round_ratio(lost)),
                      number_value("max_time_s", round_ratio(limit->after.busiest)),
                      number_value("baseline_max_time_s", round_ratio(limit->before.busiest)),
                      number_value("work_s", round_ratio(limit->after.work)),
                      number_value("baseline_work_s", round_ratio(limit->before.work)));
}

void find_scaling_limits(struct search s)
{
    struct diff *d = s.d;
    /*
     * --scale compares one build at different numbers of threads, so the causes found so far, and
     * notes such as "different_threads", do not apply.
     */
    d->causes.count = 0;
    findings_drop(&d->notes, "different_threads different_processes change_off_cpu flipped_order "
                             "wall_time_apportioned threads_slept imbalance");
    if (s.e->basis.kind == BASIS_EVENTS) {
        findings_drop(&d->notes, "not_wall_time");
        ADD_NOTE(s, "scaled_without_clock", text_value("measure", s.e->basis.measure));
        return;
    }
    VEC_EACH (curve, d->scaling.curves)
        if (curve->last && curve->last->ideal_speedup > 1 &&
            curve->last->efficiency_pct < good_efficiency_pct)
            explain_point(search_run(s, curve->last->run), curve->last->ideal_speedup);
}
