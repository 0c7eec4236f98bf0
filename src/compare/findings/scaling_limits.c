/*
 * Finds what keeps a curve's last point from the ideal speed-up. With N times the threads, a
 * function's busiest thread should take 1/N of the time. Any excess is work that has grown, or work
 * that is not shared out. Whatever no function explains is waiting.
 */

#include "compare/findings/findings.h"

/* From this efficiency up, there is nothing to explain. */
static const double good_efficiency_pct = 90;
/* A limit is named from this share of the time that is lost. */
static const double least_share_pct = 15;
/* A function is serial if the number of threads at work in it has grown by less than this. */
static const double serial_growth = 1.1;

enum {
    MOST_LIMITS = 3
};

/* A function's seconds in one run: summed over the threads, and on the busiest one. */
struct load {
    double work, busiest;
};

static struct load load_of(const struct evidence *e, const struct row *row, size_t run)
{
    struct cell cell = cell_at(e, row, run);
    if (!cell.count)
        return e->plan.entries[run].is_truncated ? (struct load){ABSENT, ABSENT} : (struct load){0};
    double work = cell_value(cell, METRIC_COVERAGE) / 100 * run_active_time(cell.run),
           busiest = cell_value(cell, METRIC_MAX_TIME);
    if (!is_known(busiest) && run_figure(cell.run, FIGURE_THREADS) == 1)
        busiest = work;
    /* An estimate of the work cannot exceed what the function's threads had time for. */
    if (work > busiest * cell_value(cell, METRIC_THREADS))
        work = busiest * cell_value(cell, METRIC_THREADS);
    return (struct load){work, busiest};
}

struct limit {
    const char *kind;
    const struct row *row; /* Waiting belongs to no row, and has NULL. */
    double lost;
    struct load before, after;
};

typedef VEC(struct limit) limit_list;

/* Adds the function's two limits, and returns their sum, which is NaN if it cannot be told. */
static double add_limits(struct pool *pool, const struct evidence *e, const struct row *row,
                         const struct scaling_point *point, limit_list *limits)
{
    struct load before = load_of(e, row, baseline_of(e, point->run)),
                after = load_of(e, row, point->run);
    double ideal = before.busiest / point->ideal_speedup, lost = after.busiest - ideal;
    if (!is_known(lost + before.work + after.work))
        return ABSENT;
    double grown = before.work > 0 ? fmin(lost, ideal * (after.work / before.work - 1)) : lost;
    grown = fmax(grown, 0);
    bool is_serial = after.work * before.busiest < serial_growth * before.work * after.busiest;
    /* A serial function that has also grown is better told once. */
    if (is_serial && grown < lost / 2)
        grown = 0;
    VEC_PUSH(pool, *limits, (struct limit){"growing_work", row, grown, before, after});
    VEC_PUSH(pool, *limits,
             (struct limit){is_serial ? "serial" : "uneven", row, lost - grown, before, after});
    return lost;
}

static int largest_first(const void *first, const void *second)
{
    const struct limit *a = first, *b = second;
    int order = ORDER(b->lost, a->lost);
    return order ? order : text_order(a->row ? a->row->label : NULL, b->row ? b->row->label : NULL);
}

static limit_list list_limits(struct pool *pool, const struct diff *d,
                              const struct scaling_point *point, double lost)
{
    const struct evidence *e = d->evidence;
    limit_list limits = {0};
    double explained = 0;
    VEC_EACH (row, d->functions->rows) {
        if ((*row)->about->is_waiting || (*row)->fold != FOLD_NONE)
            continue;
        double own = add_limits(pool, e, *row, point, &limits);
        if (is_known(own) || (*row)->share >= HOT_PCT)
            explained += own;
    }
    /* The rest is known to be waiting only if every hot function could be measured. */
    if (limits.count && is_known(explained)) {
        const struct load unknown = {ABSENT, ABSENT};
        VEC_PUSH(pool, limits, (struct limit){"waiting", NULL, lost - explained, unknown, unknown});
    }
    VEC_SORT(limits, largest_first);
    return limits;
}

static void explain_point(struct pool *pool, struct diff *d, const struct scaling_point *point)
{
    const struct evidence *e = d->evidence;
    double total = e->totals[point->run].value,
           lost = total - e->totals[baseline_of(e, point->run)].value / point->ideal_speedup;
    limit_list limits = list_limits(pool, d, point, lost);
    for (size_t i = 0; i < limits.count && i < MOST_LIMITS; i++) {
        const struct limit *limit = &limits.at[i];
        if (lost <= 0 || percent(limit->lost, lost) < least_share_pct)
            break;
        ADD_CAUSE(pool, d, limit->kind, point->run,
                  text_value("function", limit->row ? limit->row->label : NULL),
                  text_value("source", limit->row ? limit->row->about->source : NULL),
                  number_value("lost_s", round_ratio(fmin(limit->lost, lost))),
                  number_value("all_lost_s", round_ratio(lost)),
                  number_value("max_time_s", round_ratio(limit->after.busiest)),
                  number_value("baseline_max_time_s", round_ratio(limit->before.busiest)),
                  number_value("work_s", round_ratio(limit->after.work)),
                  number_value("baseline_work_s", round_ratio(limit->before.work)));
    }
}

void find_scaling_limits(struct pool *pool, struct diff *d)
{
    const struct basis *basis = &d->evidence->basis;
    if (!d->scaling.curves.count)
        return;
    /* The points are one build, and differ in their threads on purpose. */
    d->causes.count = 0;
    findings_drop(&d->notes, "different_threads different_processes change_off_cpu flipped_order "
                             "wall_time_apportioned threads_slept imbalance");
    if (basis->kind == BASIS_EVENTS) {
        findings_drop(&d->notes, "not_wall_time");
        ADD_NOTE(pool, d, "scaled_without_clock", NO_INDEX, text_value("measure", basis->measure));
        return;
    }
    VEC_EACH (curve, d->scaling.curves)
        if (curve->last && curve->last->ideal_speedup > 1 &&
            curve->last->efficiency_pct < good_efficiency_pct)
            explain_point(pool, d, curve->last);
}
